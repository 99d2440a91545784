// How far a run has come, drawn over its pattern.

import { secondsAt } from "../../model/race.js";
import { nothing, svg } from "../../text/templates.js";
import { fateOf } from "../live/picture.js";
import { ARRIVAL, type Position } from "../moment.js";
import type { Run } from "../run.js";
import { pathOf, towards } from "../wires.js";
import { lineOf, messages } from "./arrows.js";
import type { Frame } from "./frame.js";

/** More messages than this on their way at once are shown by the playhead alone. */
const MOST_DOTS = 128;

/** The step under way stands out, what is to come is veiled, and the messages travel along their arrows. */
export function clockPicture(
  clock: Position,
  frame: Frame,
  run: Run | undefined,
  isTraced: boolean,
): unknown {
  const { pattern, area, cell, x } = frame;
  const { step, progress, isAtRest } = run?.racing ? run.position : clock;
  if (clock.step === 0) return nothing;
  const end = pattern.ends.at(-1) ?? 0;
  const share = pattern.model ? progress : Math.min(1, progress / ARRIVAL);
  const time = Math.min(
    end,
    run?.racing?.seconds ??
      (step > pattern.ends.length ? end : secondsAt(pattern.ends, { step, progress: share })),
  );
  if (time >= end && progress === 1) return nothing;
  const current = pattern.arrows.filter(({ span, ticks }) =>
    pattern.model ? span[0] < time && time <= span[1] : ticks[0] === step - 1 && ticks[1] === step - 1,
  );
  const shown = current.length > MOST_DOTS || isTraced || pattern.grain.steps > 1 ? [] : current;
  const dots = (isAtRest ? [] : shown).map((arrow) => {
    const [start, stop] = arrow.span;
    const dot = towards(...lineOf(frame, arrow), (time - start) / (stop - start || 1));
    return pathOf([dot, dot]);
  });
  const { width } = frame.pen;
  // The chunks that the step writes show once its messages have arrived.
  const edge = x(time) + (share === 1 ? cell.width / 2 + 1 : 0);
  return svg`${isTraced ? nothing : svg`<rect class="to-be" x=${edge} y=${area.y} width=${Math.max(0, area.x + area.width + 2 - edge)} height=${area.height} />`}
    <g class="current">${messages(frame, shown, 1.7)}</g>
    <path class="marker" d="M${edge} ${area.y - 2}v${area.height + 2}" />
    <path class="lane dots" stroke-width=${Math.min(8, 3 + width * 3)} d=${dots.join("")} />`;
}

/** Live, each row shows as far as its participant has come. After a failure the rest is blank, since it never happens. */
export function livePicture(frame: Frame, run: Run): unknown {
  const { pattern, area, cell, pitch, x } = frame;
  if (run.state === "ready" || run.state === "ended") return nothing;
  const hasFailed = run.state === "failed";
  const rows = run.done.map((steps, participant) => {
    const [left, top] = [x(steps) + cell.width / 2 + 1, area.y + participant * pitch];
    const isAtEnd = left > area.x + area.width - 84;
    return svg`<rect class=${hasFailed ? "to-be never" : "to-be"} x=${left} y=${top} width=${Math.max(0, area.x + area.width + 2 - left)} height=${pitch} />
      ${hasFailed && pitch >= 11 ? svg`<text class="note wrong" x=${isAtEnd ? left - 4 : left + 5} y=${top + pitch / 2 + 4} text-anchor=${isAtEnd ? "end" : "start"}>✕ ${fateOf(run, participant)}</text>` : nothing}`;
  });
  if (!hasFailed) return rows;
  const arrived = pattern.arrows.filter(
    ({ ends, ticks }) =>
      ticks[1] < (run.done[Math.round(ends[1])] ?? 0) && ticks[0] <= (run.done[Math.round(ends[0])] ?? 0),
  );
  return [rows, messages(frame, arrived)];
}
