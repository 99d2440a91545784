// Fits the ranks' cards to the stage, with as much detail as there are pixels for.
import { joined, msg } from "../../core/msg.js";
import type { Cell, Recording } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import { AMPLE, firstValue, participantName, SHORT, shortened, valuesText, WHOLE } from "../cell.js";
import type { Size } from "../context.js";
import type { Point } from "../wires.js";
import type { Floor, FloorPlan, Occupant } from "./floor.js";

/** `values` has slots and numbers, `slots` only slots, `shades` one tone per chunk and at most its first value. */
export type Detail = "values" | "slots" | "shades";

export interface Design {
  detail: Detail;
  /** The size of a value's text, from which all else follows. */
  font: number;
  /** Cells in a row of a card. */
  columns: number;
  /** Lines that a strip of slots wraps onto. */
  lines: number;
  valuesShown: number;
  /** The characters that a value is shortened to. */
  room: number;
  hasLabels: boolean;
  /** Whether a chunk's value stands beside its slots, rather than below them. */
  isCompact?: boolean;
  /** Where a card says how much it has sent: beside its name, below it, or nowhere. */
  sent: "beside" | "below" | null;
  strip: Size;
  cell: Size;
  padding: number;
  heading: number;
  card: Size;
}

export interface Geometry extends Design {
  size: Size;
  /** What the picture is shrunk by. All other lengths are from before that. */
  scale: number;
  floor: Floor;
  /** The cells of each participant, in all its buffers. */
  cellCounts: number[];
  /** The language in which its texts were measured. */
  formatter: Formatter;
}

/** The advance of a digit, in ems. */
export const DIGIT = 0.6;

const SMALLEST_SCALE = 0.1;
const LARGE_FONTS = [30, 27, 24, 22, 20, 18, 17, 16, 15, 14];

type Style = Pick<
  Design,
  "detail" | "font" | "lines" | "valuesShown" | "room" | "hasLabels" | "isCompact"
> & {
  characters: number;
  /** The least room between cards. */
  gap: Point;
  isOneRow?: boolean;
  tellsSent?: boolean;
};

/** Whether a card has the generous spacing of one with values under its slots. */
export const isAiry = ({ detail, isCompact }: Design): boolean => detail === "values" && !isCompact;

/** The size of the text that says how much a card has sent. */
export const sentFont = (font: number): number => Math.max(10, font * 0.8);

/** What a card can be called, the fullest first. */
export function cardNames(
  recording: Recording,
  { participant, id }: Occupant,
  formatter: Formatter,
): string[] {
  const name = participantName(recording, participant);
  const short = participant < recording.ranks ? String(participant) : `S${participant - recording.ranks}`;
  if (id === null) return [name, name, name, short].map(formatter);
  const label = msg`id ${id}`;
  return [joined([name, label], " · "), joined([short, label], " · "), label, id].map(formatter);
}

