// Fits a network to its frame. Where there are too many vertices or cables to tell apart, near ones become one spot.

import type { Drawing } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import type { Size } from "../context.js";
import { clamp, distance, isClear, type Patch, type Point } from "../wires.js";
import type { Badge } from "./badges.js";
import { type Cable, type Cabling, cablingOf, inventoryOf, pairOf } from "./cabling.js";
import { type Hardware, hardwareOf } from "./hardware.js";
import { wallsOf, wholeOf } from "./labels.js";
import { impairmentMarks } from "./parts.js";
import { type Plot, patchOf, pitchOf, plotter, square } from "./plot.js";

export interface Layout extends Plot, Cabling {
  /** The part of the picture that is drawn, and what is in sight of that. */
  part: Patch;
  sight: Patch;
  /** One cable for each line within that. */
  cables: Cable[];
  /** The spots that stand for several vertices. */
  crowded: Set<number>;
  laneWidth: number;
  hardware: Hardware;
  impairments: { lines: unknown; badges: Badge[] };
  /** The room that badges on shared links keep clear of. */
  taken: Patch[];
}

const MOST_CABLES = 1600;
const LEAST_PITCH = 6;
const LEAST_CELL = 9;
/** The room that an endpoint needs to show its rank, and that in which it shows it with ease. */
const [LEGIBLE_PITCH, AMPLE_PITCH] = [19, 44];

/** The question to the core that gives a drawing for a frame. It is coarse, so that a small change does not ask again. */
export function roomFor({ width, height }: Size): { aspect: number; marks: number } {
  return {
    aspect: 2 ** (Math.round(2 * Math.log2(width / height || 1)) / 2),
    marks: Math.max(8, 8 * Math.floor(width / LEGIBLE_PITCH / 8)),
  };
}

/** The room that each endpoint has to itself. */
function spacingOf({ drawing: { endpoints, diagram }, patches, reach }: Plot): number {
  const pitch = pitchOf(patches.slice(Math.max(0, endpoints - 96), endpoints).map(({ centre }) => centre));
  return Math.min(pitch, diagram.clearance ? diagram.clearance[1] * reach.height * 1.9 : pitch);
}

/** With marks as large as the room between them allows. */
function plotted(
  drawing: Drawing,
  size: Size,
  formatter: Formatter,
  hasArrows = false,
): { plot: Plot; pitch: number } {
  const [plotAt, { isTiered }] = [plotter(drawing, formatter), drawing.diagram];
  const scaled = (pitch: number): Plot => {
    const share = isTiered ? 0.86 : hasArrows ? clamp(14 / pitch, 0.45, 0.66) : 0.66;
    const side = clamp(Math.min(pitch * share, Math.max(14, size.height / (isTiered ? 12 : 8))), 3, 28);
    const padding = isTiered ? Math.min(7, pitch * 0.24) : clamp(side / 4, 3, 7);
    return plotAt(size, { seat: square(side), vacancy: square(side * 0.6), padding, hasCards: false });
  };
  const pitch = spacingOf(scaled(Math.min(size.width, size.height) / Math.sqrt(drawing.endpoints)));
  return { plot: scaled(pitch), pitch };
}

/** How many times wider and taller a picture has to be for all of it to be read with ease. */
export function growthOf(drawing: Drawing, size: Size, formatter: Formatter): Point {
  const most = clamp(AMPLE_PITCH / plotted(drawing, size, formatter).pitch, 2, 1024);
  // Tiers only get longer, unless the frame is too low for them.
  return [
    most,
    drawing.diagram.isTiered ? (size.height < 200 ? Math.min(most, 300 / size.height) : 1) : most,
  ];
}

