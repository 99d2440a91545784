// Gives each vertex of a network its place and size in pixels, on the stage and in the network view.

import type { Bar, Drawing } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import type { Size } from "../context.js";
import { clamp, distance, type Patch, type Point } from "../wires.js";
import { LINE, textWidth } from "./labels.js";

/** How large things are drawn. */
export interface Scale {
  /** An endpoint that somebody sits on, and one that is free. */
  seat: Size;
  vacancy: Size;
  /** Between an enclosure and what it holds. */
  padding: number;
  /** Whether every participant has a card, even on a switch. */
  hasCards: boolean;
}

export interface Plot extends Scale {
  drawing: Drawing;
  formatter: Formatter;
  room: Size;
  /** The centre of the vertices, and how far they reach across and down apart from their own sizes. */
  middle: Point;
  reach: Size;
  /** Vertices that are too near to tell apart share a spot. */
  spotOf: number[];
  /** The first vertex of each spot, and the room that it takes. */
  firsts: number[];
  patches: Patch[];
  bars: Map<number, Bar>;
  /** Where the names of the rows end, and whether they are written in full. */
  gutter: { right: number; form: number };
}

/** The least room between a picture and the edge of its frame. */
const EDGE = 3;
/** The room for cables that go round the outside. */
export const DETOUR = 14;
const WIDEST_SWITCH = 110;

export const square = (side: number): Size => ({ width: side, height: side });

export const patchOf = ({ patches, spotOf }: Plot, vertex: number): Patch =>
  patches[spotOf[vertex] ?? 0] as Patch;

/** The least distance between two of the last few points, which are as crowded as any. */
export function pitchOf(points: Point[]): number {
  const some = points.slice(-96);
  let least = Number.POSITIVE_INFINITY;
  some.forEach((one, at) => {
    for (let other = 0; other < at; other++) least = Math.min(least, distance(one, some[other] as Point));
  });
  return least;
}

