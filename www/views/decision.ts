// Says what a choice changed besides the thing that was chosen, and offers to undo it.

import * as format from "../format/index.js";
import { INPUT_KEYS, restoring, type SettingKey, splitChoice } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Choosing, Decision, Ready } from "./context.js";

/** What users call the keys that a choice may take away or replace. */
const NAMES: Partial<Record<SettingKey, string>> = {
  algorithm: "the algorithm",
  compare: "the compared algorithm",
  inputs: "the inputs",
  ids: "the node ids",
  count: "the number of elements",
  shape: "the shape",
  root: "the root",
  dtype: "the type",
  op: "the operator",
  slow: "the slow links",
  cut: "the cut cables",
  late: "the late ranks",
  fault: "the faults",
  placement: "the placement",
  program: "the program",
  schedule: "the schedule",
  alpha: "the start-up time",
  bandwidth: "the bandwidth",
  gamma: "the combining time",
  latency: "the links’ delay",
  routing: "the routing",
  library: "the MPI library",
  preset: "the preset",
};

function topologyOf({ model: { catalogue, cost } }: Choosing): string {
  const { name } = splitChoice(cost.topology);
  return catalogue.topologies.find((each) => each.name === name)?.title ?? name;
}

export function undoButton({ change }: Ready, { from }: Decision): TemplateResult {
  return html`<button @click=${() => change(restoring(from.settings, [...INPUT_KEYS, "step"]))}>Undo</button>`;
}

export function decisionBanner(context: Ready): TemplateResult | typeof nothing {
  const { decision, settings, model } = context;
  if (!decision || context.isBehind || context.isOutdated) return nothing;
  const { from, asked } = decision;
  // A model that was behind its settings shows an earlier choice as this one's doing.
  const isTold = (key: SettingKey): boolean =>
    !asked.includes(key) && (!decision.wasBehind || from.settings[key] !== settings[key]);
  const moved = (key: SettingKey, name: string, read: (state: Choosing) => string): string[] =>
    !isTold(key) || read(from) === read({ ...from, model })
      ? []
      : [`${name} went from ${read(from)} to ${read({ ...from, model })}`];
  const lost = INPUT_KEYS.filter(
    (key) => !asked.includes(key) && from.settings[key]?.trim() && from.settings[key] !== settings[key],
  ).flatMap((key) => NAMES[key] ?? []);
  const sentences = [
    ...(decision.isReplacement ? ["This replaced what you had in Explore"] : []),
    ...moved("ranks", "The number of ranks", (state) => String(state.model.cost.ranks)),
    ...moved("topology", "The topology", topologyOf),
    ...(asked.includes("bytes") || !from.settings.bytes
      ? []
      : moved("bytes", "The size", (state) => format.bytes(state.model.cost.bytes))),
    ...(lost.length > 0
      ? [html`This also reset ${lost.map((name, at) => html`${at > 0 ? ", " : ""}${name}`)}`]
      : []),
  ];
  if (sentences.length === 0) return nothing;
  return html`<p class="message impairments decision"><span role="status">${sentences.map((each) => html`${each}. `)}</span>${undoButton(context, decision)}</p>`;
}
