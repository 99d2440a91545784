// What stands around the pictures: the headline, what would help, the memory and what is left out.

import { ref } from "lit/directives/ref.js";
import { joined, msg, type Words } from "../core/msg.js";
import type { GpuMemory, TrainingStep, TrainingWhatIf } from "../core/types.js";
import * as format from "../format/index.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { fittedIn } from "../views/training/fitted.js";
import { exposedShare, overlapRemark, time } from "../views/training/words.js";
import type { TrainingContext } from "./context.js";
import { apply } from "./picks.js";
import type { Timed } from "./state.js";

/** In GB, so that 16 bytes for each of 7 billion parameters make 112. */
const size = (bytes: number): string => format.decimalBytes(bytes, 3);

export function headline({ step, settings }: Timed): TemplateResult {
  const { exposed, seconds, cause } = step;
  const awaited = settings.late?.trim() ? msg`the network or a late rank` : msg`the network`;
  const claim = msg`of each ${time(seconds)} step is spent waiting for ${awaited}`;
  return html`<div class="step-headline" role="status">
    <strong ?data-exposed=${exposed > 0}>${exposed > 0 ? time(exposed) : msg`0 ms`}</strong>
    <p>${claim}${exposed > 0 ? ` (${exposedShare(step)})` : ""}.</p>
    <p class="faint step-cause">${joined([...overlapRemark(step), cause ?? ""], " ")}</p>
  </div>`;
}

/** The first way in which the machine is unlike those that were measured. The assumptions have the rest. */
export function caution({ outsideData: [first] }: TrainingStep): TemplateResult | typeof nothing {
  return first ? html`<p class="step-caution"><b>${msg`Outside the data.`}</b> ${first}</p>` : nothing;
}

export function overflow({ total, capacity, fits }: GpuMemory): Words | undefined {
  return fits === false && capacity
    ? msg`This does not fit: each GPU would hold ${size(total)}, and has ${size(capacity)}.`
    : undefined;
}

/** A change that makes the model fit may cost time. */
function difference(ratio: number): string {
  const share = format.percent(Math.abs(ratio - 1));
  return share === "0%" ? "" : `${ratio < 1 ? "−" : "+"}${share}`;
}

export function whatIfs(
  context: TrainingContext,
  step: TrainingStep,
  all: TrainingWhatIf[],
  isStale: boolean,
): TemplateResult {
  const offer = ({ change, changes, seconds }: TrainingWhatIf): TemplateResult => {
    const content = html`<span>${change}</span><span class="gain"><b>${time(seconds)}</b> ${difference(seconds / step.seconds)}</span>`;
    const take = (): void => {
      if (isStale) return;
      apply(context, changes);
      context.reveal(".step-headline");
    };
    return changes.every(([key]) => context.shows(key))
      ? html`<li><button aria-disabled=${isStale} @click=${take}>${content}</button></li>`
      : html`<li><div>${content}</div></li>`;
  };
  return html`<div class="card step-report step-what-ifs" ?data-stale=${isStale}>
    <h2>${msg`What would help`}</h2>
    ${all.length > 0 ? html`<ul>${all.map(offer)}</ul>` : html`<p class="faint">${msg`None of the changes that were tried would save 1% of the step.`}</p>`}
  </div>`;
}

export function memory(held: GpuMemory): TemplateResult {
  const { total, capacity } = held;
  const parts = [
    ["weights", msg`Weights`],
    ["gradients", msg`Gradients`],
    ["optimiser", msg`Optimiser`],
  ] as const;
  const share = (property: string, bytes: number) => (part?: Element) =>
    (part as HTMLElement | undefined)?.style.setProperty(
      property,
      `${(100 * bytes) / Math.max(total, capacity ?? 0)}%`,
    );
  const verdict = capacity
    ? msg`${size(total)} of ${size(capacity)}, before activations.`
    : msg`${size(total)}, before activations.`;
  const problem = overflow(held);
  return html`<div class="card step-report step-memory">
    <h2>${msg`Memory of each GPU`}</h2>
    <p class=${problem ? "problem" : nothing}>${verdict}</p>
    <div class="memory-bar">${parts.map(([part]) => html`<i data-part=${part} ${ref(share("width", held[part]))}></i>`)}${problem && capacity ? html`<b ${ref(share("left", capacity))}></b>` : nothing}</div>
    <ul>${parts.map(([part, name]) => html`<li><i data-part=${part}></i>${name}<span>${size(held[part])}</span></li>`)}</ul>
  </div>`;
}

/** The figures that the step rests on, most of which are defaults that the sentence does not show. */
function basis({ model, stepSettings }: TrainingContext, { job, timedBy }: TrainingStep): Words {
  const how = {
    textbook: msg`the textbook model`,
    network: msg`the network model`,
    prediction: msg`a prediction of what it measures`,
  }[timedBy];
  const computing = msg`Each GPU computes at ${format.significant(job.flops / 1e12, 3)} TFLOP/s.`;
  const sending =
    stepSettings && fittedIn(stepSettings)
      ? msg`Gradients are ${job.dtype}. The collectives are timed by the fit to your log, which holds only for these ${job.ranks} GPUs.`
      : msg`Gradients are ${job.dtype}, and the network’s links carry ${format.rate(model.cost.hardware.bandwidth)}. ${model.algorithm.title} is timed by ${how}.`;
  return job.ranks > 1 ? joined([computing, sending], " ") : computing;
}

export function assumptions(context: TrainingContext, step: TrainingStep): TemplateResult {
  const parallelism = context.catalogue.parallelisms.find(({ name }) => name === step.job.parallel);
  return html`<div class="card step-report step-assumptions">
    <h2>${msg`How this is worked out`}</h2>
    <p class="faint">${parallelism?.idea} ${basis(context, step)}</p>
    <details><summary>${msg`What is left out`}</summary><ul>${step.assumptions.map((each) => html`<li>${each}</li>`)}</ul></details>
  </div>`;
}