/** Does once what depends only on the network, since the stage tries many sizes of card. */
export function plotter(drawing: Drawing, formatter: Formatter): (room: Size, scale: Scale) => Plot {
  const { vertices, endpoints, diagram } = drawing;
  const { isTiered, enclosures, courses } = diagram;
  const bars = new Map(diagram.bars.map((bar) => [bar.vertex, bar]));
  const each = [...vertices.keys()];
  const lines = [0, 1].map(
    (axis) => new Set(vertices.map(({ at }) => Math.round((at[axis] ?? 0) * 1e3))).size,
  );
  // The tiers from the top, or else all the switches as one.
  const tiers = new Map<number, number[]>();
  for (const vertex of each.slice(isTiered ? 0 : endpoints)) {
    const depth = isTiered ? (vertices[vertex]?.at[1] ?? 0) : 0;
    if (!tiers.get(depth)?.push(vertex)) tiers.set(depth, [vertex]);
  }
  const rows = [...tiers]
    .sort(([one], [other]) => one - other)
    .map(([, members]) => ({
      members,
      isRail: bars.get(members[0] ?? 0)?.isRail,
      isHoused: (members[0] ?? 0) <= (enclosures.at(-1)?.members.at(-1) ?? -1),
      hasSeats: members.some((vertex) => vertices[vertex]?.participant !== null),
      named: Math.max(
        44,
        ...members.slice(-64).map((vertex) => textWidth(vertices[vertex]?.name ?? "") + 12),
      ),
    }));
  const longest = rows.reduce((most, { members }) => Math.max(most, members.length), 0);
  const gutters = [0, 1].map((form) =>
    diagram.rows.reduce((most, [, label]) => Math.max(most, textWidth(formatter(label[form] ?? "")) + 8), 0),
  );
  const has = (course: string): boolean => courses.some((each) => each[2] === course);
  const aside = has("wrap") ? DETOUR : 0;
  const over = has("bridge") ? DETOUR + 6 : aside;
  const [above = 0, below = 0] = [-1, 1].map((sign) =>
    enclosures.some(({ side }) => side[1] * sign > 0.5) ? LINE + 2 : 0,
  );
  const beside = enclosures.some(({ side }) => Math.abs(side[0]) > 0.8) ? LINE + 2 : 0;

  return (room, scale) => {
    const { seat, vacancy, hasCards } = scale;
    const padding = enclosures.length > 0 ? scale.padding : 0;
    const form = gutters.findIndex(
      (width) =>
        width <= (hasCards ? room.width * 0.1 : Math.max(room.width * 0.135, room.width - 27 * longest)),
    );
    const gutter = gutters[form] ?? 0;
    const thick = clamp(room.height / 2.1 / Math.max(4, rows.filter(({ isRail }) => !isRail).length), 5, 20);
    const heights = rows.map(({ members: [first = 0], isRail, hasSeats }) =>
      hasSeats && (hasCards || first < endpoints)
        ? seat.height
        : isRail
          ? 0
          : first < endpoints
            ? vacancy.height
            : thick,
    );
    // The boxes of nodes and pods, and the NICs on them, reach into the gap beside their last row.
    const gaps = rows.map(({ isHoused }, row) =>
      isHoused === (rows[row - 1]?.isHoused ?? isHoused) ? 0 : 2.5 * padding + 3,
    );
    const solid = isTiered ? [...heights, ...gaps].reduce((sum, height) => sum + height, 0) : seat.height;
    const [sideways, upright] = [EDGE + Math.max(aside, padding) + beside, EDGE + Math.max(over, padding)];
    const lead = isTiered && rows[0]?.isRail ? LINE / 2 : above;
    // A few vertices look lost at the far edges of a large frame.
    const most = (axis: number, length: number): number =>
      Math.max(0, (lines[axis] ?? 1) - 1) * (hasCards ? length * 1.5 + 160 : isTiered ? 110 : 260);
    let width = clamp(room.width - gutter - 2 * sideways - seat.width, 0, most(0, seat.width));
    let height = clamp(room.height - lead - below - 2 * upright - solid, 0, most(1, seat.height));
    if (diagram.aspect) {
      width = Math.min(width, height * diagram.aspect);
      height = width / diagram.aspect;
    }
    const middle: Point = [(room.width + gutter) / 2, (room.height + lead - below) / 2];
    const across = (share: number): number => middle[0] + (share - 0.5) * width;
    const patches = vertices.map(
      ({ at, participant }): Patch => ({
        centre: [across(at[0]), middle[1] + (at[1] - 0.5) * height],
        size: participant === null ? vacancy : seat,
      }),
    );
    let passed = -solid / 2;
    rows.forEach(({ members, named, isRail }, row) => {
      const own = members.map((vertex) => patches[vertex] as Patch);
      const [first = 0, tall = 0] = [members[0], heights[row]];
      passed += gaps[row] ?? 0;
      if (isTiered) for (const { centre } of own) centre[1] += passed + tall / 2;
      passed += tall;
      if (first < endpoints) return;
      const pitch = pitchOf(own.map(({ centre }) => centre));
      const wide = Math.min(named, WIDEST_SWITCH);
      const box =
        pitch >= wide + (isTiered ? 4 : 16)
          ? { width: wide, height: thick }
          : { width: Math.min(isTiered ? 26 : 20, pitch * 0.72), height: Math.min(thick, pitch * 0.62) };
      for (const vertex of members) {
        const [patch, span] = [patches[vertex] as Patch, bars.get(vertex)?.span];
        if (hasCards && patch.size === seat) continue;
        patch.size = span
          ? { width: (span[1] - span[0]) * width + seat.width, height: isRail ? 3 : thick }
          : box;
        patch.centre[0] = span
          ? across((span[0] + span[1]) / 2)
          : clamp(patch.centre[0], box.width / 2 + 1, room.width - box.width / 2 - 1);
      }
    });
    return {
      ...scale,
      drawing,
      formatter,
      room,
      middle,
      reach: { width, height },
      spotOf: each,
      firsts: each,
      patches,
      bars,
      gutter: { right: across(0) - seat.width / 2 - padding - 6, form },
    };
  };
}
