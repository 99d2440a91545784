// Where the rows, the columns and the chunks of a pattern go in a picture of some size.

import { joined, msg, type Words } from "../../core/msg.js";
import type { Pattern, Spot } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import type { Box } from "../cell.js";
import type { Size } from "../context.js";
import { clamp, type Point } from "../wires.js";

/** Who is in a chunk shows as `slots`, as a shade for each of the `chunks`, or as a shaded `band` along each row. */
export type Detail = "slots" | "chunks" | "band";

/** How the arrows are drawn. Heads may have no length. */
interface Pen {
  width: number;
  head: number;
  isDashed: boolean;
}

export interface Frame {
  pattern: Pattern;
  size: Size;
  /** The rows and columns, without their labels. */
  area: Box;
  hasLabels: boolean;
  /** The name of each row that has room for one. */
  names: { text: string; y: number }[];
  detail: Detail;
  /** The height of a participant's row. */
  pitch: number;
  /** A participant's chunks after one step, one above the other. */
  cell: Size;
  pen: Pen;
  /** The length of the clock, in steps or seconds. */
  span: number;
  x(time: number): number;
  /** The height of a participant, or of one of its chunks. */
  y(participant: number, chunk?: number): number;
}

/** The average advance of a letter of the small text. */
export const LETTER = 6.1;

export const [AXIS, PHASES] = [16, 17];
/** The least room that tells one row, or one column, from the next. */
const [ROW, COLUMN] = [7, 9];
/** A picture that is lower than this is a thumbnail. */
const LEAST_LABELLED = 110;
const MOST_PITCH = 96;
/** Dashes only muddle more lines than this, so colour alone tells them apart. */
const MOST_DASHED = 400;

const isLabelled = ({ width, height }: Size): boolean => height >= LEAST_LABELLED && width >= 260;

/** The rows and columns that a picture has room for. They change in steps, so that not every size is a new question. */
export function roomIn(size: Size): { rows: number; columns: number } {
  const rounded = (count: number): number => 2 ** (Math.floor(2 * Math.log2(Math.max(4, count))) / 2);
  const [across, down] = isLabelled(size)
    ? [size.width - 50, size.height - AXIS - PHASES]
    : [size.width * 1.5, size.height * 1.5];
  return { rows: Math.floor(rounded(down / ROW)), columns: Math.floor(rounded(across / COLUMN)) };
}

function nameOf({ ranks, ids, helpers }: Pattern, participant: number, isBrief: boolean): Words {
  if (participant >= ranks) return isBrief ? `S${participant - ranks}` : (helpers[participant - ranks] ?? "");
  const id = ids?.[participant];
  if (id === undefined) return isBrief ? String(participant) : msg`Rank ${participant}`;
  const text = id.length > 7 ? `…${id.slice(-6)}` : id;
  return joined([String(participant), isBrief ? text : msg`id ${text}`], " · ");
}

function cellOf({ columns, chunks, ranks, model }: Pattern, across: number, pitch: number): [Detail, Size] {
  const [first, step] = [columns[0], across / Math.max(1, columns.length - 0.5)];
  const height = Math.min(pitch * (chunks > 1 ? 0.74 : 0.55), chunks * 15);
  const slot = Math.min(11, (step * 0.52) / ranks);
  if (model || !first?.chunks || step < (chunks > 2 ? 26 : 18) || height / chunks < 2.4)
    return ["band", { width: 0, height: 0 }];
  if (first.slots && (chunks <= 4 || step >= 56) && slot >= 3.6 && height / chunks >= 4.5)
    return ["slots", { width: Math.floor(slot) * ranks, height }];
  return ["chunks", { width: clamp(Math.round(step * 0.22), 5, 12), height }];
}

