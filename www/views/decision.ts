// Says what a choice changed besides the thing that was chosen, and offers to undo it.

import { isSameText, joined, msg, type Words } from "../core/msg.js";
import * as format from "../format/index.js";
import { placeOf } from "../model/places.js";
import { INPUT_KEYS, type SettingKey } from "../model/settings.js";
import { nameIn } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { asksSynthesis } from "../workers/prepare.js";
import type { ChoiceState, ViewContext } from "./context.js";
import { undoButton } from "./undo.js";

/** What users call the keys that a choice may take away or replace. */
const NAMES: Partial<Record<SettingKey, Words>> = {
  algorithm: msg`the algorithm`,
  compare: msg`the compared algorithm`,
  inputs: msg`the inputs`,
  ids: msg`the node ids`,
  count: msg`the number of elements`,
  shape: msg`the shape`,
  root: msg`the root`,
  dtype: msg`the type`,
  op: msg`the operator`,
  slow: msg`the slow links`,
  cut: msg`the cut cables`,
  late: msg`the late ranks`,
  fault: msg`the faults`,
  placement: msg`the placement`,
  program: msg`the program`,
  python: msg`the program`,
  schedule: msg`the schedule`,
  alpha: msg`the start-up time`,
  bandwidth: msg`the bandwidth`,
  gamma: msg`the combining time`,
  latency: msg`the links’ delay`,
  routing: msg`the routing`,
  library: msg`the MPI library`,
  gpu: msg`the GPU`,
  fabric: msg`the fabric`,
  preset: msg`the preset`,
};

function topologyOf({ model: { catalogue, cost } }: ChoiceState): Words {
  const name = nameIn(cost.topology);
  return catalogue.topologies.find((each) => each.name === name)?.title ?? name;
}

export function decisionBanner(context: ViewContext): TemplateResult | typeof nothing {
  const { decision, settings, model } = context;
  if (!decision || context.isBehind || context.isOutdated) return nothing;
  const { from, asked } = decision;
  // A model that was behind its settings shows an earlier choice as this one's doing.
  const isTold = (key: SettingKey): boolean =>
    !asked.includes(key) && (!decision.wasBehind || from.settings[key] !== settings[key]);
  const moved = (key: SettingKey, name: Words, read: (state: ChoiceState) => Words): Words[] =>
    !isTold(key) || isSameText(read(from), read({ ...from, model }))
      ? []
      : [msg`${name} went from ${read(from)} to ${read({ ...from, model })}`];
  // A synthesized schedule is still what is asked for, whichever algorithm wins.
  const replaced =
    asked.some((key) => ["collective", "topology", "gpu", "parallel"].includes(key)) &&
    !asksSynthesis(model.scenario)
      ? moved("algorithm", msg`The algorithm`, (state) => state.model.algorithm.title)
      : [];
  const isSwapped =
    asked.includes("algorithm") && model.compared?.algorithm.name === from.model.algorithm.name;
  const told = [...asked, replaced.length > 0 && "algorithm", isSwapped && "compare"];
  const lost = INPUT_KEYS.filter(
    (key) => !told.includes(key) && from.settings[key]?.trim() && from.settings[key] !== settings[key],
  ).flatMap((key) => NAMES[key] ?? []);
  const sentences = [
    ...(decision.isReplacement
      ? [
          placeOf(settings) === "training"
            ? msg`This replaced what you had in Training`
            : msg`This replaced what you had in Explore`,
        ]
      : []),
    ...replaced,
    ...moved("ranks", msg`The number of ranks`, (state) => String(state.model.cost.ranks)),
    ...moved("topology", msg`The topology`, topologyOf),
    ...(asked.includes("bytes") || !from.settings.bytes
      ? []
      : moved("bytes", msg`The size`, (state) => format.bytes(state.model.cost.bytes))),
    ...(lost.length > 0 ? [msg`This also reset ${joined(lost, ", ")}`] : []),
  ];
  if (sentences.length === 0) return nothing;
  return html`<p class="message impairments decision"><span role="status">${sentences.map((each) => html`${each}. `)}</span>${undoButton(context, decision)}</p>`;
}
