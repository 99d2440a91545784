// The stage as one SVG. It depends only on a recorded run, a language, a size and a place on the clock.

import type { Problem } from "../../core/types.js";
import { drawingOf, orThrow, orUndefined, type RecordedRun, snapshotOf } from "../../model/model.js";
import type { Formatter } from "../../text/templates.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { momentAfter, type Position, stepsDone } from "../moment.js";
import { cards, spotlight } from "./cards.js";
import { arrows, layOut, movingCapsules, parkedCapsules, type Traffic, takenPatches } from "./flights.js";
import { fit, type Geometry } from "./geometry.js";
import { networkPlan } from "./network-floor.js";

/** Draws a layer; the page skips that while what it depends on is unchanged. */
export type Guard = (dependencies: unknown[], draw: () => unknown) => unknown;

const layouts = new WeakMap<RecordedRun, { geometry: Geometry; traffic: Map<number, Traffic> }>();

function layoutOf(
  recordedRun: RecordedRun,
  size: Size,
  formatter: Formatter,
): { geometry: Geometry; traffic: Map<number, Traffic> } {
  let layout = layouts.get(recordedRun);
  if (
    layout?.geometry.size.width !== size.width ||
    layout.geometry.size.height !== size.height ||
    layout.geometry.formatter !== formatter
  ) {
    layout = {
      geometry: fit(
        recordedRun.recording,
        networkPlan(orThrow(drawingOf(recordedRun, size.width / size.height)), formatter),
        size,
        formatter,
      ),
      traffic: new Map(),
    };
    layouts.set(recordedRun, layout);
  }
  return layout;
}

export function geometryOf(recordedRun: RecordedRun, size: Size, formatter: Formatter): Geometry {
  return layoutOf(recordedRun, size, formatter).geometry;
}

function sharing(recordedRun: RecordedRun, geometry: Geometry, step: number, traffic?: Traffic): unknown[] {
  const loads = step > 0 && orUndefined(snapshotOf(recordedRun, step))?.loads;
  const offset = Math.max(3, geometry.font * 0.4);
  return loads ? geometry.floor.sharing(loads, offset, takenPatches(geometry, traffic)) : [];
}

export function stagePicture(
  recordedRun: RecordedRun,
  { size, formatter }: Geometry,
  position: Position,
  guard: Guard,
  problem?: Problem | null,
): SVGTemplateResult {
  const { recording } = recordedRun;
  const { geometry, traffic: known } = layoutOf(recordedRun, size, formatter);
  const traffic =
    known.get(position.step) ??
    layOut(recording, geometry, recording.frames[position.step - 1]?.flights ?? []);
  known.set(position.step, traffic);
  const done = Math.min(stepsDone(position), recording.frames.length);
  return svg`<g transform="scale(${geometry.scale})">
    ${guard([geometry], () => geometry.floor.beneath())}
    ${guard([traffic], () => arrows(traffic, geometry))}
    ${guard([traffic], () => sharing(recordedRun, geometry, position.step)[0])}
    ${guard([geometry], () => geometry.floor.between())}
    ${guard([geometry, done], () => cards(recording, geometry, momentAfter(recording, done)))}
    ${guard([traffic], () => sharing(recordedRun, geometry, position.step, traffic)[1])}
    ${guard([geometry], () => geometry.floor.above())}
    ${problem ? spotlight(geometry, problem) : nothing}
    ${position.isAtRest ? parkedCapsules(traffic) : nothing}
    ${position.isAtRest ? nothing : movingCapsules(traffic, position.progress)}
  </g>`;
}
