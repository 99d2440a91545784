// The stage as one SVG. It depends only on a recorded run, a layout, a language, a size and a place on the clock.

import type { Flight, Problem } from "../../core/types.js";
import { drawingOf, orThrow, orUndefined, type RecordedRun, snapshotOf } from "../../model/model.js";
import type { Layout } from "../../model/view-keys.js";
import type { Formatter } from "../../text/templates.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { momentAfter, stepsDone } from "../moment.js";
import type { Run } from "../run.js";
import { cards, spotlight } from "./cards.js";
import {
  arrows,
  laneOffset,
  layOut,
  movingCapsules,
  parkedCapsules,
  type Traffic,
  takenPatches,
} from "./flights.js";
import { fit, type Geometry } from "./geometry.js";
import { networkPlan } from "./network-floor.js";
import { shapePlan } from "./shape-floor.js";

/** Draws a layer; the page skips that while what it depends on is unchanged. */
export type Guard = (dependencies: unknown[], draw: () => unknown) => unknown;

/** What a trace adds to the stage. */
export interface Tracing {
  /** Whether a message of a step, from 1, carries some of what is traced. The rest are left out. */
  isCarriedBy(flight: Flight, step: number): boolean;
  beneath(geometry: Geometry): unknown;
  /** `done` has the steps that each participant has ended. */
  above(geometry: Geometry, done: number[]): unknown;
}

export interface Marks {
  problem?: Problem | null;
  tracing?: Tracing | undefined;
}

export interface Fitted extends Geometry {
  layout: Layout;
  /** Whether only the layout has changed since the last one, so that the cards can glide. */
  isRearranged: boolean;
}

const fitted = new WeakMap<RecordedRun, Fitted>();
const traffics = new WeakMap<Geometry, { tracing: Tracing | undefined; bySteps: Map<number, Traffic> }>();

export function geometryOf(
  { recordedRun, layout }: Pick<Run, "recordedRun" | "layout">,
  size: Size,
  formatter: Formatter,
): Fitted {
  const [known, { recording }] = [fitted.get(recordedRun), recordedRun];
  const isSame =
    known?.size.width === size.width && known.size.height === size.height && known.formatter === formatter;
  if (isSame && known.layout === layout) return known;
  const plan =
    layout === "algorithm"
      ? shapePlan(recording, size, formatter)
      : networkPlan(orThrow(drawingOf(recordedRun, size.width / size.height)), formatter);
  const geometry = { ...fit(recording, plan, size, formatter), layout, isRearranged: isSame };
  fitted.set(recordedRun, geometry);
  return geometry;
}

function trafficOf({ recording }: RecordedRun, geometry: Geometry, step: number, tracing?: Tracing): Traffic {
  const last = traffics.get(geometry);
  const known = last && last.tracing === tracing ? last : { tracing, bySteps: new Map<number, Traffic>() };
  const flights = recording.frames[step - 1]?.flights ?? [];
  const traffic =
    known.bySteps.get(step) ??
    layOut(
      recording,
      geometry,
      tracing ? flights.filter((flight) => tracing.isCarriedBy(flight, step)) : flights,
    );
  traffics.set(geometry, known);
  known.bySteps.set(step, traffic);
  return traffic;
}

/** The links that a step's messages share, and their counts, which keep clear of the capsules that `traffic` has parked. */
export function sharingIn(
  recordedRun: RecordedRun,
  geometry: Fitted,
  step: number,
  traffic?: Traffic,
): [lanes: unknown, badges: unknown] {
  const loads = geometry.layout === "network" && orUndefined(snapshotOf(recordedRun, step))?.loads;
  return loads
    ? geometry.floor.sharing(loads, laneOffset(geometry), takenPatches(geometry, traffic))
    : [nothing, nothing];
}

export function stagePicture(
  { recordedRun, position }: Pick<Run, "recordedRun" | "position">,
  geometry: Fitted,
  guard: Guard,
  { problem, tracing }: Marks = {},
): SVGTemplateResult {
  const [{ recording }, { floor }, { step }] = [recordedRun, geometry, position];
  const traffic = trafficOf(recordedRun, geometry, step, tracing);
  const done = Math.min(stepsDone(position), recording.frames.length);
  // Where the last step of a stuck run writes nothing, its messages never arrive.
  const isBlocked =
    recordedRun.isStuck &&
    step === recording.frames.length &&
    recording.frames.at(-1)?.changes.every(({ stale }) => stale);
  const sharing = (layer: 0 | 1): unknown =>
    tracing || traffic.routes.length === 0
      ? nothing
      : sharingIn(recordedRun, geometry, step, layer ? traffic : undefined)[layer];
  return svg`<g class="scene" transform="scale(${geometry.scale})">
    <g class="floor">
      ${guard([geometry], () => floor.beneath())}
      ${guard([geometry, tracing], () => tracing?.beneath(geometry))}
      <g class=${isBlocked ? "awaited" : nothing}>${guard([traffic], () => (tracing ? nothing : arrows(traffic, geometry)))}</g>
      ${guard([traffic], () => sharing(0))}
      ${guard([geometry], () => floor.between())}
    </g>
    ${guard([geometry, done], () => cards(recording, geometry, momentAfter(recording, done)))}
    <g class="floor">
      ${guard([geometry, done, tracing], () =>
        tracing?.above(
          geometry,
          recording.buffers.map(() => done),
        ),
      )}
      ${guard([traffic], () => sharing(1))}
      ${guard([geometry], () => floor.above())}
      ${problem ? spotlight(geometry, problem) : nothing}
      ${position.isAtRest && !isBlocked ? parkedCapsules(traffic) : nothing}
      ${position.isAtRest || isBlocked ? nothing : movingCapsules(traffic, position.progress)}
    </g>
  </g>`;
}
