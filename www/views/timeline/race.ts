// The timeline of a race: a lane for each algorithm, with a bar for each step, as long as that step takes.

import type { Race } from "../../model/race.js";
import { roundedRectangle } from "../cell.js";
import type { Size } from "../context.js";

/** Steps narrower than this are drawn as one bar. */
const NARROWEST = 4;

export function racePath({ lanes, stops }: Race, { width, height }: Size): string {
  const [scale, pitch] = [width / (stops.at(-1) ?? 1), height / lanes.length];
  const tall = Math.min(12, pitch - 3);
  const bars = lanes.flatMap(({ ends, seconds }, lane) => {
    const edges = [0, ...((seconds * scale) / ends.length < NARROWEST ? [seconds] : ends)];
    return edges.slice(1).map((end, step) => {
      const x = (edges[step] ?? 0) * scale;
      const length = Math.max(1, end * scale - x - (step < edges.length - 2 ? 1.5 : 0));
      return roundedRectangle({ x, y: (lane + 0.5) * pitch - tall / 2, width: length, height: tall }, 0);
    });
  });
  return bars.join("");
}
