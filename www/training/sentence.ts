// The training job as one sentence of pickers.

import { msg, type Words } from "../core/msg.js";
import * as format from "../format/index.js";
import type { Changes, SettingKey } from "../model/settings.js";
import { nameIn, optionsIn } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ChoiceState } from "../views/context.js";
import { type Choice, including, picker } from "../views/controls.js";
import { gpuOf, toGpu } from "../views/more.js";
import { hasNodes, PRESET, toRanks } from "../views/picks.js";
import { closedMore, withOther } from "../views/sentence.js";
import { fittedIn } from "../views/training/fitted.js";
import { idealGpus, perNodeIn } from "../views/training/machine.js";
import { count, departures } from "../views/training/words.js";
import type { TrainingContext } from "./context.js";
import { type ModelBox, OWN_MODELS } from "./model-box.js";
import { parallelismOf, toModel, toNetwork, toNodes, toParallelism } from "./picks.js";

const doublings = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, index) => 2 ** (from + index));

const SAMPLES = { tokens: doublings(8, 17), images: doublings(0, 10) };
const RANKS = doublings(0, 14);
const PER_NODE = ["1", "2", "4", "8"];
/** Marks a size of node among the topologies. */
const NODES = "nodes ";

/** A picker, or plain text where its key is hidden. */
function word(
  { shows, error }: TrainingContext,
  key: SettingKey,
  label: Words,
  choices: Choice[],
  current: Choice,
  pick: (value: string) => void,
): TemplateResult {
  const all = including(choices, current);
  return shows(key)
    ? picker(label, all, current.value, pick, error?.key === key)
    : html`<strong>${all.find(({ value }) => value === current.value)?.label}</strong>`;
}

const asWritten = (value: string): Choice => ({ value, label: value.slice(0, 24) });

const chooser =
  (
    { choose }: TrainingContext,
    asked: SettingKey[],
    changesFor: (from: ChoiceState, value: string) => Changes,
  ) =>
  (value: string): void =>
    choose(asked, (from) => changesFor(from, value));

/** Whether the step on screen is that of the settings, so that it can say what they mean. */
const isCurrent = ({ isBehind, isOutdated }: TrainingContext): boolean => !isBehind && !isOutdated;

function numberWord(
  context: TrainingContext,
  key: "tokens" | "ranks",
  label: Words,
  usual: number[],
  changesFor: (from: ChoiceState, value: string) => Changes,
): TemplateResult {
  const asked = isCurrent(context) ? undefined : context.settings[key]?.trim();
  const isKnown = context.stepSettings?.[key] === context.settings[key];
  const text = asked || String((isKnown && context.step?.job[key]) || "…");
  const numbers = [...new Set([...usual, ...(/^\d{1,15}$/.test(text) ? [Number(text)] : [])])];
  const choices = numbers
    .sort((one, other) => one - other)
    .map((each) => ({ value: String(each), label: count(each) }));
  const [listed, pick] = withOther(context, key, choices, chooser(context, [key], changesFor));
  return html`<span class="phrase">${word(context, key, label, listed, asWritten(text), pick)}</span>`;
}

function modelWord(context: TrainingContext, box: ModelBox): TemplateResult {
  const { catalogue, settings, step, error } = context;
  const builtIn = catalogue.models.map(({ name, title }) => ({ value: name, label: title }));
  const job = error?.key === "model" ? undefined : step?.job;
  const asked = settings.model?.trim().toLowerCase() || "gpt2";
  const current = builtIn.find(({ value }) => value === asked) ?? {
    value: (isCurrent(context) && job?.modelName) || "own",
    label: job && !job.modelName ? job.model : msg`your model`,
  };
  const own = Object.entries(OWN_MODELS).map(([value, { label }]) => ({
    value,
    label,
    group: msg`Your own`,
  }));
  const pick = (value: string): void => {
    if (value === "own" || value in OWN_MODELS) box.open(context, value);
    else context.choose(["model"], () => toModel(context, value));
  };
  return word(context, "model", msg`Model`, [...builtIn, ...own], current, pick);
}

function gpuWord(context: TrainingContext): TemplateResult {
  const { ranks } = context.model.cost;
  const choices = [
    ...context.model.catalogue.gpuModels.map(({ name, title }) => ({
      value: name,
      label: ranks === 1 ? title : msg`${title}s`,
    })),
    { value: "", label: idealGpus(ranks), group: msg`As in a textbook` },
  ];
  return word(
    context,
    "gpu",
    msg`GPU`,
    choices,
    asWritten(nameIn(gpuOf(context))),
    chooser(context, ["gpu", "preset"], toGpu),
  );
}

