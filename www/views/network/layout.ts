// Fits a network to its frame. Where there are too many vertices or cables to tell apart, near ones become one spot.

import type { Drawing } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import type { Size } from "../context.js";
import { distance, hops, type Point, type Wires, wiresOf } from "../wires.js";
import { wholeCables } from "./parts.js";

export interface Layout {
  drawing: Drawing;
  formatter: Formatter;
  /** The spot of each vertex. */
  spotOf: number[];
  /** Each spot's centre, and the first of its vertices. */
  centres: Point[];
  firsts: number[];
  /** How many cables join two spots, by `pairOf` the lower and the higher. */
  cables: Map<number, number>;
  radius: number;
  /** Between spots, and between vertices. */
  spotWires: Wires;
  wires: Wires;
}

const MOST_CABLES = 1500;
const LEAST_PITCH = 6;
const MARGIN = 16;

export const pairOf = (from: number, to: number): number => from * 2 ** 16 + to;
export const endsOf = (pair: number): [number, number] => [Math.floor(pair / 2 ** 16), pair % 2 ** 16];

/** The usual distance from one endpoint to the next. */
function pitchOf(places: Point[]): number {
  const gaps = Float64Array.from(hops(places.slice(0, 256)), ([one, next]) => distance(one, next)).sort();
  return gaps[gaps.length >> 3] ?? 100;
}

function gather(
  { endpoints }: Drawing,
  places: Point[],
  cell: number,
): Pick<Layout, "spotOf" | "centres" | "firsts"> {
  const [spots, firsts] = [new Map<number, number>(), [] as number[]];
  const sums: { x: number; y: number; count: number }[] = [];
  const spotOf = places.map((place, vertex) => {
    const key = cell
      ? 2 * pairOf(Math.round(place[0] / cell), Math.round(place[1] / cell)) + Number(vertex < endpoints)
      : vertex;
    const spot = spots.get(key) ?? firsts.push(vertex) - 1;
    spots.set(key, spot);
    sums[spot] ??= { x: 0, y: 0, count: 0 };
    sums[spot].x += place[0];
    sums[spot].y += place[1];
    sums[spot].count++;
    return spot;
  });
  return { spotOf, firsts, centres: sums.map(({ x, y, count }) => [x / count, y / count]) };
}

export function layOut(drawing: Drawing, { width, height }: Size, formatter: Formatter): Layout {
  const across = Math.max(1, Math.min(width - 4 * MARGIN, 4 * height));
  const down = Math.max(1, height - 2.5 * MARGIN);
  const places = drawing.vertices.map(
    ({ at }): Point => [width / 2 + (at[0] - 0.5) * across, MARGIN + at[1] * down],
  );
  const [pitch, whole] = [pitchOf(places.slice(0, drawing.endpoints)), wholeCables(drawing)];
  const finest =
    whole.length > MOST_CABLES ? Math.sqrt((across * height) / 700) : pitch < LEAST_PITCH ? 9 : 0;
  for (let cell = finest; ; cell = Math.max(9, cell * 1.5)) {
    const { spotOf, centres, firsts } = gather(drawing, places, cell);
    const cables = new Map<number, number>();
    for (const cable of whole) {
      const one = spotOf[cable[0]] ?? 0;
      const other = spotOf[cable[1]] ?? 0;
      const pair = pairOf(Math.min(one, other), Math.max(one, other));
      if (one !== other) cables.set(pair, cell ? 1 : (cables.get(pair) ?? 0) + 1);
      if (cables.size > MOST_CABLES) break;
    }
    // Where the cables are not listed, any two spots may turn out to be joined.
    if ((whole.length > 0 ? cables.size : centres.length ** 2 / 2) > MOST_CABLES) continue;
    const radius = Math.min(14, Math.max(1.5, cell ? Math.min(4, cell / 5) : pitch / 3.2));
    const spotWires = wiresOf(centres, { width: radius * 1.3 + 3, height: radius * 1.3 + 3 });
    const wires: Wires = (from, to) => spotWires(spotOf[from] ?? 0, spotOf[to] ?? 0);
    return { drawing, formatter, spotOf, centres, firsts, cables, radius, spotWires, wires };
  }
}
