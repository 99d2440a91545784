// The headline of a GPU machine: what a healthy one measures, and what that rests on.

import { joined, msg, type Words } from "../../core/msg.js";
import type { Prediction, Simulation } from "../../core/types.js";
import * as format from "../../format/index.js";
import { isDetailed } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import type { Times } from "../times.js";

const rate = (value: number): string => `${format.decimalBytes(value, 3)}/s`;
const unbroken = (seconds: number, digits: number): string =>
  format.seconds(seconds, digits).replace(" ", "\u00a0");

function range({ low, high }: Prediction): Words {
  return msg`${unbroken(low, 2)} to ${unbroken(high, 2)}`;
}

/** The first way in which the machine is unlike those that were measured. The details have the rest. */
function caution({ outsideData: [first] }: Prediction): TemplateResult | typeof nothing {
  return first ? html`<p class="numbers caution"><b>${msg`Outside the data.`}</b> ${first}</p>` : nothing;
}

/** The prediction first, and the simulated time beside it. */
export function predictedHeadline(
  context: ViewContext,
  prediction: Prediction,
  { times, simulationReport }: Times,
): TemplateResult {
  const { seconds, busbw, choice, assumptions, outsideData } = prediction;
  const simulated = html`${msg`Simulated`}<br /><b>${times.network === undefined ? "…" : format.seconds(times.network)}</b>`;
  const beside = context.shows("timing")
    ? html`<button class="quiet simulated" title=${msg`Let this model lead`} @click=${() => context.change({ timing: "network" })}>${simulated}</button>`
    : html`<span class="simulated">${simulated}</span>`;
  const basis = [
    ...assumptions.slice(1, assumptions.length - outsideData.length),
    ...outsideData.slice(1),
    simulationReport?.result?.simulation.achievedRates ?? "",
  ];
  return html`<div class="formula" data-timing="predicted">
    <p class="total"><strong>${format.seconds(seconds, 3)}</strong> <span>${msg`Predicted, if healthy`}<br />${msg`Range: ${range(prediction)}`}</span>
      ${simulationReport?.error ? nothing : beside}</p>
    <p class="outcome">${msg`busbw ${rate(busbw)}`} · ${msg`likely choice: ${choice}`}</p>
    <p class="numbers machine">${assumptions[0]}</p>
    ${caution(prediction)}
    ${isDetailed(context.settings) ? html`<p class="numbers difference">${joined(basis, " ")}</p>` : nothing}
  </div>`;
}

/** What goes under a simulated time that leads: the cards that it leaves idle, and what NCCL would take. */
export function besidePrediction(
  prediction: Prediction | undefined,
  simulation: Simulation | undefined,
): TemplateResult {
  return html`${simulation?.idleCards ? html`<p class="numbers caution idle-cards">${simulation.idleCards}</p>` : nothing}
    ${prediction ? html`<p class="numbers difference">${msg`On a healthy machine, NCCL is predicted to take ${unbroken(prediction.seconds, 3)}, usually ${range(prediction)}.`}</p>${caution(prediction)}` : nothing}`;
}
