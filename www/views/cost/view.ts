import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { AllreduceError } from "../../core/errors.js";
import { joined, msg } from "../../core/msg.js";
import { withoutKeys } from "../../core/prepared.js";
import type { Axis, Chart, Series, TimeModel } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { AsyncTask } from "../../model/async-tasks.js";
import { chartOf, chartsSynthesis, chartTask, neverEnds, orUndefined } from "../../model/model.js";
import { leadingPrediction } from "../../model/prediction.js";
import { axisOf, isDetailed, measureOf } from "../../model/view-keys.js";
import { healthy } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { textOf } from "../controls.js";
import { toBytes, toRanks } from "../picks.js";
import { timesOf } from "../times.js";
import { waiting } from "../waiting.js";
import {
  beyondText,
  chartPicture,
  crossoverText,
  type Plot,
  placeText,
  plotOf,
  seriesName,
  simplified,
} from "./chart.js";
import { headline } from "./headline.js";
import { chartedRivals } from "./rivals.js";

const MOST_DRAGGED_RANKS = 32;
/** The points are some two dozen simulations, which on more ranks than this take longer than a frame. */
const MOST_LIGHT_RANKS = 16;
/** Fewer points than this hardly make a curve. */
const FEW_POINTS = 4;

interface Plotted {
  chart: Chart | undefined;
  marks?: Series[] | undefined;
  /** The simulation that they wait for. */
  asyncTask: AsyncTask<unknown> | undefined;
}

/** The curves of the model that leads. Beside the textbook's stand a few simulated points. */
function plotted(context: ViewContext, timing: TimeModel, axis: Axis, isSimulated: boolean): Plotted {
  const { model, settings, asyncTask } = context;
  const task = chartTask(timing === "network" ? "chart" : "marks", model, axis);
  // Only the keys count, since an attached schedule changes with the size.
  const without = (key: string): unknown => [{ ...task, scenario: withoutKeys(task.scenario, [key]).fields }];
  const isSynthesis = chartsSynthesis(model);
  const isHeavy = isSynthesis || model.cost.ranks > MOST_LIGHT_RANKS;
  if (timing === "textbook") {
    if (!isDetailed(settings)) return { chart: chartOf(model, axis), asyncTask: undefined };
    // The points do not depend on where the marker is, so dragging it keeps them.
    const key = without(axis === "size" && !isSynthesis ? "bytes" : "");
    const marks = asyncTask({ ...task, verb: "marks" }, { key, isDeferred: !isSimulated, isHeavy });
    return { chart: chartOf(model, axis), marks: marks?.result, asyncTask: marks };
  }
  const curves = asyncTask(
    { ...task, rivals: chartedRivals(context), verb: isSynthesis ? "synthesisChart" : "chart" },
    { groupKey: without(axis === "size" ? "bytes" : "ranks"), isHeavy },
  );
  const { current } = chartOf(model, axis);
  const earlier = curves?.earlier && !curves.error ? { ...curves.earlier, current } : undefined;
  return { chart: curves?.result ?? earlier, asyncTask: earlier && !curves?.result ? undefined : curves };
}

