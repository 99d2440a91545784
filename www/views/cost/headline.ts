// The time that leads, the other model's beside it, and the textbook formula.

import { conventions } from "../../conventions.js";
import { msg } from "../../core/msg.js";
import type { Cost, Simulation, TimeModel } from "../../core/types.js";
import * as format from "../../format/index.js";
import { isDetailed } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { asksSynthesis } from "../../workers/prepare.js";
import type { ViewContext } from "../context.js";
import { split } from "../split.js";
import { boundRatio, offer } from "../synthesis/offer.js";
import type { Times } from "../times.js";
import { besidePrediction } from "./predicted.js";

export function headline(
  context: ViewContext,
  timing: TimeModel,
  { times, bounds, simulationReport }: Times,
): TemplateResult {
  const [{ cost, prediction }, hasDetail] = [context.model, isDetailed(context.settings)];
  const [other, simulation] = [format.otherModel(timing), simulationReport?.result?.simulation];
  const [seconds, bound] = [times[timing], bounds[timing]];
  const said = (time: number | undefined): string =>
    time === undefined ? (simulationReport?.error ? "–" : "…") : format.seconds(time);
  const ratio =
    seconds && bound
      ? html`<br />${timing === "network" ? boundRatio(context, seconds / bound, Boolean(context.hasOverlays)) : msg`${format.significant(seconds / bound, 3)} × the textbook bound`}`
      : nothing;
  const beside = html`${other === "network" ? (hasDetail ? msg`◇ Network` : msg`Network`) : msg`Textbook`}<br /><b>${said(times[other])}</b>`;
  const lead = (): void => context.change({ timing: other === cost.timing ? null : other });
  // At rest, the other model is only mentioned where it disagrees.
  // The textbook knows nothing of GPUs, so beside their simulation it waits for the details.
  // Nor does it know the links that a synthesized schedule is made for.
  const isOfNetwork = Boolean(prediction) || asksSynthesis(context.model.scenario);
  const difference = hasDetail || !isOfNetwork || timing === "textbook" ? simulation?.difference : undefined;
  const hasOther = hasDetail || Boolean(difference || context.settings.timing);
  const hasFormula = context.model.algorithm !== context.model.catalogue.synthesized;
  const canSwitch = context.shows("timing") && context.shows("rivals") && !simulationReport?.error;
  return html`<div class="formula" data-timing=${timing}>
    <p class="total"><strong>${said(seconds)}</strong> <span>${timing === "network" ? (simulation?.approximation ? msg`Network model, to about 1%` : msg`Network model`) : msg`Textbook model, topology ignored`}${ratio}</span>
      ${!hasOther ? nothing : canSwitch ? html`<button class="quiet simulated" title=${msg`Let this model lead`} @click=${lead}>${beside}</button>` : html`<span class="simulated">${beside}</span>`}${offer(context, "cost", simulation)}</p>
    ${timing === context.model.timing ? nothing : html`<p class="numbers">${msg`This is too large to simulate, so the textbook model leads.`}</p>`}
    ${difference ? html`<p class="numbers difference">${difference}</p>` : nothing}
    ${timing === "network" ? html`${simulation ? split(format.parts(simulation)) : nothing}${hasDetail && hasFormula ? html`<p class="numbers">${msg`Textbook:`} ${letters(cost)}</p>` : nothing}` : hasFormula ? formula(cost, simulation, hasDetail) : nothing}
    ${besidePrediction(prediction, simulation)}
  </div>`;
}

function letters(cost: Cost): TemplateResult {
  const where = cost.formula.symbols.map(
    ({ letter, value, meaning }, index) =>
      html`<span class="faint">${index === 0 ? [msg`, with`, " "] : ", "}<abbr title=${meaning}>${letter}</abbr>&nbsp;=&nbsp;${value}</span>`,
  );
  return html`${format.RELATIONS[cost.formula.accuracy]}${format.formula(cost).letters}${where}`;
}

function formula(cost: Cost, simulation: Simulation | undefined, hasDetail: boolean): TemplateResult {
  const { startup, transfer, combine, seconds, accuracy, shortcut } = cost.formula;
  const onLinks = simulation?.shortcut;
  const alsoOnLinks =
    shortcut && onLinks && format.seconds(onLinks) !== format.seconds(shortcut.seconds)
      ? msg`, or ${format.seconds(onLinks)} on the network`
      : "";
  const parts = format.parts({
    parts: { startup: startup.seconds, transfer: transfer.seconds, combining: combine.seconds },
  });
  const [isExact, isSame] = [accuracy === "exact", format.seconds(seconds) === format.seconds(cost.seconds)];
  const working = html`<p class="numbers">${format.formula(cost).numbers}${isExact && isSame ? "" : ` = ${format.seconds(seconds)}`}</p>
    ${shortcut ? html`<p class="numbers shortcut">${msg`Shortcut for large ${conventions.letters.ranks}: ${format.shortcut(shortcut)}${alsoOnLinks}`}</p>` : nothing}
    ${isExact && !isSame ? html`<p class="numbers">${msg`Cut into whole elements, it takes ${format.seconds(cost.seconds)}.`}</p>` : nothing}`;
  return html`<p class="letters">${letters(cost)}</p>
    ${hasDetail ? working : nothing}
    ${isExact && isSame ? split(parts) : nothing}`;
}
