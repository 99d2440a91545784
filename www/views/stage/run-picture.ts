// The picture and the caption of a run, whichever kind it is.

import type { Caption } from "../../model/model.js";
import { hasPassed } from "../../model/race.js";
import type { Settings } from "../../model/settings.js";
import type { Formatter, SVGTemplateResult } from "../../text/templates.js";
import type { Size } from "../context.js";
import { liveCaption } from "../live/controls.js";
import { livePicture } from "../live/picture.js";
import { type Run, replayCaption } from "../run.js";
import { inFlightPicture, underway } from "./in-flight.js";
import { type Guard, geometryOf, type Marks, stagePicture } from "./picture.js";

export function runPicture(
  run: Run,
  size: Size,
  formatter: Formatter,
  guard: Guard,
  marks: Marks = {},
): SVGTemplateResult {
  const { recordedRun, position, racing, done } = run;
  const geometry = geometryOf(run, size, formatter);
  if (run.live) return livePicture(run, geometry, guard);
  if (!racing) return stagePicture(run, geometry, guard, marks);
  const { lane, seconds } = racing;
  const flights = recordedRun.recording.frames.flatMap((frame) => frame.flights);
  const moving = lane.messages.flatMap(({ start, end }, index) => {
    const flight = flights[index];
    const isUnderway = flight && !hasPassed(seconds, start) && !hasPassed(end, seconds);
    return isUnderway ? { flight, share: (seconds - start) / (end - start) } : [];
  });
  const last = Math.min(position.step, recordedRun.recording.frames.length);
  // Where all have ended one step together, its messages can stand on their routes as they do on the step clock.
  return position.isAtRest && moving.length === 0 && done.every((steps) => steps >= last)
    ? stagePicture(run, geometry, guard, marks)
    : inFlightPicture(run, geometry, underway(geometry, moving), guard, {
        beneath: guard([geometry, marks.tracing], () => marks.tracing?.beneath(geometry)),
        above: guard([geometry, marks.tracing, String(done)], () => marks.tracing?.above(geometry, done)),
      });
}

export function captionOf(run: Run, settings: Settings): Caption {
  return run.live && run.state !== "outdated" ? liveCaption(run, settings) : replayCaption(run);
}
