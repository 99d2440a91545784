// The machine that a step runs on, with its defaults filled in.

import { msg, plural, type Words } from "../../core/msg.js";
import { type Prepared, withKeys, withoutKeys } from "../../core/prepared.js";
import { type Catalogue, type Cost, SCENARIO_KEYS } from "../../core/types.js";
import * as format from "../../format/index.js";
import { presetNamed, presetValue } from "../../model/prediction.js";
import { nameIn, optionsIn } from "../../model/written.js";
import { perform } from "../../workers/tasks.js";
import { MACHINE_KEYS } from "../to-training.js";
import { count } from "./words.js";

/** A scenario of the machine alone, with this many GPUs. */
export function machineAlone(scenario: Prepared, ranks: number): Prepared {
  const others = SCENARIO_KEYS.filter((key) => key === "ranks" || !MACHINE_KEYS.includes(key));
  return withKeys(withoutKeys(scenario, others), [["ranks", String(ranks)]]);
}

export function machineOf(scenario: Prepared, ranks: number): Cost {
  return perform({ verb: "cost", scenario: machineAlone(scenario, ranks), mostMessages: 0 });
}

/** The size of a node, if the topology is a cluster. */
export function perNodeIn(topology: string): string | undefined {
  return nameIn(topology) === "cluster" ? optionsIn(topology, "per-node").get("per-node") : undefined;
}

export const idealGpus = (ranks: number): Words => plural(ranks, "ideal GPU", "ideal GPUs");

/** Such as "16 A100s in nodes of 8, with links of 25 GB/s". */
export function machineText(catalogue: Catalogue, { fields }: Prepared, machine: Cost): Words {
  const { ranks, topology, hardware } = machine;
  const { gpu, preset } = Object.fromEntries(fields);
  const name = gpu?.trim() || presetValue(presetNamed(catalogue, preset), "gpu");
  const title = catalogue.gpuModels.find((each) => each.name === nameIn(name ?? ""))?.title;
  if (ranks === 1) return msg`one ${title ?? idealGpus(ranks)}`;
  const gpus = title ? msg`${title}s` : idealGpus(ranks);
  const perNode = perNodeIn(topology);
  const network = catalogue.topologies.find((each) => each.name === nameIn(topology))?.title;
  const where = perNode ? msg`in nodes of ${perNode}` : msg`over ${network ?? msg`your topology`}`;
  return msg`${count(ranks)} ${gpus} ${where}, with links of ${format.rate(hardware.bandwidth)}`;
}