/** Gives the vertices within a cell of some size one number. The cells follow the network's own periods. */
function cellsOf(plot: Plot, cell: number): (vertex: number) => number {
  const { endpoints, diagram } = plot.drawing;
  const centreOf = (vertex = 0): Point => patchOf(plot, vertex).centre;
  if (!cell) return (vertex) => -1 - vertex;
  if (diagram.axes.length > 0) {
    let stride = 1;
    const axes = diagram.axes.map((length) => {
      const axis = { length, stride, block: Math.ceil(cell / distance(centreOf(0), centreOf(stride))) };
      stride *= length;
      return axis;
    });
    return (vertex) =>
      axes.reduce(
        (first, { length, stride, block }) =>
          first - ((Math.floor(vertex / stride) % length) % block) * stride,
        vertex,
      );
  }
  const [one, next] =
    diagram.enclosures.length > 1
      ? diagram.enclosures.map(({ members }) => members[0])
      : diagram.bars.map(({ vertex }) => vertex);
  const period = (diagram.isTiered && next && Math.abs(centreOf(next)[0] - centreOf(one)[0])) || cell;
  const width = period > cell ? period / Math.floor(period / cell) : period * Math.ceil(cell / period);
  const left = plot.middle[0] - plot.reach.width / 2 - 0.01;
  return (vertex) => {
    const [x, y] = centreOf(vertex);
    const row = Math.round(y / (diagram.isTiered ? 2 : cell));
    return 2 * pairOf(Math.floor((x - left) / width), row) + Number(vertex < endpoints);
  };
}

/** Merges the vertices in each cell. Endpoints and bars in tiers have `fine` cells, since their cables do not cross. */
function gathered(plot: Plot, fine: number, coarse: number): { plot: Plot; crowded: Set<number> } {
  const { endpoints, diagram } = plot.drawing;
  const [spots, firsts, crowded] = [new Map<number, number>(), [] as number[], new Set<number>()];
  const sums: { x: number; y: number; count: number; left: number; right: number }[] = [];
  const cellOf = (vertex: number): number =>
    diagram.isTiered && (vertex < endpoints || plot.bars.has(vertex)) ? fine : coarse;
  const [inFine, inCoarse] = [cellsOf(plot, fine), cellsOf(plot, coarse)];
  const spotOf = plot.patches.map(({ centre, size }, vertex) => {
    const key = (cellOf(vertex) === fine ? inFine : inCoarse)(vertex);
    const spot = spots.get(key) ?? firsts.push(vertex) - 1;
    spots.set(key, spot);
    sums[spot] ??= { x: 0, y: 0, count: 0, left: centre[0], right: centre[0] };
    const sum = sums[spot];
    sum.x += centre[0];
    sum.y += centre[1];
    sum.left = Math.min(sum.left, centre[0] - size.width / 2);
    sum.right = Math.max(sum.right, centre[0] + size.width / 2);
    if (sum.count++ > 0) crowded.add(spot);
    return spot;
  });
  const cell = cellOf(0);
  const seat = cell ? square(clamp(cell * 0.4, 4, 8)) : plot.seat;
  const patches = sums.map(({ x, y, count, left, right }, spot): Patch => {
    const [first = 0, centre] = [firsts[spot], [x / count, y / count] as Point];
    const { size } = plot.patches[first] as Patch;
    if (first < endpoints) return { centre, size: cell ? seat : size };
    if (count === 1 && !(cell && plot.bars.has(first))) return { centre, size };
    const width = plot.bars.has(first) ? right - left - 7 : Math.min(12, cellOf(first) * 0.7);
    return {
      centre,
      size: { width: Math.max(3, width), height: plot.bars.has(first) ? size.height : width },
    };
  });
  return { plot: { ...plot, seat, padding: Math.max(1.5, plot.padding), spotOf, firsts, patches }, crowded };
}

