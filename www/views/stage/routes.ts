// Where a message travels on the stage.
import type { Flight } from "../../core/types.js";
import type { Size } from "../context.js";
import type { Geometry, Point } from "./geometry.js";

export interface Route {
  points: Point[];
  length: number;
}

const distance = ([x, y]: Point, [otherX, otherY]: Point): number => Math.hypot(otherX - x, otherY - y);

function towards([x, y]: Point, [toX, toY]: Point, share: number): Point {
  return [x + (toX - x) * share, y + (toY - y) * share];
}

function hops<T>(path: T[]): [T, T][] {
  return path.slice(1).map((to, index) => [path[index] as T, to]);
}

/** Where the line from a card's centre to `other` leaves the card. */
function edge(centre: Point, other: Point, card: Size): Point {
  const share = Math.min(
    card.width / 2 / Math.abs(other[0] - centre[0]),
    card.height / 2 / Math.abs(other[1] - centre[1]),
    0.5,
  );
  return towards(centre, other, share);
}

/** The routes of a step's messages, from card edge to card edge. On a two-way cable each keeps right. */
export function routesOf(flights: Flight[], { centres, card }: Geometry, laneOffset: number): Route[] {
  const used = new Set(flights.flatMap(({ route }) => hops(route).map(String)));
  return flights.map(({ route }) => {
    const isShared = hops(route).some(([from, to]) => used.has(`${to},${from}`));
    const points = hops(route).flatMap(([from, to], hop): Point[] => {
      const [start = [0, 0], end = [0, 0]] = [centres[from], centres[to]];
      const scale = isShared ? laneOffset / (distance(start, end) || 1) : 0;
      const shift = ([x, y]: Point): Point => [
        x - (end[1] - start[1]) * scale,
        y + (end[0] - start[0]) * scale,
      ];
      return [
        shift(hop === 0 ? edge(start, end, card) : start),
        shift(hop === route.length - 2 ? edge(end, start, card) : end),
      ];
    });
    return { points, length: hops(points).reduce((sum, [from, to]) => sum + distance(from, to), 0) };
  });
}

export function pointAlong({ points, length }: Route, share: number): Point {
  let left = share * length;
  for (const [from, to] of hops(points)) {
    const hop = distance(from, to);
    if (left <= hop && hop > 0) return towards(from, to, left / hop);
    left -= hop;
  }
  return points.at(-1) ?? [0, 0];
}

/** The direction, in degrees, in which a route arrives. */
export function heading({ points }: Route): number {
  const [[x, y] = [0, 0], [endX, endY] = [0, 0]] = points.slice(-2);
  return (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
}

/** A place on each route where its capsule covers no card and no other capsule, if every route has one. */
export function parking(routes: Route[], sizes: Size[], geometry: Geometry): Point[] | undefined {
  const taken = geometry.centres.map((centre, vertex) => ({
    centre,
    size: geometry.drawing.vertices[vertex]?.participant === null ? { width: 54, height: 26 } : geometry.card,
  }));
  const offsets = Array.from(
    { length: 96 },
    (_, index) => ((index % 2 ? 1 : -1) * Math.ceil(index / 2)) / 48,
  );
  const spots: Point[] = [];
  for (const [index, route] of routes.entries()) {
    const size = sizes[index] ?? geometry.card;
    const isFree = ([x, y]: Point): boolean =>
      taken.every(
        ({ centre, size: other }) =>
          2 * Math.abs(x - centre[0]) >= size.width + other.width ||
          2 * Math.abs(y - centre[1]) >= size.height + other.height,
      );
    // As near as can be to the middle of its first hop, where it is plain whose message it is.
    const [start = [0, 0], turn = [0, 0]] = route.points;
    const shares = offsets
      .map((offset) => distance(start, turn) / 2 / route.length + offset)
      .filter((share) => share > 0 && share < 1);
    const spot = shares.map((share) => pointAlong(route, share)).find(isFree);
    if (!spot) return undefined;
    taken.push({ centre: spot, size });
    spots.push(spot);
  }
  return spots;
}
