// The line that a cable follows between two vertices, on the stage and in the network view.
// Points are indexed rather than taken apart, which is several times quicker until the code is warm.
import type { Size } from "./context.js";

export type Point = [x: number, y: number];

/** The points from one vertex to another. */
export type Wires = (from: number, to: number) => Point[];

export const distance = (one: Point, other: Point): number =>
  Math.hypot(other[0] - one[0], other[1] - one[1]);

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(most, value));

export function towards([x, y]: Point, [toX, toY]: Point, share: number): Point {
  return [x + (toX - x) * share, y + (toY - y) * share];
}

export function hops<T>(path: T[]): [T, T][] {
  return path.slice(1).map((to, index) => [path[index] as T, to]);
}

/** A point that a line jumps to. A cable that wraps round a torus leaves at one edge and comes in at the other. */
export const landing = (point: Point): Point => Object.assign(point, { isLanding: true });

const isLanding = (point: Point): boolean => "isLanding" in point;

/** The straight pieces of a line. */
const piecesOf = (points: Point[]): [Point, Point][] => hops(points).filter((hop) => !isLanding(hop[1]));

export function pathOf(points: Point[]): string {
  let path = "";
  for (const point of points)
    path += `${path && !isLanding(point) ? "L" : "M"}${Math.round(point[0] * 10) / 10} ${Math.round(point[1] * 10) / 10}`;
  return path;
}

/** Cables are straight, but one that would run through other vertices of its row or column passes them by `clearance`. */
export function wiresOf(centres: Point[], clearance: Size): Wires {
  const places = ([0, 1] as const).map((axis) => {
    const lines = new Map<number, number[]>();
    centres.forEach((centre, vertex) => {
      const line = Math.round(centre[axis ? 0 : 1] * 8);
      lines
        .set(line, lines.get(line) ?? [])
        .get(line)
        ?.push(vertex);
    });
    const order: number[] = [];
    for (const line of lines.values()) {
      line.sort((one, other) => (centres[one]?.[axis] ?? 0) - (centres[other]?.[axis] ?? 0));
      for (const [place, vertex] of line.entries()) order[vertex] = place;
    }
    return order;
  });
  return (from, to) => {
    const start = centres[from] ?? [0, 0];
    const end = centres[to] ?? [0, 0];
    const axis = Math.abs(start[1] - end[1]) < 0.1 ? 0 : Math.abs(start[0] - end[0]) < 0.1 ? 1 : -1;
    const apart = (places[axis]?.[to] ?? 0) - (places[axis]?.[from] ?? 0);
    if (Math.abs(apart) < 2) return [start, end];
    const [along, across] =
      axis === 0 ? [clearance.width, clearance.height] : [clearance.height, clearance.width];
    const aside = ([x, y]: Point, ahead: number): Point =>
      axis === 0 ? [x + ahead, y + across] : [x + across, y + ahead];
    const ahead = Math.sign(apart) * Math.min(along * 0.8, distance(start, end) / 4);
    return [start, aside(start, ahead), aside(end, -ahead), end];
  };
}

/** A line moved to its own right, as traffic keeps to one side of a road. */
export function keepingRight(points: Point[], offset: number): Point[] {
  const moved: Point[] = [];
  points.reduce((start, end) => {
    const length = distance(start, end);
    if (isLanding(end) || length < 0.01) return end;
    const scale = offset / length;
    const x = (start[1] - end[1]) * scale;
    const y = (end[0] - start[0]) * scale;
    const first: Point = [start[0] + x, start[1] + y];
    moved.push(isLanding(start) ? landing(first) : first, [end[0] + x, end[1] + y]);
    return end;
  });
  return moved.length > 0 ? moved : points;
}

export function lengthOf(points: Point[]): number {
  return piecesOf(points).reduce((sum, [from, to]) => sum + distance(from, to), 0);
}

export function pointAlong(points: Point[], share: number): Point {
  let left = share * lengthOf(points);
  for (const [from, to] of piecesOf(points)) {
    const hop = distance(from, to);
    if (left <= hop && hop > 0) return towards(from, to, left / hop);
    left -= hop;
  }
  return points.at(-1) ?? [0, 0];
}

export function distanceToLine(point: Point, points: Point[]): number {
  const toHop = ([start, end]: [Point, Point]): number => {
    const along = (point[0] - start[0]) * (end[0] - start[0]) + (point[1] - start[1]) * (end[1] - start[1]);
    return distance(
      point,
      towards(start, end, Math.min(1, Math.max(0, along / (distance(start, end) ** 2 || 1)))),
    );
  };
  return Math.min(...piecesOf(points).map(toHop));
}

/** Some `count` places along a line, as shares of its length, the nearest to `share` first. */
export function sharesAround(share: number, count: number): number[] {
  return Array.from(
    { length: 2 * count },
    (_, index) => share + ((index % 2 ? 1 : -1) * Math.ceil(index / 2)) / count,
  ).filter((each) => each > 0 && each < 1);
}

/** The room that something takes in a picture. */
export interface Patch {
  centre: Point;
  size: Size;
}

export function isClear({ centre, size }: Patch, others: Patch[]): boolean {
  return others.every(
    (other) =>
      2 * Math.abs(centre[0] - other.centre[0]) >= size.width + other.size.width ||
      2 * Math.abs(centre[1] - other.centre[1]) >= size.height + other.size.height,
  );
}

/** The outline of an arrowhead from its neck to its tip, whose base is `spread` times its length to either side. */
export function arrowhead([neckX, neckY]: Point, [x, y]: Point, spread: number): string {
  const [asideX, asideY] = [(y - neckY) * spread, (neckX - x) * spread];
  return `${pathOf([
    [x, y],
    [neckX + asideX, neckY + asideY],
    [neckX - asideX, neckY - asideY],
  ])}z`;
}
