// A trace on the timeline: a line from the sender's lane to the receiver's for each of its messages.

import type { Trace } from "../../core/types.js";
import { svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { pathOf } from "../wires.js";

/** `span` is the length of the clock, in the trace's own units. */
export function traceOverLanes(
  { legs, participants }: Trace,
  span: number,
  { width, height }: Size,
): unknown {
  const y = (participant: number): number => ((participant + 0.5) / participants) * height;
  const lines = (isOnward: boolean): string =>
    legs
      .filter((leg) => leg.isOnward === isOnward)
      .map(({ from, to, span: [start, end] }) =>
        pathOf([
          [(start / span) * width, y(from.participant)],
          [(end / span) * width, y(to.participant)],
        ]),
      )
      .join("");
  const [before, onward] = [lines(false), lines(true)];
  return svg`<rect class="traced outside" width=${width} height=${height} />
    <path class="traced before" d=${before} /><path class="traced onward" d=${onward} />`;
}
