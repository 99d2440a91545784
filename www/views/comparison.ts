// Two algorithms side by side on one clock, and how far each is from the best possible.

import { msg, type Words } from "../core/msg.js";
import type { TimeModel } from "../core/types.js";
import * as format from "../format/index.js";
import { type AlgorithmResult, algorithmResultsOf, type Model, neverEnds } from "../model/model.js";
import { canSynthesize } from "../model/synthesis.js";
import { algorithmIn } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { asksSynthesis } from "../workers/prepare.js";
import type { ViewContext } from "./context.js";
import type { Run } from "./run.js";
import { captionOf } from "./stage/run-picture.js";
import { stage } from "./stage/view.js";
import { type Times, timesOf } from "./times.js";

export function comparison(context: ViewContext, runs: Run[]): TemplateResult {
  const side = (algorithmResult: AlgorithmResult, index: number): TemplateResult => {
    const [{ algorithm, stageError }, run] = [
      algorithmResult,
      runs.find((each) => each.algorithmResult === algorithmResult),
    ];
    if (!run) return html`<p class="notice">${algorithm.title}: ${stageError?.words}</p>`;
    const { phase, text } = captionOf(run, context.settings);
    const isFinished =
      run.racing && run.outcome && run.position.step > run.recordedRun.recording.frames.length;
    const caption = html`<span class=${isFinished ? "finished" : "faint"}>${phase}: ${text}</span>`;
    return html`<div class="side"><p><strong>${algorithm.title}.</strong> ${context.shows("caption") ? caption : nothing}</p>${stage(context, run, `stage-${index}`)}</div>`;
  };
  return html`<div class="sides">${algorithmResultsOf(context.model).map(side)}</div>${figures(context)}`;
}

export function figures(context: ViewContext): TemplateResult {
  const rows = algorithmResultsOf(context.model).map((algorithmResult) => ({
    algorithmResult,
    ...timesOf(context, algorithmResult),
  }));
  const { timing } = context.model;
  const against = (text: Words, value: number, least: number): TemplateResult =>
    html`${text}${least > 0 ? html` <span class="faint">(${format.significant(value / least, 3)}×)</span>` : nothing}`;
  const row = ({
    algorithmResult,
    times,
    bounds,
    simulationReport,
  }: (typeof rows)[number]): TemplateResult => {
    const { steps, volume, least, formula } = algorithmResult.cost;
    // The least start-ups and bytes are those of one port, as the textbook's bound is.
    const [bound, isBounded] = [
      bounds[timing] ?? 0,
      timing === "textbook"
        ? Boolean(bounds.textbook)
        : Boolean(simulationReport?.result?.simulation.textbookBound),
    ];
    const [leading, other] = [times[timing], times[format.otherModel(timing)]];
    return html`<tr>
      <th scope="row">${algorithmResult.algorithm.title}</th>
      <td><strong>${leading === undefined ? "–" : against(format.seconds(leading), leading, bound)}</strong></td>
      <td class="faint">${other === undefined ? "–" : format.seconds(other)}</td>
      <td>${steps}</td>
      <td>${volume?.messages.toLocaleString("en") ?? "–"}</td>
      <td>${volume ? format.bytes(volume.bytes) : "–"}</td>
      <td>${against(`${format.RELATIONS[formula.accuracy]}${formula.startup.factor}`, formula.startup.factor, isBounded ? least.startups : 0)}</td>
      <td>${volume ? against(format.bytes(volume.busiest), volume.busiest, isBounded ? least.bytes : 0) : "–"}</td>
    </tr>`;
  };
  const columns = [
    format.TIME_NAMES[timing],
    format.TIME_NAMES[format.otherModel(timing)],
    msg`Steps`,
    msg`Messages`,
    msg`Total bytes`,
    msg`Sequential start-ups`,
    msg`Busiest port`,
  ];
  return html`<div class="scrolls figures" tabindex="0" role="group" aria-label=${msg`Comparison`}><table class="results">
    <thead><tr>${rows.some(({ bounds }) => bounds[timing]) ? html`<th scope="col">${timing === "network" ? msg`(× the lower bound)` : msg`(× the textbook bound)`}</th>` : html`<td></td>`}${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((each) => (neverEnds(each.algorithmResult) ? html`<tr><th scope="row">${each.algorithmResult.algorithm.title}</th><td colspan="7">${msg`never ends`}</td></tr>` : row(each)))}</tbody>
  </table>${isFair(context.model) ? remarks(rows, timing) : html`<p class="numbers"><b>${msg`These solve different problems.`}</b> ${msg`One gives each group the other group’s result, so their times do not rank them.`}</p>`}</div>`;
}

/** Whether the two compute the same result. The core lists only the built-in algorithms that do. */
function isFair(model: Model): boolean {
  const { compared, catalogue, curves } = model;
  const rival = compared && algorithmIn(catalogue, compared.algorithm.name);
  if (rival === catalogue.synthesized) return canSynthesize(model);
  return !rival || curves.comparable.includes(rival.name);
}

/** Where the other model tells another story: who would win in it, and why a time differs. */
function remarks(rows: (Times & { algorithmResult: AlgorithmResult })[], timing: TimeModel): unknown {
  // The textbook knows nothing of the links that a synthesized schedule is made for.
  if (timing === "network" && rows.some(({ algorithmResult }) => asksSynthesis(algorithmResult.scenario)))
    return nothing;
  const winnerIn = (model: TimeModel): AlgorithmResult | undefined => {
    const [one, other] = rows.map(({ times }) => times[model]);
    if (one === undefined || other === undefined || format.seconds(one) === format.seconds(other))
      return undefined;
    return rows[one < other ? 0 : 1]?.algorithmResult;
  };
  const winner = rows.some(({ algorithmResult }) => neverEnds(algorithmResult))
    ? undefined
    : winnerIn(format.otherModel(timing));
  const winsIn = (model: TimeModel, { algorithm }: AlgorithmResult): Words =>
    model === "network"
      ? msg`On the network, ${algorithm.title} finishes first.`
      : msg`In the textbook model, ${algorithm.title} finishes first.`;
  const leader = winnerIn(timing);
  const upset =
    winner && winner !== leader
      ? html`<p class="numbers"><b>${leader ? winsIn(timing, leader) : nothing}</b> ${winsIn(format.otherModel(timing), winner)}</p>`
      : nothing;
  return [
    upset,
    ...rows.map(({ algorithmResult, simulationReport }) => {
      const why = simulationReport?.result?.simulation.difference;
      return why
        ? html`<p class="numbers difference"><b>${algorithmResult.algorithm.title}.</b> ${why}</p>`
        : nothing;
    }),
  ];
}