export function costView(context: ViewContext): TemplateResult {
  const { model, settings } = context;
  const [axis, measure, size] = [axisOf(settings), measureOf(settings), context.sizeOf("chart")];
  if (neverEnds(model))
    return html`<p class="notice">${msg`This schedule never ends, so it has no cost.`}</p>`;
  const hasDetail = isDetailed(settings);
  const times = timesOf(context, model);
  const { simulationReport } = times;
  const timing = simulationReport?.error?.code === "limit" ? "textbook" : model.timing;
  const [leading, predicted] = [leadingPrediction(model, settings), model.prediction?.charts[axis]];
  // At rest a prediction that leads is the only curve, and so it is where there can be no simulated ones.
  const isAlone = leading && measure !== "ratio" && (timing === "textbook" || !(hasDetail || model.compared));
  const { chart, marks, asyncTask }: Plotted = isAlone
    ? { chart: predicted?.chart, asyncTask: undefined }
    : plotted(context, timing, axis, Boolean(simulationReport?.result));
  const asked = settings.nccl
    ? context.asyncTask(
        { verb: "ncclEstimate", scenario: model.scenario, gpus: settings.nccl },
        { groupKey: settings.nccl, isHeavy: false },
      )
    : undefined;
  const estimate = asked?.error ?? asked?.result ?? asked?.earlier;
  const nccl = estimate && orUndefined(estimate)?.[axis === "size" ? "bySize" : "byRanks"];
  const points = chart?.series[0]?.points.length ?? 0;
  const isSparse = timing === "network" && !isAlone && axis === "size" && points > 0 && points < FEW_POINTS;
  const draw = (): unknown => {
    if (size.width === 0 || !chart) return nothing;
    const shown = hasDetail ? { chart, drawn: undefined } : simplified(chart, model.compared ? 1 : undefined);
    const plot = plotOf(shown.chart, axis, size, {
      drawn: shown.drawn,
      timing,
      measure,
      formatter: context.formatter,
      marks,
      nccl,
      predicted,
      isImpaired: Boolean(healthy(model.scenario)),
      isPredictionLeading: Boolean(leading),
      measured: axis === "size" ? model.measured : undefined,
    });
    if (!plot)
      return html`<p class="notice">${msg`Nothing here takes any time, so there is no curve to draw.`}</p>`;
    const values = chart.series.map(({ current }, index) =>
      joined(
        [seriesName(chart, index), current === null ? msg`does not apply` : format.seconds(current)],
        " ",
      ),
    );
    const label = [
      msg`Time against ${axis === "size" ? msg`size` : msg`ranks`}. At ${placeText(axis, chart.current)}: ${joined(values, ", ")}`,
      ...chart.crossovers.slice(-6).map((each) => crossoverText(chart, axis, each)),
    ];
    return html`<svg class="picture" role="img" aria-label=${joined(label, ". ")}>${chartPicture(plot)}</svg>${slider(context, plot)}`;
  };
  return html`<div class="chart" data-measure="chart">${guard([chart, predicted, size, settings.hide, hasDetail, measure, marks, nccl], draw)}</div>
    ${estimate ? html`<p class="numbers" role="status">${estimate instanceof AllreduceError ? joined(["NCCL", estimate.reason], ": ") : msg`NCCL’s own estimate, not a prediction: ${estimate.choice}, ${format.seconds(estimate.seconds)}, assuming ${estimate.assumptions}.`}</p>` : nothing}
    ${chart && hasDetail && measure === "time" && chart.beyond.length > 0 ? html`<p class="numbers beyond">${beyondText(chart, axis)}</p>` : nothing}
    ${isSparse ? html`<p class="numbers sparse">${msg`Each point takes long to simulate here, so the chart has few. Fewer ranks give more.`}</p>` : nothing}
    ${waiting(asyncTask, chartsSynthesis(model) && timing === "network" ? msg`Finding a schedule for each point` : msg`Simulating points`)}
    ${context.shows("formula") ? guard([model, leading, leading && context.views(), settings.hide, settings.overlay, settings.tab, context.offerIn, context.hasOverlays, hasDetail, simulationReport?.result, simulationReport?.error], () => (leading ? context.views()?.predictedHeadline(context, leading, times) : headline(context, timing, times))) : nothing}`;
}

/** Sizes go 1, 1.25, 1.5, 1.75, 2, 2.5, …, so that dragging lands on round ones. */
const sizeAt = (notch: number): number => Math.round(2 ** Math.floor(notch / 4) * (1 + (notch % 4) / 4));
const notchOf = (bytes: number): number =>
  4 * Math.floor(Math.log2(bytes)) + Math.round((bytes / 2 ** Math.floor(Math.log2(bytes)) - 1) * 4);

/** An unseen native slider over the plot, which gives dragging, keys and a screen reader's control at once. */
function slider(context: ViewContext, { chart, axis, x, left }: Plot): TemplateResult | typeof nothing {
  const { shows, change, choose } = context;
  if (!shows(axis === "size" ? "bytes" : "ranks") || !shows("marker")) return nothing;
  const [least, most] = x.domain;
  const end = axis === "size" ? most : Math.max(MOST_DRAGGED_RANKS, chart.current);
  // Ranks use a log scale too, in notches fine enough to reach each number.
  const toNotch = axis === "size" ? notchOf : (ranks: number): number => Math.round(Math.log2(ranks) * 32);
  const here = Math.max(chart.current, least);
  const onInput = (event: Event): void => {
    const notch = Number(textOf(event));

    const nudge = notch - toNotch(here);
    const ranks = Math.abs(nudge) === 1 ? here + nudge : Math.round(2 ** (notch / 32));
    if (axis === "size") change(toBytes(context, sizeAt(notch)));
    else if (ranks !== here) choose(["ranks"], (from) => toRanks(from, ranks));
  };
  const place = (element?: Element): void => {
    if (element instanceof HTMLElement)
      Object.assign(element.style, { left: `${left}px`, width: `${x(end) - left}px` });
  };
  return html`<input ${ref(place)} class="drag" type="range" aria-label=${axis === "size" ? msg`Size on the chart` : msg`Ranks on the chart`} aria-valuetext=${placeText(axis, chart.current)}
    min=${toNotch(least)} max=${toNotch(end)} .value=${live(String(toNotch(here)))} @input=${onInput} />`;
}