/** Whether a line between two vertices may cross a part of the picture. */
export function mayCross(plot: Plot, from: number, to: number, { centre, size }: Patch): boolean {
  const one = patchOf(plot, Math.min(from, to)).centre;
  const other = patchOf(plot, Math.max(from, to)).centre;
  const x = plot.bars.has(Math.max(from, to)) ? one[0] : other[0];
  return (
    Math.abs(one[0] + x - 2 * centre[0]) <= size.width + Math.abs(one[0] - x) &&
    Math.abs(one[1] + other[1] - 2 * centre[1]) <= size.height + Math.abs(one[1] - other[1])
  );
}

/** Tells apart the lines that are drawn: by their spots, and by their NICs unless a spot is crowded. */
export function lineKey(
  { spotOf }: Plot,
  crowded: Set<number>,
  from: number,
  to: number,
  nic: number,
): number {
  const [one = 0, other = 0] = [spotOf[from], spotOf[to]];
  return pairOf(one, other) * 64 + (crowded.has(one) || crowded.has(other) ? 0 : nic);
}

/** One cable for each line in a part of the picture, or none if there are more than `most`. */
function linesOf(plot: Plot, crowded: Set<number>, part: Patch, most: number): Cable[] | undefined {
  const lines = new Map<number, Cable>();
  const { whole } = inventoryOf(plot.drawing);
  for (const cable of whole) {
    if (plot.spotOf[cable[0]] === plot.spotOf[cable[1]] || !mayCross(plot, cable[0], cable[1], part))
      continue;
    lines.set(
      lineKey(plot, crowded, Math.min(cable[0], cable[1]), Math.max(cable[0], cable[1]), cable[2]),
      cable,
    );
    if (lines.size > most) return undefined;
  }
  if (plot.drawing.cables.length > 0) return [...lines.values()];
  // Where the cables are not listed, any two spots may turn out to be joined.
  const { endpoints, diagram } = plot.drawing;
  const loose = plot.firsts.filter(
    (first) => !diagram.isTiered || (first >= endpoints && !plot.bars.has(first)),
  );
  return loose.length ** 2 / 2 > most ? undefined : [];
}

/**
 * A picture that is zoomed draws only a `part` of itself, and keeps its badges within the `sight` of its frame.
 * One that `hasArrows` leaves them room: its endpoints are smaller, words keep off its slow links, and no cable loops round a torus.
 */
export function layOut(
  drawing: Drawing,
  size: Size,
  formatter: Formatter,
  part = wholeOf(size),
  sight = part,
  hasArrows = false,
): Layout {
  const { plot: exact, pitch } = plotted(drawing, size, formatter, hasArrows);
  const area = ({ size }: Patch): number => size.width * size.height;
  const most = (MOST_CABLES * area(part)) / area(sight);
  const fine = pitch < LEAST_PITCH ? LEAST_CELL : 0;
  for (let coarse = fine; ; coarse = Math.max(1.5 * LEAST_CELL, coarse * 1.4)) {
    const { plot, crowded } = coarse
      ? gathered(exact, fine, coarse)
      : { plot: exact, crowded: new Set<number>() };
    const cables = linesOf(plot, crowded, part, coarse > size.width ? Number.POSITIVE_INFINITY : most);
    if (!cables) continue;
    const inSight = (cables.length * area(sight)) / area(part);
    const laneWidth = clamp(Math.min(plot.seat.width / 9, 22 / Math.sqrt(inSight)), 1, 3);
    const cabling = cablingOf(plot, laneWidth * 4, hasArrows);
    const hardware = hardwareOf(plot, cabling, cables, part, sight, crowded);
    // Specks can be covered, or there would be no room for any badge.
    const solid = plot.patches.filter(
      (patch) => Math.min(patch.size.width, patch.size.height) > 8 && !isClear(patch, [sight]),
    );
    const taken = [...wallsOf(sight), ...hardware.labels, ...solid];
    const impairments = impairmentMarks(plot, cabling.strokes, taken, hasArrows);
    taken.push(...impairments.badges);
    return { ...plot, ...cabling, part, sight, cables, crowded, laneWidth, hardware, impairments, taken };
  }
}
