// What picking an algorithm, a collective or a topology changes, so that the picture that follows shows its idea.

import { withConventions } from "../conventions.js";
import type { Algorithm, Preset } from "../core/types.js";
import * as format from "../format/index.js";
import type { Model } from "../model/model.js";
import { isWritten } from "../model/model.js";
import { NCCL, presetNamed, presetValue } from "../model/prediction.js";
import type { Changes } from "../model/settings.js";
import { algorithmIn, nameIn, ranksIn } from "../model/written.js";
import type { ChoiceState } from "./context.js";

/** Marks a preset among the topologies, since a name can be both. */
export const PRESET = "preset ";

/** An algorithm with the options that suit the stage. */
function staged({ catalogue }: Model, name: string): string {
  const options = algorithmIn(catalogue, name)?.forTheStage;
  return options ? `${name}:${options}` : name;
}

function runsOn({ catalogue }: Model, algorithm: string, topology: string): boolean {
  const entry = algorithmIn(catalogue, algorithm);
  return !entry?.homeOnly || entry.atHomeOn.includes(nameIn(topology));
}

export function presetOf({ model, settings }: ChoiceState): Preset | undefined {
  return presetNamed(model.catalogue, settings.preset);
}

/** Whether a topology has nodes of GPUs, as many as the ranks need. */
export function hasNodes(topology: string): boolean {
  return ["cluster", "rail"].includes(nameIn(topology));
}

/** GPUs run NCCL where it has the collective, and it goes when they go. */
export function forGpus(from: ChoiceState, hasGpus: boolean): Changes {
  const { model, shows } = from;
  const canRun = ableTo(from, model.cost.collective).some(({ name }) => name === NCCL);
  if (!shows("algorithm") || isWritten(model) || hasGpus === (algorithmName(from) === NCCL)) return {};
  if (hasGpus) return canRun ? { algorithm: NCCL, fault: null } : {};
  return model.prediction ? { algorithm: null, fault: null } : {};
}

/** An algorithm that cannot run there gives way to the usual one. */
export function toTopology(from: ChoiceState, name: string): Changes {
  const { model, settings, shows } = from;
  const preset = model.catalogue.presets.find((each) => PRESET + each.name === name);
  const topology = presetValue(preset, "topology") ?? name;
  const stranded = (["algorithm", "compare"] as const).filter(
    (key) => shows(key) && !runsOn(model, settings[key] ?? "", topology),
  );
  const left: Changes = {
    // These name the links of the topology that is left.
    slow: null,
    cut: null,
    step: null,
    ...Object.fromEntries(stranded.map((key) => [key, null])),
  };
  const canResize = shows("ranks") && !ranksIn(settings).impliesRanks;
  if (preset) {
    const replaced = preset.fields
      .filter(([key]) => key !== "ranks" || canResize)
      .map(([key]) => [key, null]);
    const gpus = { gpu: null, fabric: null, ...forGpus(from, Boolean(presetValue(preset, "gpu"))) };
    return { ...left, ...Object.fromEntries(replaced), ...gpus, preset: preset.name };
  }
  const generator = model.catalogue.topologies.find((each) => each.name === name);
  const [options, least] = generator?.forTheStage ?? ["", 1];
  const hasOneSize = generator?.options.every(({ choices }) => choices.length > 0);
  const ranks = hasOneSize ? least : Math.max(least, model.cost.ranks);
  const resized = canResize && (ranks !== model.cost.ranks || settings.preset) && { ranks: String(ranks) };
  const gpus = !settings.gpu?.trim() && forGpus(from, false);
  return { ...left, ...resized, ...gpus, preset: null, topology: options ? `${name}:${options}` : name };
}

export function toBytes({ settings }: ChoiceState, bytes: number): Changes {
  return { bytes: withConventions(settings, () => format.bytes(bytes)).replace(" ", "") };
}

