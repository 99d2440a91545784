// A trace on the timeline: a line from the sender's lane to the receiver's for each of its messages.

import type { Trace } from "../../core/types.js";
import { svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { arrowPaths, type Line } from "../pattern/arrows.js";

/** `span` is the length of the clock, in the trace's own units. */
export function traceOverLanes(
  { legs, participants }: Trace,
  span: number,
  { width, height }: Size,
): unknown {
  const y = (participant: number): number => ((participant + 0.5) / participants) * height;
  const x = (time: number): number => (time / span) * width;
  const side = (isOnward: boolean): unknown => {
    const lines = legs
      .filter((leg) => leg.isOnward === isOnward)
      .map(
        ({ from, to, span: [start, end] }): Line => [
          [x(start), y(from.participant)],
          [x(end), y(to.participant)],
        ],
      );
    return arrowPaths(lines, isOnward ? "onward" : "before", participants > 32 ? 0.5 : 1.5, 0);
  };
  return svg`<rect class="traced outside" width=${width} height=${height} />${side(false)}${side(true)}`;
}
