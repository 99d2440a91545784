// The line that each cable of a network follows.

import type { Drawing } from "../../core/types.js";
import {
  clamp,
  distance,
  keepingRight,
  landing,
  type Patch,
  type Point,
  towards,
  wiresOf,
} from "../wires.js";
import { DETOUR, type Plot, patchOf } from "./plot.js";

export type Cable = [from: number, to: number, nic: number];

export interface Cabling {
  /** The way from one vertex to another. */
  wire(from: number, to: number, nic?: number): Point[];
  /** What is drawn of that: a line for each of several cables that act as one. */
  strokes(from: number, to: number, nic?: number): Point[][];
  /** Whether cables that wrap round are drawn as their two ends. */
  hasStubs: boolean;
}

export const pairOf = (from: number, to: number): number => from * 2 ** 16 + to;
export const cableKey = (one: number, other: number): number =>
  pairOf(Math.min(one, other), Math.max(one, other));

const inventories = new WeakMap<Drawing, { whole: Cable[]; counts: Map<number, number> }>();

/** The cables that are not cut, and how many join each two vertices. Those that act as one are listed once. */
export function inventoryOf(drawing: Drawing): { whole: Cable[]; counts: Map<number, number> } {
  let inventory = inventories.get(drawing);
  if (inventory) return inventory;
  inventory = { whole: [], counts: new Map() };
  for (const [one, other] of drawing.cables) {
    const key = cableKey(one, other);
    const nic = inventory.counts.get(key) ?? 0;
    inventory.counts.set(key, nic + 1);
    const isBonded = nic > 0 && Math.max(one, other) < drawing.endpoints;
    if (!isBonded && !drawing.cut.some((cut) => cut[2] === nic && cableKey(cut[0], cut[1]) === key))
      inventory.whole.push([one, other, nic]);
  }
  inventories.set(drawing, inventory);
  return inventory;
}

const moved = (point: Point, way: Point, length: number): Point => [
  point[0] + way[0] * length,
  point[1] + way[1] * length,
];

/** A curve that sets out towards `bend`, and arrives from there. */
const curve = (start: Point, bend: Point, end: Point, pieces: number): Point[] =>
  Array.from({ length: pieces + 1 }, (_, at) =>
    towards(towards(start, bend, at / pieces), towards(bend, end, at / pieces), at / pieces),
  );

/** A line with its corners rounded. */
function rounded(points: Point[], radius: number): Point[] {
  return points.flatMap((corner, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before || !after) return [corner];
    const [start = corner, end = corner] = [before, after].map((other) =>
      towards(corner, other, Math.min(0.5, radius / (distance(corner, other) || 1))),
    );
    return curve(start, corner, end, 4);
  });
}

/** The short way round a circle. */
function arc(start: Point, end: Point, middle: Point): Point[] {
  return Array.from({ length: 17 }, (_, step) => {
    const point = towards(start, end, step / 16);
    return towards(middle, point, distance(middle, start) / (distance(middle, point) || 1));
  });
}

/** `spacing` is that of cables that act as one. With `prefersStubs`, one that wraps round is two loose ends even where a loop would fit. */
export function cablingOf(plot: Plot, spacing: number, prefersStubs = false): Cabling {
  const { drawing, patches, spotOf, bars, seat, middle } = plot;
  const { counts } = inventoryOf(drawing);
  const courses = new Map(
    drawing.diagram.courses.map(([one, other, course]) => [cableKey(one, other), course]),
  );
  const hasStubs =
    drawing.diagram.courses[0]?.[2] === "wrap" &&
    (prefersStubs || drawing.diagram.clearance !== null || seat.width < 12);
  const straight = wiresOf(
    patches.map(({ centre }) => centre),
    { width: seat.width / 2 + 6, height: seat.height / 2 + 6 },
  );

  /** The direction from one patch to another, and how far a seat reaches along and across that. */
  const bearing = ({ centre: start }: Patch, { centre: end }: Patch): [Point, number, number] => {
    const length = distance(start, end) || 1;
    const way: Point = [(end[0] - start[0]) / length, (end[1] - start[1]) / length];
    const edge = (x: number, y: number): number =>
      plot.hasCards ? Math.min(seat.width / Math.abs(x), seat.height / Math.abs(y)) / 2 : seat.width / 2;
    return [way, edge(way[0], way[1]), edge(way[1], way[0])];
  };

  const upward = (low: number, high: number, nic: number): Point[] => {
    const [lower, upper, key] = [patchOf(plot, low), patchOf(plot, high), pairOf(low, high)];
    const [start, end, course] = [lower.centre, upper.centre, courses.get(key)];
    if (bars.has(high) && start[1] !== end[1]) {
      const x = start[0] + ((nic + 0.5) / (counts.get(key) ?? nic * 2 + 1) - 0.5) * lower.size.width;
      // A switch that reduces is drawn as a card, but a rail still runs on behind that.
      const isCard = plot.hasCards && upper.size === seat && !bars.get(high)?.isRail;
      return [
        [x, start[1]],
        [isCard ? end[0] : x, end[1]],
      ];
    }
    if (!course) return straight(spotOf[low] ?? 0, spotOf[high] ?? 0);
    if (course === "arc") return arc(start, end, middle);
    if (course === "bow") {
      const half = towards(start, end, 0.5);
      const bend = towards(
        half,
        middle,
        Math.min(1, (0.45 * distance(start, end)) / (distance(half, middle) || 1)),
      );
      return curve(start, bend, end, 10);
    }
    const [way, along, across] = bearing(lower, upper);
    if (course === "bridge") {
      const [out, length] = [[0, Math.sign(start[1] - middle[1])] as Point, across + DETOUR];
      return rounded([start, moved(start, out, length), moved(end, out, length), end], DETOUR);
    }
    const side: Point = [Math.abs(way[1]), Math.abs(way[0])];
    const [first, last] = [moved(start, way, 2 - along - DETOUR), moved(end, way, along + DETOUR - 2)];
    return rounded(
      [start, first, moved(first, side, across + 7), moved(last, side, across + 7), last, end],
      11,
    );
  };

  const wire: Cabling["wire"] = (from, to, nic = 0) => {
    if (!hasStubs || !courses.has(cableKey(from, to)))
      return from < to ? upward(from, to, nic) : upward(to, from, nic).reverse();
    const [start, end] = [patchOf(plot, from), patchOf(plot, to)];
    const [way, along] = bearing(start, end);
    const length = along + clamp(along * 1.4, 5, DETOUR);
    return [
      start.centre,
      moved(start.centre, way, -length),
      landing(moved(end.centre, way, length)),
      end.centre,
    ];
  };

  const strokes: Cabling["strokes"] = (from, to, nic) => {
    const line = wire(from, to, nic);
    const count = Math.max(from, to) < drawing.endpoints ? (counts.get(cableKey(from, to)) ?? 1) : 1;
    return count === 1
      ? [line]
      : Array.from({ length: count }, (_, strand) =>
          keepingRight(line, (strand - (count - 1) / 2) * spacing),
        );
  };
  return { wire, strokes, hasStubs };
}