export function toRanks(from: ChoiceState, ranks: number): Changes {
  const { model, settings } = from;
  if (ranks === model.cost.ranks) return { ranks: String(ranks) };
  // These may name a rank or a link that is no longer there.
  const gone = ranks < model.cost.ranks && { slow: null, cut: null, late: null, fault: null, root: null };
  // These say how many ranks there are, unless they are a word such as `random`.
  const counted = (["inputs", "placement"] as const).filter(
    (key) => !/^\s*[a-z-]*\s*$/i.test(settings[key] ?? ""),
  );
  // A preset that is one node of GPUs grows into a cluster of them.
  const preset = settings.topology ? undefined : presetOf(from);
  const gpu = presetValue(preset, "gpu");
  const isOutgrown = gpu && !hasNodes(model.cost.topology) && ranks > Number(presetValue(preset, "ranks"));
  return {
    ...(isOutgrown && { preset: null, gpu: settings.gpu ?? gpu, slow: null, cut: null }),
    ...gone,
    ...Object.fromEntries(counted.map((key) => [key, null])),
    ...(settings.ids && { ids: null, root: null }),
    ranks: String(ranks),
    step: null,
  };
}

/** Moves to a topology whose shape an algorithm uses. */
function toHome(from: ChoiceState, algorithm: string): Changes {
  const homes = algorithmIn(from.model.catalogue, algorithm)?.atHomeOn ?? [];
  const home = from.shows("topology") && !homes.includes(nameIn(from.model.cost.topology)) && homes[0];
  return home ? toTopology(from, home) : {};
}

/** A rival leaves the topology alone if it can. A live run is that of one algorithm. */
export function toCompared(from: ChoiceState, name: string): Changes {
  return {
    ...(!runsOn(from.model, name, from.model.cost.topology) && toHome(from, name)),
    compare: staged(from.model, name),
    step: null,
    mode: null,
    fault: null,
  };
}

/** Picking the rival makes the two change places. */
export function toAlgorithm(from: ChoiceState, name: string): Changes {
  const own = algorithmName(from);
  const isRival = name !== own && name === nameIn(from.settings.compare ?? "") && !isWritten(from.model);
  return {
    ...(isRival && from.shows("compare")
      ? { compare: from.settings.algorithm?.trim() || own }
      : toHome(from, name)),
    algorithm: staged(from.model, name),
    program: null,
    python: null,
    schedule: null,
    step: null,
    fault: null,
  };
}

/** The algorithm stays if it can do the collective, and else gives way to the usual one. */
export function toCollective(from: ChoiceState, collective: string): Changes {
  const [{ model, settings }, name] = [from, algorithmName(from)];
  const can = (asked: string): boolean => ableTo(from, collective).some((each) => each.name === asked);
  const isUnsaid = !settings.algorithm?.trim() && !isWritten(model) && name !== usualFor(model, collective);
  return {
    collective: collective === "allreduce" ? null : collective,
    step: null,
    fault: null,
    ...(can(name) ? isUnsaid && { algorithm: name } : { algorithm: null }),
    ...(!can(nameIn(settings.compare ?? "")) && { compare: null }),
  };
}

/** The algorithms that can be chosen for a collective. */
export function ableTo({ model, settings }: ChoiceState, collective: string): Algorithm[] {
  const { algorithms, auto, synthesized } = model.catalogue;
  return [
    ...(isWritten(model) ? [model.algorithm] : []),
    ...algorithms,
    synthesized,
    ...(settings.library ? [auto] : []),
  ].filter(({ collectives }) => collectives.some((each) => each === collective));
}

function usualFor({ catalogue }: Model, collective: string): string {
  return catalogue.collectives.find(([name]) => name === collective)?.[1] ?? "";
}

/** The algorithm asked for, which a fallback may stand in for. */
export function algorithmName({ settings, model }: ChoiceState): string {
  if (isWritten(model)) return model.algorithm.name;
  return nameIn(settings.algorithm?.trim() || usualFor(model, model.cost.collective));
}
