// Cost against size or ranks on log-log axes, as one SVG. Lines are the leading model, and hollow marks are simulations.

import { conventions } from "../../conventions.js";
import { isSameText, joined, msg, plural, type Words } from "../../core/msg.js";
import type { Axis, Chart, PredictedChart, Series, TimeModel } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { Measure } from "../../model/view-keys.js";
import type { Formatter } from "../../text/templates.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { pushApart } from "../push-apart.js";
import { type Point, pathOf } from "../wires.js";
import { logScale, type Scale, ticks } from "./scale.js";

/** What a chart shows besides the textbook curves. */
export interface Overlays {
  measure: Measure;
  /** Names are measured and broken into lines in this language. */
  formatter: Formatter;
  /** The model of the curves, and so of their lower bound. */
  timing?: TimeModel | undefined;
  /** The simulated points of each series. */
  marks?: Series[] | undefined;
  nccl?: Series | undefined;
  measured?: Series | undefined;
  /** Its range is a band, and its curve is added unless the chart is its own. */
  predicted?: PredictedChart | undefined;
  /** Whether something is slow, cut or late, which the prediction leaves out. */
  isImpaired?: boolean;
  /** Whether the headline is the prediction, which a simulated time at the line's end would seem to contradict. */
  isPredictionLeading?: boolean;
  /** The positions of the series that are drawn, where those are not all. Each keeps its colour. */
  drawn?: number[] | undefined;
}

