// Choosing a link or a rank, and slowing, cutting or delaying it.

import { msg, type Words } from "../../core/msg.js";
import type { Impairment } from "../../core/types.js";
import * as format from "../../format/index.js";
import { beforeImpairments } from "../../model/synthesis.js";
import { healthy, impairmentsOf, withImpairment } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { icon } from "../icons.js";
import { offer } from "../synthesis/offer.js";

function action(
  { settings, change, shows }: ViewContext,
  subject: string,
  label: Words,
  impairment: Omit<Impairment, "subject">,
): TemplateResult | typeof nothing {
  const isOn = impairmentsOf(settings).some(
    (each) => each.subject === subject && each.key === impairment.key && each.amount === impairment.amount,
  );
  const toggle = (): void => change(withImpairment(settings, subject, isOn ? undefined : impairment));
  return shows(impairment.key)
    ? html`<button aria-pressed=${isOn} @click=${toggle}>${label}</button>`
    : nothing;
}

export function rankActions(context: ViewContext, rank: number): TemplateResult {
  // Round delays that show beside the run's own time.
  const { model, asyncTask } = context;
  const unimpaired = asyncTask({
    verb: "simulationReport",
    scenario: healthy(model.scenario) ?? model.scenario,
  })?.result;
  const seconds = unimpaired?.simulation.seconds ?? model.cost.seconds;
  const delays = [0.25, 1].map((share) => format.seconds(seconds * share || share / 1000, 1));
  return html`<div class="flaws">${delays.map((delay) => action(context, String(rank), msg`Start ${delay} late`, { key: "late", amount: delay.replace(" ", "").replace("µ", "u") }))}</div>`;
}

function linkActions(context: ViewContext, link: string, reverse: string): TemplateResult {
  const isCutBackwards = impairmentsOf(context.settings).some(
    ({ key, subject }) => key === "cut" && subject === reverse,
  );
  return html`<div class="flaws">
    ${["2", "10"].map((amount) => action(context, link, msg`${amount}× slower`, { key: "slow", amount }))}
    ${action(context, isCutBackwards ? reverse : link, msg`Cut`, { key: "cut", amount: "" })}
    <button class="quiet" @click=${() => context.show({ selected: { link: reverse, reverse: link } })}>${msg`⇄ Other way`}</button>
  </div>`;
}

/** The selected link or rank, with what can be done to it. */
export function selection(context: ViewContext, remark: Words = ""): TemplateResult | typeof nothing {
  const { selected } = context.transient;
  if (!selected) return nothing;
  const name = "rank" in selected ? msg`Rank ${selected.rank}` : msg`Link ${selected.link}`;
  return html`<div class="card selection" role="group" aria-label=${name}>
    <p><strong>${name}</strong> <span class="faint">${remark}</span></p>
    ${"rank" in selected ? rankActions(context, selected.rank) : linkActions(context, selected.link, selected.reverse)}
    <button class="round" aria-label=${msg`Close ${name}`} @click=${() => context.show({ selected: null })}>${icon("close")}</button>
  </div>`;
}

/** Each impairment as a button that mends it, and the time before and after them. */
export function impairmentsBanner(context: ViewContext): TemplateResult | typeof nothing {
  const { settings, model, change, shows, asyncTask } = context;
  const impairments = impairmentsOf(settings).filter(({ key }) => shows(key));
  if (impairments.length === 0) return nothing;
  const scenario = beforeImpairments(model);
  const [impaired, whole] = [model.scenario, scenario].map(
    (each) => each && asyncTask({ verb: "simulationReport", scenario: each })?.result?.simulation,
  );
  const [after, before] = [impaired?.seconds, whole?.seconds];
  const isEased =
    impaired &&
    whole &&
    impaired.seconds < 0.995 * whole.seconds &&
    impaired.parts.contention < whole.parts.contention;
  const said = ({ key, subject, amount }: Impairment): Words =>
    ({
      slow: msg`${subject} ${amount}× slower`,
      cut: msg`${subject} cut`,
      late: msg`rank ${subject} starts ${amount.replace("us", "µs")} late`,
    })[key];
  return html`<p class="message impairments">
    ${impairments.slice(0, 8).map((each) => html`<button aria-label=${msg`Remove ${said(each)}`} @click=${() => change(withImpairment(settings, each.subject))}>${said(each)} ✕</button>`)}
    ${impairments.length > 8 ? msg`and ${impairments.length - 8} more` : nothing}
    <span role="status">${before && after !== undefined && !context.error ? html`${msg`${model.timing === "network" ? msg`Before` : msg`In the network model, before`} ${format.seconds(before)}, after`} <strong>${format.seconds(after)}</strong>: ${Math.abs(after / before - 1) < 0.005 ? msg`no change` : msg`${format.significant(after / before, 3)}× as long`}. ${isEased ? msg`It is faster because fewer messages get in each other’s way.` : nothing}` : nothing}</span>
    ${model.timing === "network" && !context.error ? offer(context, "banner", impaired) : nothing}
  </p>`;
}
