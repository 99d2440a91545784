// The cut that sets the lower bound: the groups of ranks that it separates, and the links between them.

import { joined, msg } from "../../core/msg.js";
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
  // A switch that serves only one group joins its ranks.
  const served = new Map<number, number | undefined>();
  for (const [one, other] of layout.cables) {
    const [endpoint, hub] = [Math.min(one, other), Math.max(one, other)];
    if (endpoint >= layout.drawing.endpoints || hub < layout.drawing.endpoints) continue;
    const group = groupOf.get(endpoint);
    served.set(hub, served.has(hub) && served.get(hub) !== group ? undefined : group);
  }
  for (const [hub, group] of served) if (group !== undefined) groupOf.set(hub, group);
  const joins = layout.cables
    .filter(([one, other]) => groupOf.has(one) && groupOf.get(one) === groupOf.get(other))
    .map(([one, other, nic]) => pathOf(layout.wire(one, other, nic)));
  const { width } = layout.seat;
  return svg`<path class="cut-group" stroke-width=${width * 1.5 + 2} d=${dots.join("")} /><path class="cut-group" stroke-width=${width * 0.6} d=${joins.join("")} />`;
}

export function boundExplained({ seconds, reason, from, to, card, groups }: LowerBound): Explanation {
  const lines = (layout: Layout) =>
    from.flatMap((vertex, at) => lanesOf(layout, vertex, to[at] ?? 0, card[at] ?? 0));
  // Ranks that each stand alone are no groups to speak of, and a group with most of them is the background to the others.
  const shaded =
    groups.length < 2
      ? groups
      : groups.every(({ length }) => length === 1)
        ? []
        : groups.filter(({ length }) => 2 * length <= groups.flat().length);
  const shading =
    groups.length === 1
      ? msg`One side is shaded, and the other ranks are the other side.`
      : shaded.length < groups.length
        ? msg`Each shaded patch is one group, and the other ranks are one more.`
        : msg`Each shaded patch is one group.`;
  const isFew = from.length <= MOST_HEAVY;
  return {
    heading: msg`The lower bound is ${format.seconds(seconds)}.`,
    remark: reason,
    legend:
      from.length === 0
        ? msg`No link sets this bound, so none has an arrow.`
        : joined(
            [...(shaded.length > 0 ? [shading] : []), msg`The arrows are the links that set the bound.`],
            " ",
          ),
    panes: [
      {
        draw: (layout) => [
          [
            patches(layout, shaded),
            arrows(lines(layout), layout.laneWidth * (isFew ? 1.1 : 0.6), isFew ? "in-cut" : "in-cut many"),
          ],
        ],
      },
    ],
  };
}
