// Where the seats of an algorithm's shape go, for cards of a size.

import type { Form, Shape } from "../../core/types.js";
import type { Size } from "../context.js";
import type { Point } from "../wires.js";

/** The centre of each seat, and for a ring the points of the loop from each seat to the next. */
export interface Places {
  centres: Point[];
  loop?: Map<number, Point[]>;
}

/** Seats on a lattice, which may be stretched or turned to suit the room. */
interface Lattice {
  points: Point[];
  /** The cards that there must be room for, across and down. */
  extent: Point;
}

/** How much wider than tall a card with its share of the gaps likes to be. */
const CARD_ASPECT = 1.5;
/** A tree or a row is only turned on its side for this much more room. */
const WORTH_TURNING = 1.3;
/** Nor is it turned while each row has this height, and each column a width to match. */
const AMPLE = 68;
/** From an ellipse to nearly a rectangle, which leaves more room. */
const ROUNDNESS = [2, 2.8, 5];
const SAMPLES = 96;

const roomOf = ([columns, rows]: Point, { width, height }: Size): number =>
  Math.min(width / CARD_ASPECT / columns, height / rows);

function lattice(entries: [seat: number, at: Point][], extent: Point): Lattice {
  const points: Point[] = [];
  for (const [seat, at] of entries) points[seat] = at;
  return { points, extent };
}

/** Each leaf has a column, and a parent stands midway between its outermost children. */
function trees(walk: [number, number | null][]): Lattice {
  const entries: [number, Point][] = [];
  let [column, levels] = [0, 0];
  const place = (seat: number, level: number): number => {
    const below = walk.filter(([, parent]) => parent === seat).map(([child]) => place(child, level + 1));
    const x = below.length > 0 ? ((below[0] ?? 0) + (below.at(-1) ?? 0)) / 2 : column++;
    levels = Math.max(levels, level + 1);
    entries.push([seat, [x, level]]);
    return x;
  };
  for (const [root] of walk.filter(([, parent]) => parent === null)) {
    column += column > 0 ? 0.25 : 0;
    place(root, 0);
  }
  return lattice(entries, [column, levels]);
}

function rows(seats: (number | null)[][]): Lattice {
  const widest = Math.max(...seats.map(({ length }) => length));
  const entries = seats.flatMap((row, y) =>
    row.flatMap((seat, x): [number, Point][] =>
      seat === null ? [] : [[seat, [((x + 0.5) * widest) / row.length - 0.5, y]]],
    ),
  );
  return lattice(entries, [widest, seats.length]);
}

/** Row by row, turning round at the end of each. */
function line(seats: number[], room: Size): Lattice {
  const extents = seats.map(
    (_, at): Point => [seats.length - at, Math.ceil(seats.length / (seats.length - at))],
  );
  const best = Math.max(...extents.map((extent) => roomOf(extent, room)));
  const [, lines] = extents.find((extent) => roomOf(extent, room) * WORTH_TURNING >= best) ?? [1, 1];
  const columns = Math.ceil(seats.length / lines);
  const entries = seats.map((seat, at): [number, Point] => {
    const [row, along] = [Math.floor(at / columns), at % columns];
    return [seat, [row % 2 ? columns - 1 - along : along, row]];
  });
  return lattice(entries, [columns, lines]);
}

/** One face inside the other, so that no edges cross. */
function cube(seats: number[], { width, height }: Size): Lattice {
  const inner: Point = width > height ? [0.44, 0.46] : [0.62, 0.4];
  const entries = seats.map((seat, at): [number, Point] => {
    const [across, down] = at < 4 ? [1, 1] : inner;
    return [seat, [at % 4 === 1 || at % 4 === 2 ? across : -across, at % 4 < 2 ? -down : down]];
  });
  return lattice(entries, [4, 4]);
}

function latticeOf(form: Form, room: Size): Lattice | undefined {
  if (form.kind === "line") return line(form.seats, room);
  if (form.kind === "cube") return cube(form.seats, room);
  return form.kind === "trees" ? trees(form.seats) : form.kind === "rows" ? rows(form.seats) : undefined;
}

/** Maps points so that those `framed` fill a span round the origin. */
function stretcher(framed: Point[], span: Point): (point: Point) => Point {
  const along = (axis: 0 | 1): ((at: number) => number) => {
    const values = framed.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return (at) => (most - least < 1e-6 ? 0 : ((at - least) / (most - least) - 0.5) * span[axis]);
  };
  const [x, y] = [along(0), along(1)];
  return (point) => [x(point[0]), y(point[1])];
}