function design(
  recording: Recording,
  style: Style,
  [cells, columns]: [number, number],
  nameLength: number,
): Design {
  const { detail, font, lines, characters, hasLabels } = style;
  const perLine = Math.ceil(recording.ranks / lines);
  if (detail === "shades" && characters > 0) {
    const strip = { width: characters * DIGIT * font + 4, height: font + 2 };
    const cell = { width: strip.width + 1, height: strip.height + 1 };
    const card = {
      width: Math.max(columns * cell.width + 6, font * 2),
      height: font + 8 + Math.ceil(cells / columns) * cell.height,
    };
    return { ...style, columns, sent: null, strip, cell, padding: 3, heading: font + 5, card };
  }
  if (style.isCompact) {
    const strip = { width: perLine * (perLine > 6 ? 4 : 6), height: lines > 1 ? lines * 4.5 : font * 0.8 };
    const cell = {
      width: strip.width + characters * DIGIT * font + 10,
      height: Math.max(strip.height, font * 0.8) + 5,
    };
    const card = {
      width: Math.max(columns * cell.width + 6, font * 4.6),
      height: font + 8 + Math.ceil(cells / columns) * cell.height,
    };
    return { ...style, columns, sent: null, strip, cell, padding: 3, heading: font + 5, card };
  }
  const pitch = Math.max(4, Math.min(font * 0.9, (font * 4.4) / perLine));
  const text =
    Math.max(
      characters * DIGIT,
      hasLabels
        ? Math.max(...recording.buffers) > 1 || recording.chunkElements.length === 1
          ? 5.2
          : 3.4
        : 0,
    ) * font;
  const width =
    detail === "shades" ? font * 0.7 : Math.max(perLine * pitch, Math.min(text, perLine * font * 2));
  const strip = {
    width,
    height:
      detail === "shades"
        ? width
        : lines > 1
          ? lines * Math.max(pitch, 5)
          : font * (detail === "values" ? 1.2 : 0.8),
  };
  const spacing = detail === "values" ? font * 0.8 : detail === "slots" ? 5 : 1;
  const cell = {
    width: Math.max(width, text) + spacing,
    height: strip.height + spacing + (detail === "values" ? font * (hasLabels ? 2.6 : 1.25) : 0),
  };
  const padding = detail === "values" ? font * 0.5 : 3;
  const across = Math.max(columns * cell.width + 2 * padding, font * (detail === "values" ? 5.5 : 2));
  // The room for "sent 1.25 MiB" between the card's edges, and for the name before it.
  const [note, name] = [sentFont(font) * 6.2 + font * 1.8, font * DIGIT * (nameLength + 0.5)];
  const sent = across >= note + name && detail === "values" ? "beside" : style.tellsSent ? "below" : null;
  const heading = detail === "values" ? font * 1.9 + (sent === "below" ? sentFont(font) * 1.1 : 0) : font + 5;
  const card = {
    width: Math.max(across, sent ? note : 0),
    height: heading + Math.ceil(cells / columns) * cell.height + padding,
  };
  return { ...style, columns, sent, strip, cell, padding, heading, card };
}

type Writing = Pick<Style, "valuesShown" | "room" | "characters">;

/** Some of a run's cells, and always its last ones, whose values tend to be longest. */
function sampleOf(recording: Recording): Cell[] {
  const cells = [...recording.start, ...recording.frames.flatMap(({ changes }) => changes)].map(
    ({ cell }) => cell,
  );
  return cells.filter(
    (_, index) => index % Math.ceil(cells.length / 400) === 0 || index >= cells.length - 64,
  );
}

/** The ways to write a cell's values: more of them first, and then with more digits. */
function writings(recording: Recording): Writing[] {
  const sample = sampleOf(recording);
  const longest = Math.max(1, ...recording.chunkElements);
  const counts = [
    ...new Set([
      Math.min(longest, recording.chunkElements.length > 2 || longest > 6 ? 3 : 6),
      Math.min(longest, 2),
      1,
    ]),
  ];
  // All the digits of an f64 are worth their room only where fewer would make different values look alike.
  const values = [...new Set(sample.flatMap(({ values }) => values))];
  const haveTwins = new Set(values.map((value) => shortened(value, AMPLE))).size < values.length;
  return counts.flatMap((valuesShown) =>
    [...(haveTwins ? [WHOLE] : []), AMPLE, SHORT]
      .map((room) => ({
        valuesShown,
        room,
        characters: Math.max(
          2,
          ...sample.map((cell) => valuesText(recording, cell, valuesShown, room).length),
        ),
      }))
      // Where more room gains nothing the least is kept, in case a longer value is not in the sample.
      .filter(({ characters }, at, all) => characters !== all[at + 1]?.characters),
  );
}

/** Gaps are in ems. A tier with `only` is not for every way to write the values. */
type Tier = Pick<Style, "hasLabels" | "isCompact" | "gap" | "isOneRow" | "tellsSent"> & {
  fonts: number[];
  only?: Writing[];
};

