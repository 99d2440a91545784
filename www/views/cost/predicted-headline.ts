// The headline of a GPU machine: what a healthy one measures, and what that rests on.

import { joined, msg } from "../../core/msg.js";
import type { Prediction } from "../../core/types.js";
import * as format from "../../format/index.js";
import { isDetailed } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import type { Times } from "../times.js";
import { caution, range } from "./predicted.js";

const rate = (value: number): string => `${format.decimalBytes(value, 3)}/s`;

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
