// Where a message travels on the stage.
import type { Size } from "../context.js";
import { distance, isClear, lengthOf, type Point, pointAlong, sharesAround, towards } from "../wires.js";
import type { Geometry } from "./geometry.js";

/** Where the line from a point `inside` a box to `other` leaves the box. It ends at `other` if it never does. */
export function edge(centre: Point, { width, height }: Size, inside: Point, other: Point): Point {
  const share = (axis: 0 | 1, half: number): number => {
    const way = other[axis] - inside[axis];
    return way === 0 ? 1 : (centre[axis] + Math.sign(way) * half - inside[axis]) / way;
  };
  return towards(inside, other, Math.min(share(0, width / 2), share(1, height / 2), 1));
}

/** A line between the centres of two boxes, from the edge of one to the edge of the other. */
export function trimmed(points: Point[], firstBox: Size, lastBox: Size): Point[] {
  const [[start, second], [last, end]] = [points, points.slice(-2)];
  return start && second && last && end
    ? [edge(start, firstBox, start, second), ...points.slice(1, -1), edge(end, lastBox, end, last)]
    : points;
}

/** The room that an arrowhead takes. */
const HEAD = 9;
/** How far a capsule may reach into the padding round the stage. */
const OVERHANG = 4;

/** A place on each route where its capsule covers no card and no other capsule, if every route has one. */
export function parking(
  routes: Point[][],
  sizes: Size[],
  geometry: Geometry,
  sparesHeads: boolean,
  rests?: number[],
): Point[] | undefined {
  const taken = [...geometry.floor.taken];
  for (const route of sparesHeads ? routes : [])
    taken.push({
      centre: pointAlong(route, 1 - HEAD / 2 / (lengthOf(route) || HEAD)),
      size: { width: HEAD, height: HEAD },
    });
  const { size: stage, scale } = geometry;
  const isInside = ([x, y]: Point, { width, height }: Size): boolean =>
    Math.min(x, stage.width / scale - x) + OVERHANG >= width / 2 &&
    Math.min(y, stage.height / scale - y) + OVERHANG >= height / 2;
  const spots: Point[] = [];
  for (const [index, route] of routes.entries()) {
    const size = sizes[index] ?? geometry.card;
    // As near as can be to the middle of its first hop, where it is plain whose message it is.
    const [start = [0, 0], turn = [0, 0]] = route;
    const spot = sharesAround(rests?.[index] ?? distance(start, turn) / 2 / lengthOf(route), 48)
      .map((share) => pointAlong(route, share))
      .find((centre) => isInside(centre, size) && isClear({ centre, size }, taken));
    if (!spot) return undefined;
    taken.push({ centre: spot, size });
    spots.push(spot);
  }
  return spots;
}
