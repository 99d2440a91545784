// The line between two cards of an algorithm's shape. It passes no other card where it can help it.

import type { Size } from "../context.js";
import { distance, type Point, towards } from "../wires.js";
import { edge } from "./routes.js";

const SAMPLES = 20;
/** The least room between a line and a card that it passes. */
const CLEARANCE = 5;

const covers = (centre: Point, card: Size, point: Point, margin = 0): boolean =>
  Math.abs(point[0] - centre[0]) < card.width / 2 + margin &&
  Math.abs(point[1] - centre[1]) < card.height / 2 + margin;

/** A line from the centre of a card, without its part under that card. */
function leaving(points: Point[], card: Size): Point[] {
  const centre = points[0] as Point;
  const out = points.findIndex((point) => !covers(centre, card, point));
  return out < 1
    ? points
    : [edge(centre, card, points[out - 1] as Point, points[out] as Point), ...points.slice(out)];
}

/** A line between the centres of two cards, from edge to edge. */
export function betweenCards(points: Point[], card: Size): Point[] {
  return leaving(
    leaving(points, card)
      .toReversed()
      .with(0, points.at(-1) as Point),
    card,
  ).toReversed();
}

/** From the side of one card to the facing side of another in the next level, which lies along `axis`. */
export function acrossGap(from: Point, to: Point, card: Size, axis: 0 | 1): Point[] {
  const [depth, breadth] = axis ? [card.height, card.width] : [card.width, card.height];
  const other = axis ? 0 : 1;
  const side = (own: Point, far: Point): Point => {
    // Lines to several cards fan out along the side, so that their arrowheads stay apart.
    const aside = own[other] + Math.tanh((far[other] - own[other]) / breadth / 2) * breadth * 0.42;
    const ahead = own[axis] + (Math.sign(far[axis] - own[axis]) * depth) / 2;
    return axis ? [aside, ahead] : [ahead, aside];
  };
  return [side(from, to), side(to, from)];
}

/** Between two cards of one row or column that has others between them: out to its lane, along it, and back. */
export function alongLane(
  from: Point,
  to: Point,
  others: Point[],
  card: Size,
  lane: number,
): Point[] | undefined {
  const along = ([0, 1] as const).find((axis) => Math.abs(from[(1 - axis) as 0] - to[(1 - axis) as 0]) < 1);
  if (along === undefined) return undefined;
  const [across, [breadth, depth]] = along
    ? ([0, [card.height, card.width]] as const)
    : ([1, [card.width, card.height]] as const);
  const passed = others.filter(
    (centre) =>
      Math.abs(centre[across] - from[across]) < 1 &&
      (centre[along] - from[along]) * (centre[along] - to[along]) < 0,
  );
  if (passed.length === 0) return undefined;
  // Longer lines run further out, so that lines of one lane stay apart.
  const [out, way] = [lane * Math.min(0.85, 0.4 + 0.2 * passed.length), Math.sign(to[along] - from[along])];
  const turn = (centre: Point, towards: number): Point[] =>
    [0, 0.25, 0.5, 0.75, 1].map((share) => {
      const angle = (share * Math.PI) / 2;
      const ahead = centre[along] + towards * (breadth * 0.2 + 1.6 * out * (1 - Math.cos(angle)));
      const aside = centre[across] + depth / 2 + out * Math.sin(angle);
      return along ? [aside, ahead] : [ahead, aside];
    });
  return [...turn(from, way), ...turn(to, -way).reverse()];
}

/** An arch that stands `height` to the right of the straight line. */
function arch(from: Point, to: Point, height: number): Point[] {
  const scale = height / (distance(from, to) || 1);
  return Array.from({ length: SAMPLES + 1 }, (_, at) => {
    const angle = (Math.PI * at) / SAMPLES;
    const [[x, y], rise] = [towards(from, to, (1 - Math.cos(angle)) / 2), Math.sin(angle) ** 0.9 * scale];
    return [x + (from[1] - to[1]) * rise, y + (to[0] - from[0]) * rise];
  });
}

/** A curve, flattened towards its chord until it keeps within the room. */
export function flattened(curve: Point[], room: Size): Point[] {
  const [from, to] = [curve[0], curve.at(-1)] as [Point, Point];
  for (let share = 1; ; share -= 0.1) {
    const points = curve.map((point, at) =>
      towards(towards(from, to, at / (curve.length - 1)), point, share),
    );
    if (share < 0.1 || points.every((point) => isWithin(room, point, 14))) return points;
  }
}

const isWithin = (room: Size, point: Point, margin: number): boolean =>
  covers([room.width / 2, room.height / 2], room, point, -margin);

/** Whether a line passes all the cards at `others`. */
export function passes(points: Point[], others: Point[], card: Size): boolean {
  return points.slice(1).every((end, at) => {
    const start = points[at] as Point;
    const parts = Math.ceil(distance(start, end) / 8);
    for (let part = 0; part <= parts; part++) {
      const point = towards(start, end, part / (parts || 1));
      if (others.some((centre) => covers(centre, card, point, CLEARANCE))) return false;
    }
    return true;
  });
}

/** The lowest arch that passes the other cards. */
export function detour(from: Point, to: Point, others: Point[], card: Size, room: Size): Point[] | undefined {
  for (let height = 8; height < Math.max(card.width, card.height) * 1.2 + 24; height *= 1.15)
    for (const side of [-1, 1]) {
      const points = arch(from, to, side * height);
      if (points.every((point) => isWithin(room, point, 2)) && passes(points, others, card))
        return betweenCards(points, card);
    }
  return undefined;
}