function networkWords(context: TrainingContext): TemplateResult {
  const { settings, model, error } = context;
  const { topologies, presets } = model.catalogue;
  const topology =
    (error?.key === "topology" || !context.step) && settings.topology
      ? settings.topology
      : model.cost.topology;
  const perNode = perNodeIn(topology);
  const nodes = (size: string): Choice => ({ value: NODES + size, label: msg`nodes of ${size.slice(0, 8)}` });
  const choices = [
    ...PER_NODE.map(nodes),
    ...topologies
      .filter(({ name }) => name !== "cluster")
      .map(({ name, title, family }) => ({ value: name, label: title, group: family })),
    ...presets.map(({ name, title }) => ({ value: PRESET + name, label: title, group: msg`Real hardware` })),
  ];
  const isPreset = settings.preset && !settings.topology;
  const named = topologies.some(({ name }) => name === nameIn(topology))
    ? asWritten(nameIn(topology))
    : { value: "imported", label: msg`your topology` };
  const own = fittedIn(settings) ? { value: "fitted", label: msg`your cluster` } : named;
  const current = isPreset ? asWritten(PRESET + settings.preset) : perNode ? nodes(perNode) : own;
  const pick = chooser(context, ["topology", "preset"], (from, value) =>
    value.startsWith(NODES) ? toNodes(from, value.slice(NODES.length)) : toNetwork(from, value),
  );
  return html`<span>${perNode && !isPreset ? msg`in` : msg`over`}</span>${word(context, "topology", msg`Topology`, choices, current, pick)}`;
}

/** The same key is a NIC's rate, a link's or a whole log's, so the sentence says which. */
function rateWords({ settings, model: { cost, algorithm } }: TrainingContext): Words {
  const rate = format.rate(cost.hardware.bandwidth);
  if (fittedIn(settings))
    return algorithm.name === "ring" ? msg`at a busbw of ${rate}` : msg`at a fitted ${rate} a link`;
  if (!hasNodes(cost.topology)) return msg`at ${rate} a link`;
  const nics = Number(optionsIn(cost.topology, "per-node").get("nics"));
  return nics > 1 ? msg`with ${nics} NICs of ${rate} each` : msg`at ${rate} a NIC`;
}

export function sentence(context: TrainingContext, box: ModelBox): TemplateResult {
  const { catalogue, settings, step, transient } = context;
  const builtIn = catalogue.models.find(({ name }) => name === settings.model);
  const samples = builtIn?.samples ?? step?.job.samples ?? "tokens";
  const parallelisms = catalogue.parallelisms.map(({ name, title }) => ({ value: name, label: title }));
  const parallel = asWritten(parallelismOf(context)?.name ?? settings.parallel ?? "");
  const pickParallel = chooser(context, ["parallel"], (from, name) => toParallelism(context, from, name));
  return html`<div class="sentence">
    <span class="phrase"><span>${msg`Train`}</span>${modelWord(context, box)}</span>
    <span class="phrase"><span>${msg`with`}</span>${word(context, "parallel", msg`Parallelism`, parallelisms, parallel, pickParallel)}</span>
    ${step ? departures(step.job).map((words) => html`<span>${words}</span>`) : nothing}
    <span class="phrase"><span>${msg`and`}</span>${numberWord(context, "tokens", samples === "images" ? msg`Images` : msg`Tokens`, SAMPLES[samples], (_, tokens) => ({ tokens }))}
      <span>${samples === "images" ? msg`images a GPU` : msg`tokens a GPU`}</span></span>
    <span class="phrase"><span>${msg`on`}</span>${numberWord(context, "ranks", msg`Number of GPUs`, RANKS, (from, ranks) => toRanks(from, Number(ranks)))}${gpuWord(context)}</span>
    ${step || settings.topology || settings.preset ? html`<span class="phrase">${networkWords(context)}</span>` : nothing}
    ${settings.bandwidth && isCurrent(context) ? html`<span>${rateWords(context)}</span>` : nothing}
    ${context.shows("more") ? html`<button class="quiet more-button" aria-expanded=${transient.isMoreOpen} @click=${() => context.show({ isMoreOpen: !transient.isMoreOpen })}>${transient.isMoreOpen ? msg`Less` : closedMore(context)}</button>` : nothing}
  </div>`;
}