const CURVES = ROUNDNESS.map((power) =>
  Array.from({ length: SAMPLES + 1 }, (_, at): Point => {
    const [sine, cosine] = [Math.sin((2 * Math.PI * at) / SAMPLES), Math.cos((2 * Math.PI * at) / SAMPLES)];
    const radius = (Math.abs(sine) ** power + Math.abs(cosine) ** power) ** (-1 / power);
    return [sine * radius, -cosine * radius];
  }),
);

/** Clockwise from the top, evenly in lengths of `pitch`, so that wide cards get more of the loop where it runs across. */
function around(seats: number[], curve: Point[], span: Point, pitch: Point, lead: number): Places {
  const lengths = [0];
  for (let at = 1; at <= SAMPLES; at++) {
    const step = (axis: 0 | 1): number =>
      (Math.abs((curve[at]?.[axis] ?? 0) - (curve[at - 1]?.[axis] ?? 0)) * span[axis]) / pitch[axis];
    lengths.push((lengths[at - 1] ?? 0) + Math.max(step(0), step(1)));
  }
  const pointAt = (place: number): Point => {
    const length = (((place - lead) / seats.length + 1) % 1) * (lengths[SAMPLES] ?? 0);
    const next = Math.max(
      1,
      lengths.findIndex((each) => each >= length),
    );
    const [before = 0, after = 1] = [lengths[next - 1], lengths[next]];
    const [[x, y], [toX, toY]] = [curve[next - 1], curve[next]] as [Point, Point];
    const share = (length - before) / (after - before || 1);
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const stretch = stretcher(
    seats.map((_, at) => pointAt(at)),
    span,
  );
  const { points: centres } = lattice(
    seats.map((seat, at) => [seat, stretch(pointAt(at))]),
    span,
  );
  const arc = (at: number): Point[] =>
    Array.from({ length: 17 }, (_, part) => stretch(pointAt(at + part / 16)));
  return {
    centres,
    get loop() {
      return new Map(seats.map((seat, at) => [seat, arc(at)]));
    },
  };
}

export interface Arrangement {
  /** Whether what would run across the stage runs down it. */
  isTurned: boolean;
  /** Whether lines pass cards of their own column, and of their own row. */
  hasLanes: [boolean, boolean];
  /** The ways to place cards, the best first. Their centres lie within `span`, round the origin. */
  ways(span: Point, card: Size, gap: Point): Generator<Places>;
}

export function arrangementOf({ form, edges }: Shape, stage: Size): Arrangement {
  const upright = latticeOf(form, stage);
  if (!upright) {
    const seats = form.seats as number[];
    const [hub, rim] = form.kind === "star" ? [seats[0], seats.slice(1)] : [undefined, seats];
    return {
      isTurned: false,
      hasLanes: [false, false],
      *ways(span, card, gap) {
        const pitch: Point = [card.width + gap[0], card.height + gap[1]];
        for (const curve of CURVES)
          for (const lead of rim.length % 2 ? [0] : [0.5, 0]) {
            const places = around(rim, curve, span, pitch, lead);
            if (hub !== undefined) places.centres[hub] = [0, 0];
            yield places;
          }
      },
    };
  }
  const [columns, levels] = upright.extent;
  const isTurned =
    form.kind !== "line" &&
    roomOf(upright.extent, stage) < AMPLE &&
    roomOf([levels, columns], stage) > WORTH_TURNING * roomOf(upright.extent, stage);
  const points = isTurned ? upright.points.map(([x, y]): Point => [y, x]) : upright.points;
  const [across, down] = isTurned ? [levels, columns] : [columns, levels];
  const skips = (axis: 0 | 1, other: 0 | 1): boolean =>
    form.kind === "rows" &&
    edges.some(([from, to]) => {
      const [one, next] = [points[from], points[to]] as [Point, Point];
      return one[other] === next[other] && Math.abs(one[axis] - next[axis]) > 1;
    });
  return {
    isTurned,
    hasLanes: [skips(1, 0), skips(0, 1)],
    *ways([width, height], card) {
      // A few cards look lost at the far edges of a large stage.
      const most = (count: number, length: number): number => (count - 1) * (length * 1.5 + 160);
      const span: Point = [
        Math.min(width, most(across, card.width)),
        Math.min(height, most(down, card.height)),
      ];
      yield { centres: points.map(stretcher(points, span)) };
    },
  };
}
