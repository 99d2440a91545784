// What waits behind "More" in Training: the parallelism's options, and Explore's fields for the machine.

import { capitalised, msg, type Words } from "../core/msg.js";
import * as format from "../format/index.js";
import { NCCL } from "../model/prediction.js";
import type { SettingKey } from "../model/settings.js";
import { algorithmIn, nameIn, writeChoice } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { control, type Field, field, gpuOf, hardware, NETWORK, optionFields } from "../views/more.js";
import { toRanks } from "../views/picks.js";
import type { TrainingContext } from "./context.js";
import { parallelismOf, parallelOptions } from "./picks.js";

const OPTION_LABELS: Record<string, Words> = {
  bucket: msg`Bucket size`,
  overlap: msg`Overlap`,
  tensor: msg`Tensor parallelism`,
  shard: msg`GPUs a shard group`,
};

const TOPOLOGY: Field = { key: "topology", label: msg`Topology: a name, or a pasted file`, isWide: true };

function machineFields(context: TrainingContext): Field[] {
  return hardware(context).filter(({ key }) => key !== "bytes" && key !== "gpu");
}

/** Whether the open panel shows this key's error beside its field. */
export function hasField(context: TrainingContext, key: string | null): boolean {
  const keys = [...machineFields(context), ...NETWORK].map((each) => each.key);
  return [...keys, "tokens", "ranks", "dtype", "flops"].some((each) => each === key && context.shows(each));
}

function parallelFields(context: TrainingContext): TemplateResult[] {
  const parallelism = parallelismOf(context);
  if (!parallelism || !context.shows("parallel")) return [];
  const given = parallelOptions(context.settings, parallelism);
  return parallelism.options.map((setting) =>
    control({
      id: `parallel-${setting.name}`,
      label: OPTION_LABELS[setting.name] ?? capitalised(setting.name),
      setting,
      text: given.get(setting.name) ?? "",
      hint: context.formatter(setting.default).length > 10 ? "auto" : setting.default,
      enter: (text) =>
        context.choose(["parallel"], () => ({
          parallel: writeChoice(parallelism.name, new Map([...given, [setting.name, text]])),
        })),
    }),
  );
}

/** A number as the sentence writes it, or without the commas. Any other text is for the core to read. */
function countIn(text: string): number | undefined {
  return /^(\d{1,9}|\d{1,3}(,\d{3}){1,2})$/.test(text.trim()) ? Number(text.replaceAll(",", "")) : undefined;
}

/** A key whose choices or whose hint are not those of Explore. */
function ownField(
  context: TrainingContext,
  key: SettingKey,
  label: Words,
  { hint, ...own }: { hint?: Words | undefined; choices?: string[]; default?: string },
): unknown {
  const { settings, error, model } = context;
  const setting = model.catalogue.keys.find(({ name }) => name === key);
  if (!setting || !context.shows(key)) return nothing;
  const isAlgorithm = key === "algorithm";
  return control({
    id: key,
    label,
    setting: { ...setting, ...own },
    text: isAlgorithm ? nameIn(settings[key] ?? "") : (settings[key] ?? ""),
    hint,
    problem: error?.key === key && hasField(context, key) ? error.reason : undefined,
    labelOf: (value) => (isAlgorithm && algorithmIn(model.catalogue, value)?.title) || value,
    enter: (text) =>
      context.choose([key], (from) => {
        const number = key === "ranks" || key === "tokens" ? countIn(text) : undefined;
        if (number) return key === "ranks" ? toRanks(from, number) : { tokens: String(number) };
        return { [key]: text === "" || text === own.default ? null : text };
      }),
  });
}

/** What runs unless an algorithm is named. */
function usualAlgorithm(context: TrainingContext): string {
  const { settings, step, stepSettings, model } = context;
  if (step && !settings.algorithm && !stepSettings?.algorithm) return nameIn(step.algorithm);
  const usual = model.catalogue.collectives.find(([name]) => name === "allreduce")?.[1];
  return gpuOf(context) ? NCCL : (usual ?? "");
}

/** The examples name a link of the machine that is shown. */
function networkFields(context: TrainingContext): Field[] {
  const link = context.someLink();
  const hints: Partial<Record<SettingKey, Words>> = {
    slow: link ? msg`e.g. ${link}:10` : "",
    cut: link ? msg`e.g. ${link}` : "",
  };
  return NETWORK.map((each) => {
    const hint = hints[each.key];
    return hint === undefined ? each : { ...each, hint };
  });
}

export function more(context: TrainingContext): TemplateResult {
  const { settings, step, model } = context;
  const { catalogue } = model;
  const needed = parallelismOf(context)?.collectives ?? [];
  const able = catalogue.algorithms.filter(({ collectives }) =>
    needed.every((each) => collectives.includes(each)),
  );
  const topology = catalogue.topologies.find(({ name }) => name === nameIn(model.cost.topology));
  const gpu = catalogue.gpuModels.find(({ name }) => name === nameIn(gpuOf(context)));
  const fields = (all: Field[]): unknown[] => all.map((each) => field(context, each));
  const group = (name: string, legend: Words, ...content: unknown[]): unknown =>
    content.flat().some((each) => each !== nothing)
      ? html`<fieldset class=${name}><legend>${legend}</legend><div class="fields">${content}</div></fieldset>`
      : nothing;
  return html`<div class="card more step-more">
    ${group(
      "job",
      msg`Training`,
      ownField(context, "tokens", step?.job.samples === "images" ? msg`Images a GPU` : msg`Tokens a GPU`, {
        hint: step && String(step.job.tokens),
      }),
      ownField(context, "ranks", msg`GPUs in all`, { hint: step && String(step.job.ranks) }),
      parallelFields(context),
      ownField(context, "dtype", msg`Gradients’ type`, { choices: ["f32", "bf16", "f16"] }),
      ownField(context, "flops", msg`FLOP/s a GPU`, {
        hint: step && `${format.significant(step.job.flops / 1e12, 3)}T`,
      }),
      ownField(context, "algorithm", msg`Algorithm`, {
        choices: able.map(({ name }) => name),
        default: usualAlgorithm(context),
      }),
      optionFields(context, "algorithm", algorithmIn(catalogue, settings.algorithm ?? "")),
    )}
    ${group("hardware", msg`Hardware`, fields(machineFields(context)), optionFields(context, "gpu", gpu && { name: gpu.name, options: catalogue.gpuOptions }))}
    ${group("values", msg`Network`, fields([{ ...TOPOLOGY, hint: model.cost.topology }]), optionFields(context, "topology", topology), fields(networkFields(context)))}
  </div>`;
}
