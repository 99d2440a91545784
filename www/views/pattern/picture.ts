// A pattern as one SVG: what each participant holds along its row, and the messages between the rows.

import type { Arrow, Fate, Spot, Trace } from "../../core/types.js";
import { type Formatter, nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { roundedRectangle } from "../cell.js";
import { isSameChunk } from "../trace/parts.js";
import { distance, type Point, pathOf, towards } from "../wires.js";
import { type Frame, timeOf } from "./frame.js";
import { labels } from "./labels.js";

const FULL = 8;
const FATES: Fate[] = ["combines", "overwrites", "unreceived"];
/** Dashes only muddle more lines than this, so colour alone tells them apart. */
const MOST_DASHED = 400;

export type Line = [from: Point, to: Point];

export function lineOf(
  { x, y, cell }: Frame,
  { ends, chunks, span }: Pick<Arrow, "ends" | "chunks" | "span">,
): Line {
  const aside = cell.width && cell.width / 2 + 1.5;
  return [
    [x(span[0]) + aside, y(ends[0], chunks[0])],
    [x(span[1]) - aside, y(ends[1], chunks[1])],
  ];
}

/** Arrows with heads of some length, which may be 0. */
export function arrowPaths(lines: Line[], style: string, width: number, head: number): unknown {
  if (lines.length === 0) return nothing;
  const necks = lines.map(([from, to]) => towards(to, from, Math.min(0.5, head / (distance(from, to) || 1))));
  const heads = (head ? lines : []).map(([, [x, y]], at) => {
    const [neckX, neckY] = necks[at] as Point;
    const [asideX, asideY] = [(y - neckY) * 0.42, (neckX - x) * 0.42];
    return `${pathOf([
      [x, y],
      [neckX + asideX, neckY + asideY],
      [neckX - asideX, neckY - asideY],
    ])}z`;
  });
  return svg`<g class="arrows ${style}"><path class="shaft" stroke-width=${width.toFixed(2)} d=${lines.map(([from], at) => pathOf([from, necks[at] as Point])).join("")} /><path class="head" d=${heads.join("")} /></g>`;
}

/** The more arrows cross in a step, the finer they are. */
export function penOf({ pattern: { arrows, grain, ends }, pitch, area }: Frame): {
  width: number;
  head: number;
} {
  const ink = arrows.reduce(
    (sum, { ends: [from, to], wraps }) => sum + Math.abs(to - from) * pitch * (wraps ? 0.3 : 1),
    0,
  );
  const crowding = ink / (area.width * area.height);
  const isRoomy = grain.ranks === 1 && grain.steps === 1 && pitch >= 9 && area.width / ends.length >= 11;
  return {
    width: Math.max(0.35, Math.min(1.7, (pitch * grain.ranks) / 10, 0.16 / crowding)),
    head: isRoomy && crowding < 0.3 ? Math.min(8, 3 + pitch / 9) : 0,
  };
}

function messages(frame: Frame): unknown {
  const [{ arrows }, { width, head }] = [frame.pattern, penOf(frame)];
  const dashed = head && arrows.length <= MOST_DASHED ? "dashed" : "";
  return FATES.flatMap((fate) =>
    [true, false].map((wraps) => {
      const lines = arrows
        .filter((arrow) => arrow.fate === fate && arrow.wraps === wraps)
        .map((arrow) => lineOf(frame, arrow));
      return arrowPaths(
        lines,
        `${fate} ${dashed} ${wraps ? "wraps" : ""}`,
        wraps ? width * 0.7 : width,
        head,
      );
    }),
  );
}

const shaded = (paths: string[], strongest: number): SVGTemplateResult[] =>
  paths.map(
    (d, shade) =>
      svg`<path class="slot filled" fill-opacity=${(shade === FULL ? strongest : (0.7 * strongest * shade) / FULL).toFixed(2)} d=${d} />`,
  );

/** Each row is darker the more it has gathered. */
function bands({ pattern: { columns, grain }, pitch, area, x }: Frame): unknown {
  const paths = Array.from({ length: FULL + 1 }, () => "");
  const full = pitch * grain.ranks;
  const height = grain.ranks > 1 ? full : Math.min(9, pitch * 0.42);
  for (const row of columns[0]?.times.keys() ?? []) {
    const y = area.y + row * full + (full - height) / 2;
    for (const { 0: run, index } of columns
      .map(({ rows }) => rows[row])
      .join("")
      .matchAll(/(.)\1*/g)) {
      const next = columns[index + run.length]?.times[row];
      const [from, to] = [
        index ? x(columns[index]?.times[row] ?? 0) : area.x,
        next === undefined ? area.x + area.width : x(next),
      ];
      paths[Number(run[0])] += roundedRectangle(
        { x: from, y, width: to - from, height: Math.min(height, area.y + area.height - y) },
        0,
      );
    }
  }
  return shaded(paths, grain.ranks > 1 ? 0.22 : 0.4);
}

function cells({ pattern: { columns, chunks, ranks }, cell, detail, x, y }: Frame): unknown {
  const [across, down] = [detail === "slots" ? cell.width / ranks : cell.width, cell.height / chunks];
  const [gapX, gapY] = [
    detail === "slots" ? (across >= 8 ? 1.5 : 1) : 0,
    down >= 8 ? 1.5 : down >= 3.5 ? 0.8 : 0.4,
  ];
  const paths = Array.from({ length: FULL + 1 }, () => "");
  let [empty, doubled] = ["", ""];
  const perChunk = detail === "slots" ? ranks : 1;
  for (const column of columns)
    [...column[detail === "slots" ? "slots" : "chunks"]].forEach((digit, at) => {
      const place = Math.floor(at / perChunk);
      const left = x(column.step) - cell.width / 2 + (at % perChunk) * across;
      const top = y(Math.floor(place / chunks), place % chunks) - down / 2;
      const d = roundedRectangle(
        { x: left + gapX / 2, y: top + gapY / 2, width: across - gapX, height: down - gapY },
        0,
      );
      if (detail === "chunks" || digit === "0") empty += d;
      if (detail === "slots" && digit > "1") doubled += d;
      else if (digit !== "0") paths[detail === "slots" ? FULL : Number(digit)] += d;
    });
  return svg`<path class="slot empty" d=${empty} />${shaded(paths, 1)}<path class="slot doubled" d=${doubled} />`;
}

/** All that does not depend on the clock or on a trace. */
export function patternPicture(frame: Frame, formatter: Formatter): SVGTemplateResult {
  const { pattern, area, detail, y } = frame;
  const rows = pattern.grain.ranks === 1 ? [...(pattern.columns[0]?.times.keys() ?? [])] : [];
  return svg`${labels(frame, formatter)}
    <path class="gridline" d=${rows.map((row) => `M${area.x} ${y(row).toFixed(1)}h${area.width}`).join("")} />
    ${detail === "band" ? bands(frame) : cells(frame)}${messages(frame)}`;
}

/** A trace, over a veil on all else. */
export function tracePicture(frame: Frame, { spot, legs, stays, chunks }: Trace): SVGTemplateResult {
  const { pattern, area, cell, pitch, detail, x, y } = frame;
  const at = ({ participant, chunk }: Spot, step: number): Point => [
    x(timeOf(pattern, participant, step)),
    y(participant, chunk % chunks),
  ];
  const down = detail === "band" ? Math.min(9, Math.max(5, pitch / 2)) : cell.height / chunks;
  const across = cell.width || down;
  const box = ([left, top]: Point, margin: number): string =>
    roundedRectangle(
      {
        x: left - across / 2 - margin,
        y: top - down / 2 - margin,
        width: across + 2 * margin,
        height: down + 2 * margin,
      },
      0,
    );
  const held = stays.flatMap(({ first, last }) =>
    detail === "band"
      ? []
      : Array.from({ length: last - first.step + 1 }, (_, later) => box(at(first, first.step + later), 0)),
  );
  const chosen = stays.findLast(({ first, isOnward }) => !isOnward && isSameChunk(first, spot));
  const followsChosen = (first: Spot): boolean => isSameChunk(first, spot) && first.step - 1 === chosen?.last;
  const width = Math.max(legs.length > 200 ? 0.9 : 1.5, Math.min(2.2, pitch / 6));
  const side = (isOnward: boolean): unknown => {
    const lines = legs
      .filter((leg) => leg.isOnward === isOnward)
      .map(({ from, to, span }) =>
        lineOf(frame, {
          ends: [from.participant, to.participant],
          chunks: [from.chunk % chunks, to.chunk % chunks],
          span,
        }),
      );
    const rests = stays
      .filter((stay) => stay.isOnward === isOnward)
      .flatMap(({ first, last: to }) => {
        const from = first.step - Number(isOnward && followsChosen(first));
        if (detail === "band") return from < to && pitch >= 4 ? pathOf([at(first, from), at(first, to)]) : [];
        return Array.from({ length: Math.max(0, to - from) }, (_, later) =>
          pathOf(
            lineOf(frame, {
              ends: [first.participant, first.participant],
              chunks: [first.chunk % chunks, first.chunk % chunks],
              span: [from + later, from + later + 1],
            }),
          ),
        );
      });
    const style = isOnward ? "onward" : "before";
    return svg`<path class="rest ${style}" d=${rests.join("")} />${arrowPaths(lines, style, width, pitch >= 9 ? Math.min(9, 4 + pitch / 8) : 0)}`;
  };
  return svg`<path class="traced outside" fill-rule="evenodd" d="${roundedRectangle({ ...area, x: area.x - 1, width: area.width + 3 }, 0)}${[...new Set(held)].join("")}" />
    ${side(false)}${side(true)}<path class="traced chosen" d=${box(at(spot, spot.step), 2)} />`;
}
