// What picking a model, a parallelism or a size of node changes.

import type { Changes as CoreChanges, TrainingCatalogue } from "../core/types.js";
import { presetValue } from "../model/prediction.js";
import type { Changes, SettingKey, Settings } from "../model/settings.js";
import { algorithmIn, nameIn, optionsIn, writeChoice } from "../model/written.js";
import type { ChoiceState, ViewContext } from "../views/context.js";
import { hasNodes, presetOf, toTopology } from "../views/picks.js";
import type { TrainingContext } from "./context.js";

export type Parallelism = TrainingCatalogue["parallelisms"][number];

export function parallelismOf({ catalogue, settings }: TrainingContext): Parallelism | undefined {
  const name = nameIn(settings.parallel?.trim() || "ddp");
  return catalogue.parallelisms.find((each) => each.name === name);
}

export function parallelOptions(
  { parallel }: Settings,
  parallelism: Parallelism | undefined,
): Map<string, string> {
  return optionsIn(parallel ?? "", parallelism?.options[0]?.name);
}

/** The options that both have are kept. An algorithm that lacks one of its collectives gives way to the usual one. */
export function toParallelism(context: TrainingContext, from: ChoiceState, name: string): Changes {
  const next = context.catalogue.parallelisms.find((each) => each.name === name);
  const given = parallelOptions(from.settings, parallelismOf({ ...context, settings: from.settings }));
  const kept = [...given].filter(([option]) => next?.options.some((each) => each.name === option));
  const algorithm = algorithmIn(from.model.catalogue, from.settings.algorithm ?? "");
  const isUnable = algorithm && next?.collectives.some((each) => !algorithm.collectives.includes(each));
  return {
    parallel: writeChoice(name, new Map(kept)),
    ...(isUnable && from.shows("algorithm") && { algorithm: null }),
  };
}

/** A count of tokens means nothing as a count of images. */
export function toModel({ catalogue, step }: TrainingContext, name: string): Changes {
  const samples = catalogue.models.find((each) => each.name === name)?.samples;
  return { model: name, ...(step && samples !== step.job.samples && { tokens: null }) };
}

/** Another network keeps the GPUs, even a preset's, and they keep their own size of node. */
export function toNetwork(from: ChoiceState, name: string): Changes {
  const changes = toTopology(from, name);
  const gpu = from.settings.gpu?.trim() || presetValue(presetOf(from), "gpu");
  return changes.preset || !gpu ? changes : { ...changes, gpu, ...(hasNodes(name) && { topology: name }) };
}

export function toNodes(from: ChoiceState, perNode: string): Changes {
  const { settings, model } = from;
  // A preset's GPU and rates hold for its nodes of any size.
  const isCluster = nameIn(model.cost.topology) === "cluster";
  const kept = isCluster ? [...optionsIn(settings.topology ?? "", "per-node")] : [];
  const options = new Map([
    ...kept.filter(([option]) => !["nics", "nodes"].includes(option)),
    ["per-node", perNode],
  ]);
  return {
    ...(isCluster ? { slow: null, cut: null } : toNetwork(from, "cluster")),
    ...(!isCluster && !settings.preset && { ranks: settings.ranks ?? null }),
    topology: writeChoice("cluster", options),
  };
}

/** Applies a change that the core has offered. */
export function apply({ choose }: ViewContext, changes: CoreChanges): void {
  choose(
    changes.map(([key]) => key as SettingKey),
    () => Object.fromEntries(changes),
  );
}
