// The arrows of a pattern.

import type { Arrow, Fate } from "../../core/types.js";
import { nothing, svg } from "../../text/templates.js";
import { arrowhead, distance, type Point, pathOf, towards } from "../wires.js";
import type { Frame } from "./frame.js";

const FATES: Fate[] = ["combines", "overwrites", "unreceived"];
/** Dashes only muddle more lines than this, so colour alone tells them apart. */
const MOST_DASHED = 400;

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

/** The more arrows cross in a step, the finer they are. */
export function penOf({ pattern: { arrows, grain, ends }, pitch, area }: Frame): {
  width: number;
  head: number;
} {
  const ink = arrows.reduce(
    (sum, { ends: [from, to], wraps }) => sum + Math.abs(to - from) * pitch * (wraps ? 0.3 : 1),
    0,
  );
  const crowding = ink / (area.width * area.height);
  const isRoomy = grain.ranks === 1 && grain.steps === 1 && pitch >= 9 && area.width / ends.length >= 11;
  return {
    width: Math.max(0.35, Math.min(1.7, (pitch * grain.ranks) / 10, 0.16 / crowding)),
    head: isRoomy && crowding < 0.3 ? Math.min(8, 3 + pitch / 9) : 0,
  };
}

export const isDashed = (frame: Frame): boolean =>
  penOf(frame).head > 0 && frame.pattern.arrows.length <= MOST_DASHED;

/** Some of a pattern's arrows, at a `weight` times their usual width. */
export function messages(frame: Frame, arrows: Arrow[], weight = 1): unknown {
  const { width, head } = penOf(frame);
  const dashed = isDashed(frame) ? "dashed" : "";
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
