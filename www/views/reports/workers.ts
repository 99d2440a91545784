// Times on this machine's Workers: a run with emulated links and operators, and a sweep that is fitted.

import { guard } from "lit/directives/guard.js";
import { grouped, joined, msg, plural, type Words } from "../../core/msg.js";
import { cacheKey, type Prepared, RUN_KEYS, withoutKeys } from "../../core/prepared.js";
import * as format from "../../format/index.js";
import { algorithmResultsOf } from "../../model/model.js";
import { startUserTask } from "../../model/user-task.js";
import type { Formatter } from "../../text/templates.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { record } from "../../workers/dispatch.js";
import { type Measurement, measure } from "../../workers/measure.js";
import { type Outcome, toOutcome } from "../../workers/outcome.js";
import type { Context, Size, ViewContext } from "../context.js";
import { chartPicture, plotOf } from "../cost/chart.js";
import { type Field, field } from "../more.js";
import { waiting } from "../waiting.js";

const EMULATION: Field[] = [
  { key: "emulate", label: msg`Delay factor`, hint: msg`e.g. 100` },
  { key: "jitter", label: msg`Random delay`, hint: msg`e.g. 5 ms` },
  { key: "combine", label: msg`A combine takes`, hint: msg`e.g. 100 ms` },
  { key: "repeat", label: msg`Repeats`, hint: "1" },
  { key: "timeout", label: msg`Timeout`, hint: "2 s" },
];

const SHOWN_RANKS = 32;
const REMEMBERED = 8;
/** The bytes of the widest element. */
const WIDEST = 8;

async function time(asked: Context): Promise<void> {
  const context = await asked.current();
  if (!context?.model) return;
  const { model, show, transient } = context;
  const firsts = transient.timing?.scenario === model.scenario ? transient.timing.firsts : [];
  const work = async ({ signal }: { signal?: AbortSignal | undefined }): Promise<Outcome[]> => {
    const outcomes: Outcome[] = [];
    // Otherwise the first of two algorithms pays for warming the Workers up.
    if (model.compared) await record(withoutKeys(model.scenario, RUN_KEYS), { signal });
    for (const { scenario } of algorithmResultsOf(model))
      outcomes.push(toOutcome(await record(scenario, { signal })));
    firsts.push(outcomes[0]?.outputs.find((row) => row.length > 0)?.[0]?.toString() ?? msg`none`);
    return outcomes;
  };
  transient.timing?.cancel();
  show({
    timing: Object.assign(
      startUserTask(
        work,
        () => show({}),
        () => time(context),
      ),
      { scenario: model.scenario, firsts },
    ),
  });
}

async function sweep(asked: Context): Promise<void> {
  const context = await asked.current();
  if (!context?.model) return;
  const { model, show, transient } = context;
  transient.measuring?.cancel();
  const userTask = startUserTask(
    (options) => measure(model.scenario, options),
    () => show({}),
    () => sweep(context),
  );
  show({ measuring: Object.assign(userTask, { scenario: model.scenario }) });
}

export function workersView(context: ViewContext): TemplateResult {
  const { transient, model, sizeOf, isOutdated } = context;
  // A sweep sets its own sizes, and is not slowed as a timed run is.
  const swept = (scenario: Prepared): string => cacheKey(withoutKeys(scenario, ["bytes", ...RUN_KEYS]));
  const timing = !isOutdated && transient.timing?.scenario === model.scenario ? transient.timing : undefined;
  const measuring =
    !isOutdated && transient.measuring && swept(transient.measuring.scenario) === swept(model.scenario)
      ? transient.measuring
      : undefined;
  const [measurement, size] = [measuring?.result, sizeOf("measured")];
  return html`<div class="scrolls report" tabindex="0" role="group" aria-label=${msg`Workers`}>
    <p class="action"><button class="primary" @click=${() => sweep(context)}>${msg`Measure this browser`}</button><span class="faint">${msg`Times the algorithm over a range of sizes, and fits α and W.`}</span></p>
    ${waiting(measuring, msg`Measuring`)}
    ${measurement ? html`<p role="status">${format.measured(measurement)}</p><div class="chart measured" data-measure="measured">${guard([measurement, size], () => chart(measurement, size, context.formatter))}</div>` : nothing}
    <p class="action"><button class="primary" @click=${() => time(context)}>${msg`Time a run`}</button><span class="faint">${msg`Each message can be delayed by a multiple of its α + bytes/W.`}</span></p>
    <div class="fields emulation">${EMULATION.map((each) => field(context, each))}</div>
    ${waiting(timing, msg`Running`, Number.NaN)}${timing?.result ? times(context, timing.result, timing.firsts) : nothing}
  </div>`;
}

function chart({ measured, predicted }: Measurement, size: Size, formatter: Formatter): unknown {
  const curves = {
    series: [{ ...predicted, title: msg`Fitted formula` }],
    lowerBound: [],
    crossovers: [],
    beyond: [],
    current: 0,
  };
  const plot = size.width > 0 && plotOf(curves, "size", size, { measure: "time", measured, formatter });
  const label = msg`Measured times: ${measured.points.map(([bytes, seconds]) => `${format.bytes(bytes)} ${format.seconds(seconds, 3)}`).join(", ")}`;
  return plot
    ? html`<svg class="picture" role="img" aria-label=${label}>${chartPicture(plot)}<text class="small" x=${plot.left + 8} y="18">${msg`In this browser`}</text></svg>`
    : nothing;
}

function times({ model, settings }: ViewContext, outcomes: Outcome[], firsts: Words[]): TemplateResult {
  const elements = ({ shape }: Outcome): number => shape.reduce((all, axis) => all * axis, 1);
  const isSmall =
    !Number(settings.emulate) && outcomes.some((each) => elements(each) * WIDEST < model.cost.bytes);
  const row = (name: Words, text: (outcome: Outcome) => Words): TemplateResult =>
    html`<tr><th scope="row">${name}</th>${outcomes.map((each) => html`<td>${text(each)}</td>`)}</tr>`;
  return html`${isSmall ? html`<p class="small-run">${msg`This ran less data than the ${format.bytes(model.cost.bytes)} that the models time, so another algorithm may win. A delay factor gives messages the times of that size.`}</p>` : nothing}
  <table class="results">
    <caption>${msg`Measured on this machine, not on a network`}</caption>
    <thead><tr><td></td>${outcomes.map(({ algorithm, engine, threads }) => html`<th scope="col">${algorithm}, ${engine === "workers" ? plural(threads, "{0} Worker", "{0} Workers") : msg`one thread`}</th>`)}</tr></thead>
    <tbody>${row(msg`Elements on each rank`, (outcome) => grouped(elements(outcome)))}${row(msg`Median run`, ({ seconds }) => format.seconds(seconds, 3))}
      ${outcomes[0]?.outputs.slice(0, SHOWN_RANKS).map((_, rank) => row(msg`Rank ${rank}`, ({ rankSeconds }) => format.between(rankSeconds[rank])))}</tbody>
  </table>
  <p>${msg`The first element, run by run: ${joined(firsts.slice(-REMEMBERED), ", ")}`}</p>`;
}
