// What waits behind "More" in Training: the parallelism's options, and Explore's fields for the machine.

import { capitalised, msg, type Words } from "../core/msg.js";
import * as format from "../format/index.js";
import { NCCL } from "../model/prediction.js";
import type { SettingKey } from "../model/settings.js";
import { algorithmIn, nameIn, writeChoice } from "../model/written.js";
import { nothing, type TemplateResult } from "../text/templates.js";
import {
  control,
  countIn,
  type Field,
  field,
  gpuOf,
  group,
  hasMachineField,
  machineGroups,
  morePanel,
  optionFields,
} from "../views/more.js";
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

/** Whether the open panel shows this key's error beside its field. */
export function hasField(context: TrainingContext, key: string | null): boolean {
  const isOwn = ["tokens", "ranks", "dtype", "flops"].some((each) => each === key && context.shows(each));
  return isOwn || hasMachineField(context, key);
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

export function more(context: TrainingContext): TemplateResult {
  const { settings, step, model } = context;
  const { catalogue } = model;
  const needed = parallelismOf(context)?.collectives ?? [];
  const able = catalogue.algorithms.filter(({ collectives }) =>
    needed.every((each) => collectives.includes(each)),
  );
  const { usual, rare } = machineGroups(context, context.someLink(), {
    hardware: ownField(context, "flops", msg`FLOP/s a GPU`, {
      hint: step && `${format.significant(step.job.flops / 1e12, 3)}T`,
    }),
    rare: field(context, { ...TOPOLOGY, hint: model.cost.topology }),
  });
  const job = group(
    "job",
    msg`Training`,
    ownField(context, "tokens", step?.job.samples === "images" ? msg`Images a GPU` : msg`Tokens a GPU`, {
      hint: step && String(step.job.tokens),
    }),
    ownField(context, "ranks", msg`GPUs in all`, { hint: step && String(step.job.ranks) }),
    parallelFields(context),
    ownField(context, "dtype", msg`Gradients’ type`, { choices: ["f32", "bf16", "f16"] }),
    ownField(context, "algorithm", msg`Algorithm`, {
      choices: able.map(({ name }) => name),
      default: usualAlgorithm(context),
    }),
    optionFields(context, "algorithm", algorithmIn(catalogue, settings.algorithm ?? "")),
  );
  return morePanel(context, [job, usual], rare);
}
