// The picture and the caption of a run, whichever kind it is.

import type { Caption } from "../../model/model.js";
import { hasPassed } from "../../model/race.js";
import type { Settings } from "../../model/settings.js";
import { type Formatter, nothing, type SVGTemplateResult } from "../../text/templates.js";
import type { Size } from "../context.js";
import { liveCaption } from "../live/controls.js";
import { livePicture } from "../live/picture.js";
import { type Run, replayCaption } from "../run.js";
import { inFlightPicture, underway } from "./in-flight.js";
import { type Guard, geometryOf, type Marks, sharingIn, stagePicture } from "./picture.js";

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
  if (position.isAtRest && moving.length === 0 && done.every((steps) => steps >= last))
    return stagePicture(run, geometry, guard, marks);
  // A step's counts of shared links hold while all its messages are under way, and no others.
  const ofStep = recordedRun.recording.frames[position.step - 1]?.flights ?? [];
  const isTogether =
    moving.length === ofStep.length && moving.every(({ flight }, at) => flight === ofStep[at]);
  const step = isTogether && moving.length > 0 && !marks.tracing ? position.step : 0;
  const sharing = (layer: 0 | 1): unknown =>
    guard([geometry, step], () => (step ? sharingIn(recordedRun, geometry, step)[layer] : nothing));
  return inFlightPicture(run, geometry, underway(geometry, moving), guard, {
    beneath: guard([geometry, marks.tracing], () => marks.tracing?.beneath(geometry)),
    lanes: sharing(0),
    above: [
      guard([geometry, marks.tracing, String(done)], () => marks.tracing?.above(geometry, done)),
      sharing(1),
    ],
  });
}

export function captionOf(run: Run, settings: Settings): Caption {
  return run.live && run.state !== "outdated" ? liveCaption(run, settings) : replayCaption(run);
}
