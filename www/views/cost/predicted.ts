// What is said of a GPU machine's prediction, whichever time leads.

import { msg, type Words } from "../../core/msg.js";
import type { Prediction, Simulation } from "../../core/types.js";
import * as format from "../../format/index.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";

const unbroken = (seconds: number, digits: number): string =>
  format.seconds(seconds, digits).replace(" ", "\u00a0");

export function range({ low, high }: Prediction): Words {
  return msg`${unbroken(low, 2)} to ${unbroken(high, 2)}`;
}

/** The first way in which the machine is unlike those that were measured. The details have the rest. */
export function caution({ outsideData: [first] }: Prediction): TemplateResult | typeof nothing {
  return first ? html`<p class="numbers caution"><b>${msg`Outside the data.`}</b> ${first}</p>` : nothing;
}

/** What goes under a simulated time that leads: the cards that it leaves idle, and what NCCL would take. */
export function besidePrediction(
  prediction: Prediction | undefined,
  simulation: Simulation | undefined,
): TemplateResult {
  return html`${simulation?.idleCards ? html`<p class="numbers caution idle-cards">${simulation.idleCards}</p>` : nothing}
    ${prediction ? html`<p class="numbers difference">${msg`On a healthy machine, NCCL is predicted to take ${unbroken(prediction.seconds, 3)}, usually ${range(prediction)}.`}</p>${caution(prediction)}` : nothing}`;
}
