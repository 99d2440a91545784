// Each link's load under the best built-in algorithm and under the synthesized schedule, on one scale.

import { joined, msg, type Words } from "../../core/msg.js";
import type { Forest, Synthesis } from "../../core/types.js";
import * as format from "../../format/index.js";
import { svg } from "../../text/templates.js";
import { type Layout, lineKey } from "../network/layout.js";
import { lanesOf } from "../network/picture.js";
import { pathOf } from "../wires.js";
import type { Explanation, Pane } from "./panes.js";

const LEVELS = 12;

type Loaded = Pick<Forest, "loads" | "seconds">;

const busiest = ({ loads, seconds }: Loaded): number =>
  loads.busy.reduce((most, share) => Math.max(most, share), 0) * seconds;

const idle = (loaded: Loaded): number => Math.max(0, loaded.seconds - busiest(loaded));

/** A link is as wide and as strong as its time in use is long, against `most`. Of links drawn as one, the busiest shows. */
function lanes(layout: Layout, { loads, seconds }: Loaded, most: number): unknown {
  const { from, to, card, busy } = loads;
  const busiestAt = new Map<number, number>();
  busy.forEach((share, at) => {
    const key = lineKey(layout, layout.crowded, from[at] ?? 0, to[at] ?? 0, Math.max(0, card[at] ?? 0));
    if (share >= (busy[busiestAt.get(key) ?? at] ?? 0)) busiestAt.set(key, at);
  });
  const paths = Array.from({ length: LEVELS + 1 }, () => "");
  for (const at of busiestAt.values()) {
    const level = Math.round((((busy[at] ?? 0) * seconds) / most) * LEVELS) || 0;
    paths[level] += lanesOf(layout, from[at] ?? 0, to[at] ?? 0, card[at] ?? 0, 1.4)
      .map(pathOf)
      .join("");
  }
  return paths.map((d, level) =>
    d
      ? svg`<path class="lane" stroke-width=${(layout.laneWidth * (0.2 + (1.4 * level) / LEVELS)).toFixed(2)} opacity=${(0.3 + (0.7 * level) / LEVELS).toFixed(2)} d=${d} />`
      : "",
  );
}

/** `title` is that of the best built-in algorithm. */
export function changeExplained({ catalogue }: Synthesis, full: Forest, title: Words): Explanation {
  const [most, longest] = [
    Math.max(busiest(catalogue), busiest(full)),
    Math.max(catalogue.seconds, full.seconds),
  ];
  const both = (time: (each: Loaded) => number) =>
    [catalogue, full].map((each) => format.seconds(time(each))) as [string, string];
  const [[before, after], inUse, unused] = [both(({ seconds }) => seconds), both(busiest), both(idle)];
  const isGainInIdling = idle(catalogue) - idle(full) > Math.max(0, busiest(catalogue) - busiest(full));
  const pane = (name: Words, loaded: Loaded): Pane => ({
    title: name,
    bar: [busiest(loaded) / longest, loaded.seconds / longest],
    draw: (layout) => [lanes(layout, loaded, most)],
  });
  return {
    heading: msg`From ${before} to ${after}.`,
    remark: joined(
      [
        msg`The best built-in algorithm, ${title}, keeps its busiest link in use for ${inUse[0]}, and the synthesized schedule for ${inUse[1]}.`,
        ...(isGainInIdling
          ? [
              msg`Most of the gain is in the time that the link stands idle: ${unused[0]} before, and ${unused[1]} after.`,
            ]
          : []),
      ],
      " ",
    ),
    legend: msg`A bar is the whole time, and its solid part is the busiest link’s. The longer a link is in use, the wider it is.`,
    panes: [pane(msg`Best built-in: ${before}`, catalogue), pane(msg`Synthesized: ${after}`, full)],
  };
}