export interface Plot extends Overlays {
  chart: Chart;
  axis: Axis;
  size: Size;
  x: Scale;
  y: Scale;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** The average advance of a letter of the chart's small text. */
const LETTER = 6.1;
const LINE = 13;

const drawable = ([at, value]: Point): boolean => at > 0 && value > 0;

export function pointsOf(series: Series | undefined, measure: Measure): Point[] {
  return series?.[measure === "time" ? "points" : measure].filter(drawable) ?? [];
}

export const VALUE_TEXTS: Record<Measure, (value: number) => string> = {
  time: (seconds) => format.seconds(seconds),
  busbw: (rate) => `${format.decimalBytes(rate, 3)}/s`,
  ratio: (ratio) => `${format.significant(ratio, ratio < 1000 ? 3 : 6)}×`,
};

const rivalOf = ({ faster, slower }: Chart["crossovers"][number]): number => faster + slower;

/** A chart at rest: the algorithm, one rival and their last crossover. Unless one is chosen, the rival is the fastest at the marker. */
export function simplified(chart: Chart, chosen?: number): { chart: Chart; drawn: number[] } {
  const times = chart.series.slice(1).map(({ current }) => current ?? Number.POSITIVE_INFINITY);
  const rival = chosen ?? times.indexOf(Math.min(...times)) + 1;
  const crossovers = chart.crossovers.filter((each) => rivalOf(each) === rival).slice(-1);
  return { chart: { ...chart, lowerBound: [], beyond: [], crossovers }, drawn: [0, rival] };
}

function drawnSeries({ series }: Chart, drawn: number[] | undefined): [index: number, series: Series][] {
  return [...series.entries()].filter(([index]) => drawn?.includes(index) ?? true);
}

/** The predicted curve, where it lies over others. */
function overlaid({ series }: Chart, { predicted, measure }: Overlays): Series | undefined {
  return measure === "ratio" || series === predicted?.chart.series ? undefined : predicted?.chart.series[0];
}

function bandOf({ predicted, measure }: Overlays): Point[] {
  return measure === "ratio" ? [] : (predicted?.[measure].filter(drawable) ?? []);
}

/** The frame and scales of a chart; none if nothing in it takes any time. */
export function plotOf(chart: Chart, axis: Axis, size: Size, overlays: Overlays): Plot | undefined {
  const { measure, marks = [], nccl, measured, formatter } = overlays;
  const drawn = drawnSeries(chart, overlays.drawn);
  const curves = drawn.map(([, series]) => series);
  const places = curves.flatMap((series) => pointsOf(series, measure)).map(([at]) => at);
  if (places.length === 0) return undefined;
  const values = [...curves, ...marks, nccl, measured]
    .flatMap((series) => pointsOf(series, measure))
    .concat(bandOf(overlays))
    .map(([, value]) => value);
  const longestName = Math.max(
    ...drawn.flatMap(([index]) => nameLines(chart, index, size, formatter).map(({ length }) => length)),
    10,
  );
  const left = measure === "busbw" ? 60 : 48;
  const [right, top, bottom] = [size.width - longestName * (LETTER + 0.5) - 8, 8, size.height - 22];
  const [below, above] = measure === "ratio" ? [1.08, 1.1] : [2.5, 1.5];
  const x = logScale([Math.min(...places), Math.max(...places)], [left, right]);
  const y = logScale([Math.min(...values) / below, Math.max(...values) * above], [bottom, top]);
  return { ...overlays, chart, axis, size, x, y, left, right, top, bottom };
}

/** A series' name; its options too where another has the same title. */
export function seriesName({ series }: Chart, index: number): Words {
  const { title = "", algorithm = "" } = series[index] ?? {};
  return series.filter((other) => isSameText(other.title, title)).length > 1 ? algorithm : title;
}

/** On a narrow chart a long name takes two lines. */
function nameLines(chart: Chart, index: number, { width, height }: Size, formatter: Formatter): string[] {
  const name = formatter(seriesName(chart, index));
  const [, first, second] = /^(.{5,}?[ :-])(.{5,})$/.exec(name) ?? [];
  return width < 520 && height > 110 && name.length > 13 && first && second ? [first.trim(), second] : [name];
}

export function placeText(axis: Axis, at: number): Words {
  return axis === "size" ? format.bytes(at, 3) : plural(at, "{0} rank", "{0} ranks");
}

export function sizeTicks(x: Scale): number[] {
  return conventions.units === "decimal" ? ticks(x, 10, 50, [1, 3, 6]) : ticks(x, 2, 50, [2, 5, 10, 20]);
}

export function diamonds(centres: Point[], size: number): string {
  return centres
    .map((point) => `${pathOf([point])}m0 ${-size}l${size} ${size}l${-size} ${size}l${-size} ${-size}z`)
    .join("");
}

function axes({ axis, measure, x, y, left, right, bottom }: Plot): SVGTemplateResult {
  const places = axis === "size" ? sizeTicks(x) : ticks(x, 2, 26, [1, 2, 3, 4, 5]);
  const levels =
    measure === "ratio" ? ticks(y, 2, 22, [0.25, 0.5, 1, 2, 3, 5]) : ticks(y, 10, 22, [1, 2, 3, 6]);
  return svg`${levels.map(
    (value) =>
      svg`<path class="gridline" d="M${left} ${y(value)}H${right}" /><text class="small" x=${left - 6} y=${y(value) + 4} text-anchor="end">${VALUE_TEXTS[measure](value)}</text>`,
  )}
    <path class="baseline" d="M${left} ${bottom}H${right}${places.map((at) => `M${x(at)} ${bottom}v4`).join("")}" />
    ${places.map((at) => svg`<text class="small" x=${x(at)} y=${bottom + 17} text-anchor="middle">${axis === "size" ? format.bytes(at) : at}</text>`)}
    <text class="small" x=${right + 24} y=${bottom + 17}>${axis === "size" ? msg`per rank` : msg`ranks`}</text>`;
}

/** Names at the line ends, pushed apart where the lines end close together. */
function endLabels(plot: Plot): SVGTemplateResult[] {
  const { chart, axis, drawn, measure, nccl, size, y, right, top, bottom, formatter } = plot;
  const predicted = overlaid(chart, plot);
  const others = [measure === "ratio" ? undefined : nccl, predicted].filter((series) => series !== undefined);
  const all = [...drawnSeries(chart, drawn), ...others.map((series) => [-1, series] as const)];
  const hasRoom = size.height > 4 * LINE * all.length + 40;
  const labels = all
    .filter(([, series]) => pointsOf(series, measure).length > 0)
    .map(([index, series]) => {
      const [points, lines] = [
        pointsOf(series, measure),
        series === nccl
          ? formatter(msg`NCCL’s estimate`).split(/ (.*)/, 2)
          : series === predicted
            ? formatter(plot.isImpaired ? msg`NCCL if healthy` : msg`NCCL predicted`).split(/ (.*)/, 2)
            : nameLines(chart, index, size, formatter),
      ];
      const [, current] = points.find(([at]) => at === chart.current) ?? [];
      // The headline has the predicted time.
      const isInHeadline = series === predicted || (index === 0 && plot.isPredictionLeading);
      const hasTime = current && !isInHeadline && size.height > 190 + 40 * others.length;
      const time = hasTime ? VALUE_TEXTS[measure](current) : "";
      // The time is that at the marker, not at the end of the line where it stands.
      const place = time && hasRoom ? formatter(msg`at ${placeText(axis, chart.current)}`) : "";
      return {
        place,
        index: series === nccl ? "nccl" : series === predicted ? "predicted" : index,
        lines,
        time,
        start: y(points.at(-1)?.[1] ?? 1) - 6,
        length: (lines.length + (time ? 1 : 0) + (place ? 1 : 0)) * LINE + 3,
      };
    })
    .sort((one, other) => one.start - other.start || Number(other.index) - Number(one.index) || 0);
  pushApart(labels, top - 6, bottom + 4);
  return labels.map(
    ({ index, lines, time, place, start }) => svg`
    ${lines.map((text, row) => svg`<text class="series-name series-${index}" x=${right + 7} y=${start + 10 + row * LINE}>${text}</text>`)}
    <text class="small" x=${right + 7} y=${start + 10 + lines.length * LINE}>${time}</text>
    <text class="small" x=${right + 7} y=${start + 10 + (lines.length + 1) * LINE}>${place}</text>`,
  );
}

export function crossoverText(
  chart: Chart,
  axis: Axis,
  { at, faster, slower }: Chart["crossovers"][number],
): Words {
  return msg`${seriesName(chart, faster)} overtakes ${seriesName(chart, slower)} at ${placeText(axis, at)}`;
}

/** The crossovers that lie outside the chart. */
export function beyondText(chart: Chart, axis: Axis): Words {
  return msg`Off the chart: ${joined(
    chart.beyond.map((each) => crossoverText(chart, axis, each)),
    "; ",
  )}.`;
}

/** Every crossover gets a ring; the last with each rival gets a number and a line of text too. */
function crossovers({ chart, axis, x, y, left, right, top, bottom, formatter }: Plot): SVGTemplateResult {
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
        msg`${crossover.faster === 0 ? msg`overtakes` : msg`loses to`} ${rival} at ${placeText(axis, crossover.at)}`,
        ...(named.length === 1 ? [msg`crossover at ${placeText(axis, crossover.at)}`] : []),
      ]
        .map(formatter)
        .find(({ length }) => length * 5.2 < right - left - 8) ?? formatter(placeText(axis, crossover.at));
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
  const { chart, measure, marks = [], x, y, right, top, bottom } = plot;
  const placed = (points: Point[]): Point[] => points.map(([at, value]) => [x(at), y(value)]);
  const curve = (points: Point[]): string => (points.length > 0 ? pathOf(placed(points)) : "");
  const isTime = measure === "time";
  const bound = isTime ? chart.lowerBound.filter(drawable) : [];
  const current = pointsOf(chart.series[0], measure).find(([at]) => at === chart.current);
  const hasRoomBelow =
    bound.length > 0 && y(bound.findLast(([at]) => x(at) < right - 130)?.[1] ?? 0) < bottom - 16;
  const [low, high] = x.domain;
  const [band, predicted] = [bandOf(plot).filter(([at]) => at >= low && at <= high), overlaid(chart, plot)];
  const rings = (series: Series, size: number): string =>
    diamonds(placed(pointsOf(series, measure).filter(([at]) => at >= low && at <= high)), size);
  return svg`${bound[0] ? svg`<path class="bound" d="${curve(bound)}V${bottom}H${x(bound[0][0])}z" />` : nothing}${axes(plot)}
    ${chart.current > 0 ? svg`<path class="marker" d="M${x(chart.current)} ${plot.drawn ? top + LINE + 2 : top}V${bottom}" />` : nothing}
    ${hasRoomBelow ? svg`<text class="small on-bound" x=${right - 5} y=${bottom - 6} text-anchor="end">${plot.timing === "network" ? msg`below the lower bound` : msg`below the textbook bound`}</text>` : nothing}
    ${band.length > 0 ? svg`<path class="band ${predicted ? "series-predicted" : "series-0"}" d="${curve(band)}z" />` : nothing}
    ${predicted ? svg`<path class="curve series-predicted" d=${curve(pointsOf(predicted, measure).filter(([at]) => at >= low && at <= high))} />` : nothing}
    ${plot.nccl ? svg`<path class="curve nccl" d=${curve(pointsOf(plot.nccl, measure))} />` : nothing}
    ${drawnSeries(chart, plot.drawn)
      .map(([index, series]) => {
        const points = pointsOf(series, measure);
        // One point makes no line.
        return points.length === 1
          ? svg`<path class="mark series-${index}" d=${diamonds(placed(points), 4.5)} />`
          : svg`<path class="curve series-${index}" d=${curve(points)} />`;
      })
      .reverse()}
    ${marks.map((series, index) => svg`<path class="mark series-${index}" d=${rings(series, index === 0 ? 4.5 : 2.8)} />`).reverse()}
    ${plot.measured && measure !== "ratio" ? svg`<path class="mark measured" d=${rings(plot.measured, 4.5)} /><text class="small" x=${plot.left + 8} y=${isTime && chart.crossovers.length > 0 ? bottom - 6 : top + 10}>${msg`◆ measured`}</text>` : nothing}
    ${isTime ? crossovers(plot) : nothing}${endLabels(plot)}
    ${current ? svg`<circle class="handle" cx=${x(current[0])} cy=${y(current[1])} r="6.5" />` : nothing}`;
}
