// What the timelines of both clocks share.

import { msg, type Words } from "../../core/msg.js";
import type { Timeline } from "../../core/types.js";
import { drawingOf, orUndefined, type RecordedRun } from "../../model/model.js";
import { participantName } from "../cell.js";

export const AXIS_HEIGHT = 16;

/** There is room only for a switch's own name. */
function laneName(recordedRun: RecordedRun, lane: number): Words {
  const { recording } = recordedRun;
  const drawing = lane < recording.ranks ? undefined : orUndefined(drawingOf(recordedRun, 1));
  const seat = drawing?.vertices.slice(drawing.endpoints).find(({ participant }) => participant === lane);
  return seat?.name ?? participantName(recording, lane);
}

/** Every lane's name where they fit, and else the first and the last. */
export function laneNames(
  recordedRun: RecordedRun | null | undefined,
  rows: Timeline["rows"] | undefined,
  height: number,
): Words[] {
  const names = recordedRun
    ? recordedRun.recording.buffers.map((_, lane) => laneName(recordedRun, lane))
    : (rows ?? []).map(({ first, last }) => msg`Rank ${first === 0 ? first : last}`);
  return names.map((name, lane) =>
    height / names.length >= 11 || lane === 0 || lane === names.length - 1 ? name : "",
  );
}