/** The ways to draw a card, best first. */
function* styles(recording: Recording): Generator<Style> {
  const widths = writings(recording);
  const wraps = [1, 2, 4].filter((lines) => lines === 1 || recording.ranks / lines >= 6);
  const unrounded = widths.slice(0, 1).filter(({ room }) => room > SHORT);
  const longest = Math.max(...recording.chunkElements);
  const uncut = widths.filter(({ valuesShown }) => longest > 1 && valuesShown === longest);
  const tiers: Tier[] = [
    // A second row of cells is better than rounding.
    { fonts: LARGE_FONTS, hasLabels: true, gap: [9, 5], isOneRow: true, only: unrounded },
    { fonts: LARGE_FONTS, hasLabels: true, gap: [9, 5], only: unrounded },
    { fonts: LARGE_FONTS, hasLabels: true, gap: [9, 5], isOneRow: true },
    { fonts: LARGE_FONTS, hasLabels: true, gap: [9, 5] },
    { fonts: [13, 12, 11], hasLabels: false, gap: [9, 4], isOneRow: true },
    // Narrow gaps are better than leaving out some of a few values.
    { fonts: [15, 14, 13, 12], hasLabels: true, gap: [3.5, 3], only: uncut },
    { fonts: [12, 11], hasLabels: true, gap: [1.6, 3], only: uncut },
    { fonts: [15, 14, 13, 12], hasLabels: true, gap: [3.5, 3] },
    { fonts: [14, 13, 12, 11], hasLabels: false, gap: [3, 2.6] },
    { fonts: [13, 12, 11], hasLabels: false, gap: [3, 2.6], isCompact: true },
    { fonts: [11, 10], hasLabels: false, gap: [1.6, 1.6] },
    { fonts: [11, 10], hasLabels: false, gap: [1.6, 1.6], isCompact: true },
    { fonts: [11, 10], hasLabels: false, gap: [1.6, 1.6], tellsSent: false },
  ];
  for (const { fonts, gap, only, ...tier } of tiers) {
    for (const width of only ?? widths) {
      for (const font of fonts) {
        for (const lines of wraps)
          yield {
            detail: "values",
            font,
            lines,
            tellsSent: true,
            ...tier,
            ...width,
            gap: [gap[0] * font, gap[1] * font],
          };
      }
    }
  }
  const bare = { valuesShown: 0, room: SHORT, characters: 0, hasLabels: false };
  for (const font of [12, 10])
    for (const lines of wraps) yield { detail: "slots", font, lines, ...bare, gap: [14, 12] };
  const characters = Math.max(2, ...sampleOf(recording).map((cell) => firstValue(cell).length));
  for (const font of recording.op === "concat" ? [] : [13, 12, 11, 10])
    yield {
      detail: "shades",
      font,
      lines: 1,
      ...bare,
      valuesShown: 1,
      characters,
      gap: [font * 1.6, font * 1.3],
    };
  for (const font of [16, 14, 12, 10, 9, 8, 7, 6])
    yield { detail: "shades", font, lines: 1, ...bare, gap: [font, font * 0.8] };
}

/** Cards that cover more of the stage than this hide the lines between them. */
const mostCovered = (cards: number): number => (cards <= 4 ? 1 : cards <= 16 ? 0.42 : 0.25);

const misshape = ({ card }: Design): number => Math.abs(Math.log(card.width / card.height / 1.5));

/** The first way to draw the cards that fits; failing all, the plainest, shrunk until it does. */
export function fit(recording: Recording, plan: FloorPlan, size: Size, formatter: Formatter): Geometry {
  const cells =
    plan.occupants[0]?.cells?.length ?? Math.max(...recording.buffers) * recording.chunkElements.length;
  const count = plan.occupants.length;
  const shapes = [...new Set(Array.from({ length: cells }, (_, rows) => Math.ceil(cells / (rows + 1))))];
  const nameLength = Math.max(
    ...plan.occupants.map((occupant) => cardNames(recording, occupant, formatter)[0]?.length ?? 0),
  );
  for (
    let scale = 1, candidates = [...styles(recording)];
    ;
    scale *= 0.85, candidates = candidates.slice(-1)
  ) {
    const room = { width: size.width / scale, height: size.height / scale };
    for (const style of candidates) {
      const designs = shapes
        .slice(0, style.isOneRow ? 1 : undefined)
        .map((columns) => design(recording, style, [cells, columns], nameLength));
      // Chunks without labels need not read as one row, and a squarish card leaves more room for messages.
      if (style.isCompact || (style.detail === "shades" && (cells > 8 || style.characters > 0)))
        designs.sort((one, other) => misshape(one) - misshape(other));
      const fitting = designs.find(
        ({ card }) =>
          scale < SMALLEST_SCALE ||
          (count * card.width * card.height <= mostCovered(count) * room.width * room.height &&
            plan.fits(room, card, style.gap)),
      );
      if (!fitting) continue;
      return {
        ...fitting,
        size,
        scale,
        formatter,
        cellCounts: recording.buffers.map((buffers) => buffers * recording.chunkElements.length),
        floor: plan.lay(room, fitting.card, fitting.font, style.gap),
      };
    }
  }
}
