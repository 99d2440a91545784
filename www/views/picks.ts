// What picking an algorithm, a collective or a topology changes, so that the picture that follows shows its idea.

import { withConventions } from "../conventions.js";
import type { Algorithm } from "../core/types.js";
import * as format from "../format/index.js";
import type { Model } from "../model/model.js";
import { isWritten } from "../model/model.js";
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

/** An algorithm that cannot run there gives way to the usual one. */
export function toTopology({ model, settings, shows }: ChoiceState, name: string): Changes {
  const preset = model.catalogue.presets.find((each) => PRESET + each.name === name);
  const topology = preset?.fields.find(([key]) => key === "topology")?.[1] ?? name;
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
    return { ...left, ...Object.fromEntries(replaced), preset: preset.name };
  }
  const generator = model.catalogue.topologies.find((each) => each.name === name);
  const [options, least] = generator?.forTheStage ?? ["", 1];
  const hasOneSize = generator?.options.every(({ choices }) => choices.length > 0);
  const ranks = hasOneSize ? least : Math.max(least, model.cost.ranks);
  const resized = canResize && (ranks !== model.cost.ranks || settings.preset) && { ranks: String(ranks) };
  return { ...left, ...resized, preset: null, topology: options ? `${name}:${options}` : name };
}

export function toBytes({ settings }: ChoiceState, bytes: number): Changes {
  return { bytes: withConventions(settings, () => format.bytes(bytes)).replace(" ", "") };
}

export function toRanks({ model, settings }: ChoiceState, ranks: number): Changes {
  if (ranks === model.cost.ranks) return { ranks: String(ranks) };
  // These may name a rank or a link that is no longer there.
  const gone = ranks < model.cost.ranks && { slow: null, cut: null, late: null, fault: null, root: null };
  // These say how many ranks there are, unless they are a word such as `random`.
  const counted = (["inputs", "placement"] as const).filter(
    (key) => !/^\s*[a-z-]*\s*$/i.test(settings[key] ?? ""),
  );
  return {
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
  const { algorithms, auto } = model.catalogue;
  return [
    ...(isWritten(model) ? [model.algorithm] : []),
    ...algorithms,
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
