// One tree of a synthesized schedule: its way up to the root, and its way down again.

import { joined, msg, plural, type Words } from "../../core/msg.js";
import type { Branch, Forest, Synthesis } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { Settings } from "../../model/settings.js";
import { treeOf } from "../../model/view-keys.js";
import { nothing, svg } from "../../text/templates.js";
import { boxes } from "../network/hardware.js";
import type { Layout } from "../network/layout.js";
import { journey } from "../network/picture.js";
import { patchOf, square } from "../network/plot.js";
import { arrows } from "./arrows.js";
import type { Explanation, Pane } from "./panes.js";

export interface ChosenTree {
  forest: Forest;
  index: number;
}

/** The tree that the settings name, or the nearest that there is. None where the catalogue wins. */
export function chosenTree({ small, full }: Synthesis, settings: Settings): ChosenTree | undefined {
  const { isFull = false, index = 0 } = treeOf(settings) ?? {};
  const forest = (!isFull && small) || full;
  return forest ? { forest, index: Math.min(index, forest.trees.length - 1) } : undefined;
}

/** The branches between a rank and the root, from the rank's end. */
function chainOf(branches: Branch[], rank: number, isUp: boolean): Branch[] {
  const next = branches.find((branch) => (isUp ? branch.from : branch.to) === rank);
  return next ? [next, ...chainOf(branches, isUp ? next.to : next.from, isUp)] : [];
}

function rootMark(layout: Layout, vertex: number | undefined): unknown {
  if (vertex === undefined) return nothing;
  const ring = { centre: patchOf(layout, vertex).centre, size: square(layout.seat.width + 6) };
  return svg`<path class="root" d=${boxes([ring], layout.drawing.diagram.isTiered ? 0.28 : 0.5)} />`;
}

/** `followed` is a rank whose own way stands out, since a switch hides who sends to whom. */
export function treeExplained(
  { small, full }: Synthesis,
  { forest, index }: ChosenTree,
  followed?: number,
): Explanation {
  const { root, up, down } = forest.trees[index] ?? { root: 0, up: [], down: [] };
  const count = forest.trees.length;
  const ways = [
    { branches: up, isUp: true, title: msg`Up to rank ${root}` },
    { branches: down, isUp: false, title: msg`Down from rank ${root}` },
  ]
    .filter(({ branches }) => branches.length > 0)
    .map((way) => ({ ...way, chain: chainOf(way.branches, followed ?? root, way.isUp) }));
  const rootVertex =
    up.find(({ to }) => to === root)?.route.at(-1) ?? down.find(({ from }) => from === root)?.route[0];
  const pane = ({ branches, chain, isUp, title }: (typeof ways)[number]): Pane => ({
    title,
    draw: (layout) => {
      const drawn = (some: Branch[], tone: string): unknown =>
        arrows(
          some.flatMap(({ route, nics }) => journey(layout, route, nics)),
          layout.laneWidth * 0.85,
          tone,
        );
      const tone = `${isUp ? "way-up" : "way-down"}${chain.length > 0 ? " set-back" : ""}`;
      return [[drawn(branches, tone), drawn(chain, "followed")], rootMark(layout, rootVertex)];
    },
  });
  const hops = (branches: Branch[]): Words =>
    plural(Math.max(...branches.map(({ depth }) => depth)), "{0} hop", "{0} hops");
  const story =
    up.length > 0 && down.length > 0
      ? msg`Its part of the vector is combined on the way up to rank ${root}, in ${hops(up)}. The result comes down in ${hops(down)}.`
      : up.length > 0
        ? msg`Its part of the vector is combined on the way up to rank ${root}, in ${hops(up)}.`
        : down.length > 0
          ? msg`Its part of the vector spreads from rank ${root}, in ${hops(down)}.`
          : "";
  const time = format.seconds(forest.seconds);
  const whole =
    forest === small && full
      ? msg`This is a small version, with few enough trees to follow, which takes ${time}. The full schedule has ${plural(full.trees.length, "{0} tree", "{0} trees")}, and takes ${format.seconds(full.seconds)}.`
      : plural(
          count,
          "The schedule has {0} tree, and takes {1}.",
          "The schedule’s {0} trees run at once, and take {1}.",
          time,
        );
  const routes = ways
    .filter(({ chain }) => chain.length > 0)
    .map(({ chain, isUp }) => {
      const ranks = [followed, ...chain.map(({ from, to }) => (isUp ? to : from))];
      return isUp ? msg`Up: ${ranks.join(" → ")}.` : msg`Down: ${ranks.reverse().join(" → ")}.`;
    });
  return {
    heading: msg`Tree ${index + 1} of ${count}.`,
    remark: joined([story, whole], " "),
    legend: routes.length > 0 ? joined(routes, " ") : msg`The root has a ring round it.`,
    panes: ways.map(pane),
  };
}
