// The cut that sets the lower bound: the groups of ranks that it separates, and the links between them.

import { msg } from "../../core/msg.js";
import type { LowerBound } from "../../core/types.js";
import * as format from "../../format/index.js";
import { svg } from "../../text/templates.js";
import type { Layout } from "../network/layout.js";
import { lanesOf } from "../network/picture.js";
import { patchOf } from "../network/plot.js";
import { pathOf } from "../wires.js";
import { arrows } from "./arrows.js";
import type { Explanation } from "./panes.js";

/** Beyond this many, heavy lines would blot out the picture. */
const MOST_HEAVY = 24;

/** Each group as one patch, which follows the cables within it. */
function patches(layout: Layout, groups: number[][]): unknown {
  const groupOf = new Map(groups.flatMap((members, group) => members.map((vertex) => [vertex, group])));
  const dots = [...groupOf.keys()]
    .map((vertex) => patchOf(layout, vertex).centre)
    .map((at) => pathOf([at, at]));
  const joins = layout.cables
    .filter(([one, other]) => groupOf.has(one) && groupOf.get(one) === groupOf.get(other))
    .map(([one, other, nic]) => pathOf(layout.wire(one, other, nic)));
  const { width } = layout.seat;
  return svg`<path class="cut-group" stroke-width=${width * 1.5 + 2} d=${dots.join("")} /><path class="cut-group" stroke-width=${width * 0.6} d=${joins.join("")} />`;
}

export function boundExplained({ seconds, reason, from, to, card, groups }: LowerBound): Explanation {
  const lines = (layout: Layout) =>
    from.flatMap((vertex, at) => lanesOf(layout, vertex, to[at] ?? 0, card[at] ?? 0));
  const isFew = from.length <= MOST_HEAVY;
  return {
    heading: msg`The lower bound is ${format.seconds(seconds, 3)}.`,
    remark: reason,
    legend:
      from.length === 0
        ? msg`No link sets this bound, so there is no cut to draw.`
        : groups.length > 1
          ? msg`Each shaded patch is one group. The arrows are the links that set the bound.`
          : msg`One side of the cut is shaded. The arrows are the links that set the bound.`,
    panes: [
      {
        draw: (layout) => [
          [
            patches(layout, groups),
            arrows(lines(layout), layout.laneWidth * (isFew ? 1.1 : 0.6), isFew ? "in-cut" : "in-cut many"),
          ],
        ],
      },
    ],
  };
}
