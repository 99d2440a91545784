// The cost chart as the page shows it, for a slide or a spreadsheet.

import { conventions } from "../conventions.js";
import { AllreduceError, toError } from "../core/errors.js";
import { msg, plural } from "../core/msg.js";
import type { Axis, Chart, Series, TimeModel } from "../core/types.js";
import * as format from "../format/index.js";
import { chartOf, chartsSynthesis, chartTask, type Model } from "../model/model.js";
import { leadingPrediction } from "../model/prediction.js";
import type { Settings } from "../model/settings.js";
import { bestRivalTask, rivalsOf } from "../model/synthesis.js";
import { axisOf, type Measure, measureOf } from "../model/view-keys.js";
import { healthy } from "../model/written.js";
import { svg } from "../text/templates.js";
import { beyondText, chartPicture, type Overlays, plotOf, pointsOf } from "../views/cost/chart.js";
import { type CallOptions, runTask } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";

import { csvOf } from "./csv-rows.js";
import { type Appearance, slide } from "./svg.js";

export interface Charted extends Omit<Overlays, "formatter"> {
  chart: Chart;
  axis: Axis;
  /** None where the prediction is the only curve. */
  timing: TimeModel | undefined;
}

/** As on the page, the textbook model leads where the scenario is too large to simulate. */
async function leading({ scenario, timing }: Model, options: CallOptions): Promise<TimeModel> {
  try {
    if (timing === "network") await runTask({ verb: "simulate", scenario }, options);
    return timing;
  } catch (thrown) {
    if (toError(thrown).code !== "limit") throw thrown;
    return "textbook";
  }
}

async function simulated(model: Model, settings: Settings, axis: Axis, options: CallOptions): Promise<Chart> {
  const task = bestRivalTask(model, settings);
  const rivals = rivalsOf(model, task && (await inTools(task, options.signal)));
  return chartsSynthesis(model)
    ? inTools(chartTask("synthesisChart", model, axis, rivals), options.signal, options.onProgress)
    : runTask(chartTask("chart", model, axis), options);
}

/** Only a picture `isMarked` with simulated points beside the textbook's curves. */
export async function charted(
  model: Model,
  settings: Settings,
  isMarked: boolean,
  options: CallOptions = {},
): Promise<Charted> {
  const [axis, timing] = [axisOf(settings), await leading(model, options)];
  const isSimulated = timing === "network";
  const [predicted, measure] = [model.prediction?.charts[axis], measureOf(settings)];
  if (predicted && !isSimulated && measure !== "ratio" && leadingPrediction(model, settings))
    return { axis, timing: undefined, measure, chart: predicted.chart, predicted };
  return {
    predicted,
    isImpaired: Boolean(healthy(model.scenario)),
    axis,
    timing,
    measure,
    chart: isSimulated ? await simulated(model, settings, axis, options) : chartOf(model, axis),
    marks: isMarked && !isSimulated ? await runTask(chartTask("marks", model, axis), options) : undefined,
    nccl: settings.nccl
      ? (
          await inTools(
            { verb: "ncclEstimate", scenario: model.scenario, gpus: settings.nccl },
            options.signal,
          )
        )[axis === "size" ? "bySize" : "byRanks"]
      : undefined,
    measured: axis === "size" ? model.measured : undefined,
  };
}

export function chartSvg({ cost }: Model, shown: Charted, appearance: Appearance): string {
  const [{ chart, axis, timing, measure, marks }, { ranks, bytes, hardware, topology }] = [shown, cost];
  const measured = { time: msg`Time`, busbw: msg`Bus bandwidth`, ratio: msg`Ratio to the best` }[measure];
  const title =
    axis === "size"
      ? msg`${measured} by size, on ${plural(ranks, "{0} rank", "{0} ranks")}`
      : msg`${measured} by ranks, for ${format.bytes(bytes)} each`;
  const { terms, link } = conventions.letters;
  const constants = msg`${terms[0] ?? ""} = ${format.seconds(hardware.alpha)}, ${link} = ${format.link(hardware.bandwidth)}, combining ${format.seconds(hardware.gamma)}/B`;
  const remarks = [
    ...(timing === "network" ? [msg`Network model, on ${topology}: ${constants}.`] : []),
    ...(timing === "textbook" ? [msg`Textbook model, topology ignored: ${constants}.`] : []),
    ...(shown.predicted && measure !== "ratio"
      ? [msg`The band is the range that NCCL is predicted to measure on a healthy machine.`]
      : []),
    ...(marks ? [msg`◇ Network model, on ${topology}.`] : []),
    ...(measure === "time" && chart.beyond.length > 0 ? [beyondText(chart, axis)] : []),
  ];
  return slide(title, remarks, appearance, ({ width, height }) => {
    const zoom = 1.4;
    const plot = plotOf(
      chart,
      axis,
      { width: width / zoom, height: height / zoom },
      { ...shown, formatter: appearance.formatter },
    );
    if (plot) return svg`<g transform="scale(${zoom})">${chartPicture(plot)}</g>`;
    throw new AllreduceError(
      "conflict",
      msg`Nothing in this scenario takes any time, so there is no curve to export.`,
    );
  });
}

const UNITS: Record<Measure, string> = { time: "s", busbw: "busbw in B/s", ratio: "× the best" };

/** A row for each size or number of ranks, and a column for each curve. */
export function chartCsv({ chart, axis, measure, nccl, measured, predicted }: Charted): string {
  const column = (name: string, series: Series | undefined): [string, [number, number][]][] =>
    series ? [[name, measure === "time" ? series.points : pointsOf(series, measure)]] : [];
  const columns = [
    ...chart.series.flatMap((series) => column(series.algorithm, series)),
    ...(measure === "time" && chart.lowerBound.length > 0
      ? [["lower bound", chart.lowerBound] as const]
      : []),
    ...(measure === "ratio" || chart === predicted?.chart
      ? []
      : column("predicted", predicted?.chart.series[0])),
    ...(measure === "ratio" ? [] : [...column("NCCL's estimate", nccl), ...column("measured", measured)]),
  ];
  const values = columns.map(([, points]) => new Map(points));
  const places = [...new Set(values.flatMap((each) => [...each.keys()]))].sort((one, other) => one - other);
  return csvOf([
    [axis === "size" ? "bytes" : "ranks", ...columns.map(([name]) => `${name} (${UNITS[measure]})`)],
    ...places.map((at) => [at, ...values.map((each) => each.get(at) ?? "")]),
  ]);
}
