// The arrows of a pattern.

import type { Arrow, Fate } from "../../core/types.js";
import { nothing, svg } from "../../text/templates.js";
import { arrowhead, distance, type Point, pathOf, towards } from "../wires.js";
import type { Frame } from "./frame.js";

const FATES: Fate[] = ["combines", "overwrites", "unreceived"];

export type Line = [from: Point, to: Point];

export function lineOf(
  { x, y, cell }: Frame,
  { ends, chunks, span }: Pick<Arrow, "ends" | "chunks" | "span">,
): Line {
  const aside = cell.width && cell.width / 2 + 1.5;
  return [
    [x(span[0]) + aside, y(ends[0], chunks[0])],
    [x(span[1]) - aside, y(ends[1], chunks[1])],
  ];
}

/** Arrows with heads of some length, which may be 0. */
export function arrowPaths(lines: Line[], style: string, width: number, head: number): unknown {
  if (lines.length === 0) return nothing;
  const necks = lines.map(([from, to]) => towards(to, from, Math.min(0.5, head / (distance(from, to) || 1))));
  const heads = (head ? lines : []).map(([, tip], at) => arrowhead(necks[at] as Point, tip, 0.42));
  return svg`<g class="arrows ${style}"><path class="shaft" stroke-width=${width.toFixed(2)} d=${lines.map(([from], at) => pathOf([from, necks[at] as Point])).join("")} /><path class="head" d=${heads.join("")} /></g>`;
}

/** Some of a pattern's arrows, at a `weight` times their usual width. */
export function messages(frame: Frame, arrows: Arrow[], weight = 1): unknown {
  const { width, head, isDashed } = frame.pen;
  const dashed = isDashed ? "dashed" : "";
  return FATES.flatMap((fate) =>
    [true, false].map((wraps) => {
      const lines = arrows
        .filter((arrow) => arrow.fate === fate && arrow.wraps === wraps)
        .map((arrow) => lineOf(frame, arrow));
      return arrowPaths(
        lines,
        `${fate} ${dashed} ${wraps ? "wraps" : ""}`,
        width * weight * (wraps ? 0.7 : 1),
        head,
      );
    }),
  );
}
