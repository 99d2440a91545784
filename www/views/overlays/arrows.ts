import { svg } from "../../text/templates.js";
import { arrowhead, distance, lengthOf, type Point, pathOf, pointAlong, towards } from "../wires.js";

/** Lines that each have an arrowhead on the way. It is past the middle, so that those of a cable's two links stand apart. */
export function arrows(lines: Point[][], width: number, tone: string): unknown {
  const distinct = new Map(lines.map((line) => [pathOf(line), line]));
  const size = 4 + width * 2.8;
  const heads = [...distinct.values()].map((line) => {
    const length = lengthOf(line);
    if (length < 1.5 * size) return "";
    const [middle, ahead] = [pointAlong(line, 0.56), pointAlong(line, 0.56 + 1 / length)];
    const along = (away: number): Point => towards(middle, ahead, away / (distance(middle, ahead) || 1));
    return arrowhead(along(-size / 2), along(size / 2), 0.48);
  });
  return svg`<g class=${tone}><path class="shaft" stroke-width=${width} d=${[...distinct.keys()].join("")} /><path class="head" d=${heads.join("")} /></g>`;
}
