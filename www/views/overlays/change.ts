// Each link's load under the catalogue's best algorithm and under the synthesized schedule, on one scale.

import { msg, type Words } from "../../core/msg.js";
import type { Forest, Synthesis } from "../../core/types.js";
import * as format from "../../format/index.js";
import { svg } from "../../text/templates.js";
import { type Layout, lineKey } from "../network/layout.js";
import { lanesOf } from "../network/picture.js";
import { pathOf } from "../wires.js";
import type { Explanation } from "./panes.js";

const LEVELS = 12;

type Loaded = Pick<Forest, "loads" | "seconds">;

const busiest = ({ loads, seconds }: Loaded): number =>
  loads.busy.reduce((most, share) => Math.max(most, share), 0) * seconds;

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

/** `title` is that of the catalogue's best. */
export function changeExplained({ catalogue }: Synthesis, full: Forest, title: Words): Explanation {
  const most = Math.max(busiest(catalogue), busiest(full));
  const [before, after] = [catalogue, full].map(({ seconds }) => format.seconds(seconds)) as [string, string];
  return {
    heading: msg`From ${before} to ${after}.`,
    remark: msg`Under ${title}, the best of the catalogue, the busiest link is in use for ${format.seconds(busiest(catalogue))}. Under the synthesized schedule, it is ${format.seconds(busiest(full))}.`,
    legend: msg`The longer a link is in use, the wider it is. In both pictures, the full width is ${format.seconds(most)}.`,
    panes: [
      { title: msg`Before: ${before}`, draw: (layout) => [lanes(layout, catalogue, most)] },
      { title: msg`After: ${after}`, draw: (layout) => [lanes(layout, full, most)] },
    ],
  };
}
