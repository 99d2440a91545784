// What was measured against the range of healthy machines, as one SVG.

import { msg, type Words } from "../core/msg.js";
import type { DiagnosedRow, Diagnosis } from "../core/types.js";
import * as format from "../format/index.js";
import type { Settings } from "../model/settings.js";
import { type Formatter, nothing, svg } from "../text/templates.js";
import type { Figure, Size } from "../views/context.js";
import { diamonds, sizeTicks, VALUE_TEXTS } from "../views/cost/chart.js";
import { logScale, ticks } from "../views/cost/scale.js";
import { roundUp } from "../views/round-up.js";
import { type Point, pathOf } from "../views/wires.js";

export type RangeMeasure = "time" | "busbw";

/** Columns that are nearer than this are one in the picture. */
const SAME = 1.15;
/** Half the width of the range at a single size. */
const BAR = 14;
const LINE = 16;

export const rangeMeasureOf = ({ measure }: Settings): RangeMeasure =>
  measure === "time" ? "time" : "busbw";

export function rangeTitle({ rows }: Diagnosis): Words {
  return rows.some(({ expected }) => expected) ? msg`Measured against the healthy range` : msg`Measured`;
}

function valuesOf({ bytes, seconds, busbw, inPlaceBusbw, expected }: DiagnosedRow, measure: RangeMeasure) {
  const ratio = (inPlaceBusbw ?? busbw) / busbw;
  const isTime = measure === "time";
  return {
    bytes,
    measured: isTime ? seconds : busbw,
    inPlace: Math.max(ratio, 1 / ratio) < SAME ? undefined : isTime ? seconds / ratio : busbw * ratio,
    range: expected && (isTime ? [expected.low, expected.high] : expected.busbwRange),
  };
}

/** Rates start from 0, so that a fault looks as large as it is. Times span too many powers of ten for that. */
function levelsOf(values: number[], measure: RangeMeasure, [bottom, top]: [number, number]) {
  const most = Math.max(...values);
  if (measure === "time") {
    const y = logScale([Math.min(...values) / 3.2, most * 3.2], [bottom, top]);
    return { y, levels: ticks(y, 10, 22, [1, 2, 3, 6]) };
  }
  const stride = roundUp(most / Math.min(7, Math.max(2.5, (bottom - top) / 30)));
  return {
    y: (value: number): number => bottom + ((top - bottom) * value) / (most * 1.04),
    levels: Array.from({ length: Math.floor((most * 1.04) / stride) + 1 }, (_, at) => at * stride),
  };
}

type Entry = [name: Words, swatch: (at: Point) => unknown];

/** The key runs along the top, on as many lines as it needs. */
function keyOf(entries: Entry[], left: number, right: number, formatter: Formatter) {
  let [x, y] = [left, 8];
  const picture = entries.map(([name, swatch]) => {
    const width = formatter(name).length * 5.6 + 30;
    if (x > left && x + width - 12 > right) [x, y] = [left, y + LINE];
    x += width;
    return svg`${swatch([x - width + 7, y])}<text class="small" x=${x - width + 18} y=${y + 4}>${name}</text>`;
  });
  return { picture, bottom: y + LINE + 4 };
}

export function rangePicture(
  diagnosis: Diagnosis,
  measure: RangeMeasure,
  { width, height }: Size,
  formatter: Formatter,
): unknown {
  const rows = diagnosis.rows.map((row) => valuesOf(row, measure));
  const [first, last] = [rows[0]?.bytes ?? 1, rows.at(-1)?.bytes ?? 1];
  const [left, right, bottom] = [measure === "busbw" ? 58 : 48, width - 2, height - 22];
  const inPlace = rows.flatMap(({ bytes, inPlace }): Point[] => (inPlace ? [[bytes, inPlace]] : []));
  const isRanged = rows.some(({ range }) => range);
  const isGuessed =
    diagnosis.facts.some(({ source }) => source === "guessed") && diagnosis.verdict === "unknown";
  const mark = (kind: string, points: Point[]): unknown =>
    svg`<path class="mark ${kind}" d=${diamonds(points, 4.5)} />`;
  const entries: (Entry | false)[] = [
    [msg`measured`, (at) => mark("measured", [at])],
    inPlace.length > 0 && [msg`in place`, (at) => mark("in-place", [at])],
    isRanged && [
      isGuessed ? msg`healthy, if the guesses hold` : msg`healthy machines`,
      ([x, y]) => svg`<path class="expected" d="M${x - 7} ${y - 5}h14v10h-14z" />`,
    ],
  ];
  const key = keyOf(
    entries.filter((entry) => entry !== false),
    left,
    right,
    formatter,
  );
  const values = rows.flatMap(({ measured, inPlace, range }) => [
    measured,
    inPlace ?? measured,
    ...(range ?? []),
  ]);
  const { y, levels } = levelsOf(values, measure, [bottom, key.bottom]);
  const x = logScale([first, last], [left + 8, right - 18]);
  const placed = (points: Point[]): Point[] => points.map(([bytes, value]) => [x(bytes), y(value)]);
  const edge = (side: number): Point[] =>
    placed(rows.map(({ bytes, range }) => [bytes, range?.[side] ?? 0])).flatMap(([at, level]) =>
      (first < last ? [0] : [-BAR, BAR]).map((offset): Point => [at + offset, level]),
    );
  const measured = placed(rows.map(({ bytes, measured }) => [bytes, measured]));
  const marked = first < last ? sizeTicks(x) : [];
  const sizes = marked.length > 1 ? marked : [...new Set([first, last])];
  return svg`${levels.map(
    (value) =>
      svg`<path class="gridline" d="M${left} ${y(value)}H${right}" /><text class="small" x=${left - 6} y=${y(value) + 4} text-anchor="end">${value && VALUE_TEXTS[measure](value)}</text>`,
  )}
    <path class="baseline" d="M${left} ${bottom}H${right}${sizes.map((bytes) => `M${x(bytes)} ${bottom}v4`).join("")}" />
    ${sizes.map((bytes) => svg`<text class="small" x=${x(bytes)} y=${bottom + 17} text-anchor="middle">${format.bytes(bytes)}</text>`)}
    ${isRanged ? svg`<path class="expected" d="${pathOf([...edge(0), ...edge(1).reverse()])}z" />` : nothing}
    <path class="curve joining" d=${pathOf(measured)} />${mark("measured", measured)}
    ${inPlace.length > 0 ? mark("in-place", placed(inPlace)) : nothing}${key.picture}`;
}

export function rangeFigure(diagnosis: Diagnosis, measure: RangeMeasure, formatter: Formatter): Figure {
  return {
    name: "measured-and-expected",
    title: rangeTitle(diagnosis),
    caption: diagnosis.summary,
    draw: (size) => rangePicture(diagnosis, measure, size, formatter),
    table: [
      [
        "bytes",
        "seconds",
        "busbw",
        "in_place_busbw",
        "expected_seconds",
        "low_seconds",
        "high_seconds",
        "choice",
      ],
      ...diagnosis.rows.map(({ bytes, seconds, busbw, inPlaceBusbw, expected }) => [
        bytes,
        seconds,
        busbw,
        inPlaceBusbw ?? "",
        ...(["seconds", "low", "high", "choice"] as const).map((field) => expected?.[field] ?? ""),
      ]),
    ],
  };
}