/** The more arrows cross in a step, the finer they are. */
function penOf({ arrows, grain, ends }: Pattern, pitch: number, area: Size): Pen {
  const ink = arrows.reduce(
    (sum, { ends: [from, to], wraps }) => sum + Math.abs(to - from) * pitch * (wraps ? 0.3 : 1),
    0,
  );
  const crowding = ink / (area.width * area.height);
  const isRoomy = grain.ranks === 1 && grain.steps === 1 && pitch >= 9 && area.width / ends.length >= 11;
  const head = isRoomy && crowding < 0.3 ? Math.min(8, 3 + pitch / 9) : 0;
  return {
    width: clamp(Math.min((pitch * grain.ranks) / 10, 0.16 / crowding), 0.35, 1.7),
    head,
    isDashed: head > 0 && arrows.length <= MOST_DASHED,
  };
}

/** `longest` is the length of a clock that it shares with another pattern. */
export function frameOf(pattern: Pattern, size: Size, formatter: Formatter, longest = 0): Frame {
  const [{ ranks, helpers, chunks, ends }, hasLabels] = [pattern, isLabelled(size)];
  const participants = ranks + helpers.length;
  // The name of a thin first row reaches above it.
  const top = hasLabels ? AXIS + PHASES + (size.height / participants < 18 ? 5 : 0) : 0;
  const pitch = Math.min(MOST_PITCH, (size.height - top) / participants);
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(12.5 / pitch)));
  const named = Array.from({ length: hasLabels ? Math.ceil(participants / stride) : 0 }, (_, at) =>
    formatter(nameOf(pattern, at * stride, size.width < 420)).slice(0, 16),
  );
  const left = hasLabels ? Math.max(...named.map(({ length }) => length)) * (LETTER + 0.7) + 8 : 0;
  const area = { x: left, y: top, width: size.width - left - 2, height: pitch * participants };
  const span = Math.max(longest, ends.at(-1) ?? 0) || 1;
  const [detail, cell] = cellOf(pattern, (area.width * (ends.at(-1) || 1)) / span, pitch);
  const inset = Math.max(cell.width / 2, hasLabels ? 6 : 0);
  const y = (participant: number, chunk = (chunks - 1) / 2): number =>
    top + (participant + 0.5) * pitch + ((chunk + 0.5) / chunks - 0.5) * cell.height;
  return {
    pattern,
    size,
    area,
    hasLabels,
    names: named.map((text, at) => ({ text, y: y(at * stride) })),
    detail,
    pitch,
    cell,
    pen: penOf(pattern, pitch, area),
    span,
    x: (time) => left + inset + (time / span) * (area.width - 2 * inset),
    y,
  };
}

/** When a participant has done some steps. Between two columns of a bundled pattern it is an estimate. */
export function timeOf({ columns, grain, model }: Pattern, participant: number, step: number): number {
  if (!model) return step;
  const row = Math.floor(participant / grain.ranks);
  const [before, after = before] = columns.slice(Math.floor(step / grain.steps));
  const [from = 0, to = 0] = [before?.times[row], after?.times[row]];
  return (
    from + ((to - from) * (step - (before?.step ?? 0))) / ((after?.step ?? 0) - (before?.step ?? 0) || 1)
  );
}

/** The chunk nearest to a point. Where chunks are not told apart, it is `chunk`. */
export function spotAt({ pattern, area, pitch, cell, detail, x, y }: Frame, point: Point, chunk = 0): Spot {
  const within = (value: number, count: number): number => clamp(Math.floor(value), 0, count - 1);
  const participant = within((point[1] - area.y) / pitch, pattern.ranks + pattern.helpers.length);
  const gaps = [0, ...pattern.ends].map((_, step) =>
    Math.abs(x(timeOf(pattern, participant, step)) - point[0]),
  );
  const place = ((point[1] - y(participant)) / cell.height + 0.5) * pattern.chunks;
  return {
    participant,
    chunk: detail === "band" ? chunk : within(place, pattern.chunks),
    step: gaps.indexOf(Math.min(...gaps)),
  };
}
