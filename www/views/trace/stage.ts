// A trace on the stage: its whole way under the cards, and a veil over the chunks that have no part in it.

import type { Flight, Leg, Recording, Trace } from "../../core/types.js";
import { nothing, svg } from "../../text/templates.js";
import { roundedRectangle } from "../cell.js";
import { cellBoxes } from "../stage/cards.js";
import { arrows } from "../stage/flights.js";
import { isAiry } from "../stage/geometry.js";
import type { Tracing } from "../stage/picture.js";
import { partOf } from "./parts.js";

const known = new WeakMap<Trace, WeakMap<Recording, Tracing>>();

function tracingOf(trace: Trace, { frames }: Recording): Tracing {
  const carries = ({ from, to, cells }: Flight, leg: Leg): boolean =>
    leg.from.participant === from &&
    leg.to.participant === to &&
    cells.some(({ chunk }) => chunk === leg.from.chunk % trace.chunks);
  const way = (isOnward: boolean): Flight[] =>
    trace.legs.flatMap((leg) =>
      leg.isOnward === isOnward
        ? (frames[leg.from.step]?.flights.find((flight) => carries(flight, leg)) ?? [])
        : [],
    );
  return {
    isCarriedBy: (flight, step) =>
      trace.legs.some((leg) => leg.from.step === step - 1 && carries(flight, leg)),
    beneath: (geometry) =>
      [true, false].map(
        (isOnward) =>
          svg`<g class=${isOnward ? "way onward" : "way"}>${arrows({ routes: geometry.floor.routesOf(way(isOnward), 0) }, geometry)}</g>`,
      ),
    above: (geometry, done) => {
      const paths = { outside: "", before: "", onward: "", chosen: "" };
      for (const { participant, at, box } of cellBoxes(geometry))
        paths[partOf(trace, { participant, chunk: at, step: done[participant] ?? 0 })] += roundedRectangle(
          box,
          isAiry(geometry) ? 5 : 0,
        );
      return Object.entries(paths).map(([part, d]) =>
        d ? svg`<path class="traced ${part}" d=${d} />` : nothing,
      );
    },
  };
}

/** The same object for as long as the trace and the recording are the same. */
export function stageTracing(trace: Trace, recording: Recording): Tracing {
  const byRecording = known.get(trace) ?? new WeakMap<Recording, Tracing>();
  const tracing = byRecording.get(recording) ?? tracingOf(trace, recording);
  known.set(trace, byRecording.set(recording, tracing));
  return tracing;
}
