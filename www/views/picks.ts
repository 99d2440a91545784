// What picking an algorithm or a topology changes, so that the picture that follows shows its idea.

import { withConventions } from "../conventions.js";
import * as format from "../format/index.js";
import type { Model } from "../model/model.js";
import { isWritten } from "../model/model.js";
import type { Changes } from "../model/settings.js";
import { nameIn, ranksIn } from "../model/written.js";
import type { ChoiceState, ViewContext } from "./context.js";

/** Marks a preset among the topologies, since a name can be both. */
export const PRESET = "preset ";

/** An algorithm with the options that suit the stage. */
export function staged({ catalogue }: Model, name: string): string {
  const options = catalogue.algorithms.find((algorithm) => algorithm.name === name)?.forTheStage;
  return options ? `${name}:${options}` : name;
}

export function toTopology({ model, settings, shows }: ChoiceState, name: string): Changes {
  // These name the links of the topology that is left.
  const left: Changes = { slow: null, cut: null, step: null };
  const canResize = shows("ranks") && !ranksIn(settings).impliesRanks;
  const preset = model.catalogue.presets.find((each) => PRESET + each.name === name);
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

export function toAlgorithm(context: ChoiceState, name: string): Changes {
  const { model, shows } = context;
  const homes = model.catalogue.algorithms.find((algorithm) => algorithm.name === name)?.atHomeOn ?? [];
  const home = shows("topology") && !homes.includes(nameIn(model.cost.topology)) && homes[0];
  return {
    ...(home && toTopology(context, home)),
    algorithm: staged(model, name),
    program: null,
    schedule: null,
    step: null,
    fault: null,
  };
}

/** The algorithm asked for, which a fallback may stand in for. */
export function algorithmName({ settings, model }: ViewContext): string {
  if (isWritten(model)) return model.algorithm.name;
  const usual = model.catalogue.collectives.find(([name]) => name === model.cost.collective)?.[1];
  return nameIn(settings.algorithm?.trim() || (usual ?? ""));
}
