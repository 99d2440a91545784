// Time against size or ranks on log-log axes, as one SVG.
import { type ScaleLogarithmic, scaleLog } from "d3-scale";
import { area, line } from "d3-shape";
import { nothing, type SVGTemplateResult, svg } from "lit/html.js";
import type { Chart } from "../../core/types.js";
import * as format from "../../format.js";
import type { Axis } from "../../model/view-keys.js";
import type { Size } from "../context.js";

type Point = [number, number];

export interface Plot {
  chart: Chart;
  axis: Axis;
  size: Size;
  x: ScaleLogarithmic<number, number>;
  y: ScaleLogarithmic<number, number>;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** The average advance of a letter of the chart's small text. */
const LETTER = 6.1;
const LINE = 13;

const drawable = ([at, seconds]: Point): boolean => at > 0 && seconds > 0;

/** The frame and scales of a chart; none if nothing in it takes any time. */
export function plotOf(chart: Chart, axis: Axis, size: Size): Plot | undefined {
  const points = chart.series.flatMap((series) => series.points.filter(drawable));
  if (points.length === 0) return undefined;
  const times = points.map(([, seconds]) => seconds);
  const places = points.map(([at]) => at);
  const longestName = Math.max(
    ...chart.series.flatMap((_, index) => nameLines(chart, index, size).map(({ length }) => length)),
    8,
  );
  const [left, right, top, bottom] = [48, size.width - longestName * (LETTER + 0.5) - 8, 8, size.height - 22];
  const x = scaleLog([Math.min(...places), Math.max(...places)], [left, right]).clamp(true);
  const y = scaleLog([Math.min(...times) / 2.5, Math.max(...times) * 1.5], [bottom, top]).clamp(true);
  return { chart, axis, size, x, y, left, right, top, bottom };
}

/** A series' name; its options too where another has the same title. */
export function seriesName({ series }: Chart, index: number): string {
  const { title = "", algorithm = "" } = series[index] ?? {};
  return series.filter((other) => other.title === title).length > 1 ? algorithm : title;
}

/** On a narrow chart a long name takes two lines. */
function nameLines(chart: Chart, index: number, { width, height }: Size): string[] {
  const name = seriesName(chart, index);
  const [, first, second] = /^(.{5,}?[ :-])(.{5,})$/.exec(name) ?? [];
  return width < 520 && height > 110 && name.length > 13 && first && second ? [first.trim(), second] : [name];
}

export function placeText(axis: Axis, at: number): string {
  return axis === "size" ? format.bytes(at, 3) : format.counted(at, "rank");
}

/** Whole powers of `base` within a scale, thinned to about one per `pixels`. */
function ticks(
  scale: ScaleLogarithmic<number, number>,
  base: number,
  pixels: number,
  strides: number[],
): number[] {
  const [first = 0, last = 0] = scale.domain().map((end) => Math.log(end) / Math.log(base));
  const [from = 0, to = 0] = scale.range();
  const stride =
    strides.find((each) => (Math.abs(to - from) / (last - first)) * each >= pixels) ??
    Math.ceil(last - first);
  const start = Math.ceil(first / stride - 1e-9) * stride;
  return Array.from(
    { length: Math.floor((last - start) / stride + 1e-9) + 1 },
    (_, index) => base ** (start + index * stride),
  );
}

function axes({ axis, x, y, left, right, bottom }: Plot): SVGTemplateResult {
  const places = axis === "size" ? ticks(x, 2, 50, [2, 5, 10, 20]) : ticks(x, 2, 26, [1, 2, 3, 4, 5]);
  return svg`${ticks(y, 10, 22, [1, 2, 3, 6]).map(
    (seconds) =>
      svg`<path class="gridline" d="M${left} ${y(seconds)}H${right}" /><text class="small" x=${left - 6} y=${y(seconds) + 4} text-anchor="end">${format.seconds(seconds)}</text>`,
  )}
    <path class="baseline" d="M${left} ${bottom}H${right}${places.map((at) => `M${x(at)} ${bottom}v4`).join("")}" />
    ${places.map((at) => svg`<text class="small" x=${x(at)} y=${bottom + 17} text-anchor="middle">${axis === "size" ? format.bytes(at) : at}</text>`)}
    <text class="small" x=${right + 24} y=${bottom + 17}>${axis === "size" ? "per rank" : "ranks"}</text>`;
}

/** Names at the line ends, pushed apart where the lines end close together. */
function endLabels({ chart, size, y, right, top, bottom }: Plot): SVGTemplateResult[] {
  const labels = chart.series
    .map(({ points, current }, index) => {
      const lines = nameLines(chart, index, size);
      const time = current !== null && size.height > 190 ? format.seconds(current) : "";
      return {
        index,
        lines,
        time,
        at: y(points.findLast(drawable)?.[1] ?? 1) - 6,
        height: (lines.length + (time ? 1 : 0)) * LINE + 3,
      };
    })
    .sort((one, other) => one.at - other.at || other.index - one.index);
  let edge = top - 6;
  for (const label of labels) {
    label.at = Math.max(label.at, edge);
    edge = label.at + label.height;
  }
  edge = bottom + 4;
  for (const label of labels.toReversed()) {
    label.at = Math.min(label.at, edge - label.height);
    edge = label.at;
  }
  return labels.map(
    ({ index, lines, time, at }) => svg`
    ${lines.map((text, row) => svg`<text class="series-name series-${index}" x=${right + 7} y=${at + 10 + row * LINE}>${text}</text>`)}
    <text class="small" x=${right + 7} y=${at + 10 + lines.length * LINE}>${time}</text>`,
  );
}

export function crossoverText(
  chart: Chart,
  axis: Axis,
  { at, faster, slower }: Chart["crossovers"][number],
): string {
  return `${seriesName(chart, faster)} passes ${seriesName(chart, slower)} at ${placeText(axis, at)}`;
}

/** Every crossover gets a ring; the last with each rival gets a number and a line of text too. */
function crossovers({ chart, axis, x, y, left, right, top, bottom }: Plot): SVGTemplateResult {
  const rivalOf = ({ faster, slower }: Chart["crossovers"][number]): number => faster + slower;
  const named = chart.crossovers
    .filter((one) => one === chart.crossovers.findLast((other) => rivalOf(other) === rivalOf(one)))
    .sort((one, other) => one.at - other.at)
    .slice(0, Math.floor((bottom - top) / 40));
  const rings = chart.crossovers.map(
    (
      crossover,
    ) => svg`<circle class="crossover" cx=${x(crossover.at)} cy=${y(crossover.seconds)} r=${named.includes(crossover) ? 4.5 : 2.5}>
    <title>${crossoverText(chart, axis, crossover)}</title></circle>`,
  );
  const labels = named.map((crossover, row) => {
    const full = crossoverText(chart, axis, crossover);
    const rival = seriesName(chart, rivalOf(crossover));
    const text =
      [
        full,
        `${crossover.faster === 0 ? "passes" : "loses to"} ${rival} at ${placeText(axis, crossover.at)}`,
      ].find(({ length }) => length * 5.2 < right - left - 8) ?? placeText(axis, crossover.at);
    const baseline = top + 10 + row * 15;
    const start = Math.max(left + 4, x(crossover.at) - text.length * 5);
    return {
      leader: `M${x(crossover.at)} ${y(crossover.seconds) - 5}V${Math.min(baseline + 4, y(crossover.seconds) - 5)}`,
      text: svg`<text class="note" x=${start} y=${baseline}>${text}</text>`,
    };
  });
  return svg`<path class="leader" d=${labels.map(({ leader }) => leader).join("")} />${labels.map(({ text }) => text)}${rings}`;
}

export function chartPicture(plot: Plot): SVGTemplateResult {
  const { chart, x, y, right, top, bottom } = plot;
  const curve = line<Point>(
    ([at]) => x(at),
    ([, seconds]) => y(seconds),
  ).digits(1);
  const under = area<Point>(
    ([at]) => x(at),
    bottom,
    ([, seconds]) => y(seconds),
  ).digits(1);
  const bound = chart.lowerBound.filter(drawable);
  const current = chart.series[0]?.current;
  const hasRoomBelow = y(bound.findLast(([at]) => x(at) < right - 115)?.[1] ?? 0) < bottom - 16;
  return svg`<path class="bound" d=${under(bound) ?? ""} />${axes(plot)}
    ${chart.current > 0 ? svg`<path class="marker" d="M${x(chart.current)} ${top}V${bottom}" />` : nothing}
    ${hasRoomBelow ? svg`<text class="small on-bound" x=${right - 5} y=${bottom - 6} text-anchor="end">below the lower bound</text>` : nothing}
    ${chart.series.map(({ points }, index) => svg`<path class="curve series-${index}" d=${curve(points.filter(drawable)) ?? ""} />`).reverse()}
    ${crossovers(plot)}${endLabels(plot)}
    ${current && chart.current > 0 ? svg`<circle class="handle" cx=${x(chart.current)} cy=${y(current)} r="6.5" />` : nothing}`;
}
