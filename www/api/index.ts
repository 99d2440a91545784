// The package's main export. Every call rejects bad input with an AllreduceError.
import * as core from "../../pkg/core.js";
import { AllreduceError } from "../core/errors.js";
import { toFields } from "../core/fields.js";
import { withCore } from "../core/load.js";
import type {
  Catalogue,
  Cost,
  Curves,
  Drawing,
  FlowTimes,
  NcclEstimate,
  Proof,
  Rounding,
  Simulation,
} from "../core/types.js";
import { exportText } from "../export/text.js";
import { changesWithout } from "../model/faults.js";
import { analyse, type CallOptions, delegate, investigate } from "../workers/analyse.js";
import { record } from "../workers/dispatch.js";
import { type Measurement, measure as measureFields } from "../workers/measure.js";
import { type FlowCase, readCase } from "./flows.js";
import { type Outcome, toOutcome } from "./outcome.js";
import type { Scenario, ViewKeys } from "./scenario.js";

export { AllreduceError, type ErrorCode } from "../core/errors.js";
export type {
  Catalogue,
  Cost,
  Curves,
  Drawing,
  Dtype,
  Engine,
  FlowTimes,
  NcclEstimate,
  Op,
  Problem,
  Proof,
  Rounding,
  Simulation,
  Verdict,
} from "../core/types.js";
export type { Outcome, Row } from "./outcome.js";
export type { Scenario, ViewKeys } from "./scenario.js";

export type { CallOptions, FlowCase, Measurement };

const LIGHT_FLOWS = 200;

/** Runs the algorithm on real data, with a Worker for each rank where there are any. */
export async function run(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Outcome> {
  return toOutcome(await record(toFields(scenario), { signal }));
}

/** The scenario for running again without a rank. The others keep their ids and their data. */
export async function without(scenario: Scenario, rank: number): Promise<Scenario> {
  if (!Number.isSafeInteger(rank) || rank < 0)
    throw new AllreduceError("invalid-value", "rank: use a whole number from 0.", "rank");
  const all = { ...scenario, ...(await withCore(() => changesWithout(toFields(scenario), rank))) };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
}

/** Times the algorithm on this machine's Workers over a range of sizes, and fits α and a bandwidth to that. */
export async function measure(scenario: Scenario = {}, options: CallOptions = {}): Promise<Measurement> {
  return measureFields(toFields(scenario), options);
}

/** The time in the textbook model, which ignores the topology. It allocates no data. */
export async function cost(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Cost> {
  return analyse({ verb: "cost", fields: toFields(scenario) }, signal);
}

/** Runs the schedule on symbols, to see whether it is right for all inputs. It allocates no data. */
export async function prove(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Proof> {
  return analyse({ verb: "prove", fields: toFields(scenario) }, signal);
}

/** The time on the scenario's network, whose links the messages share. It allocates no data. */
export async function simulate(scenario: Scenario = {}, options: CallOptions = {}): Promise<Simulation> {
  return investigate({ verb: "simulate", fields: toFields(scenario) }, options);
}

/** When each message arrives, for any traffic on any links. It also takes the case as JSON text. */
export async function simulateFlows(flows: FlowCase | string, options: CallOptions = {}): Promise<FlowTimes> {
  const traffic = readCase(flows);
  const task = { verb: "flows" as const, fields: [], traffic };
  return traffic.messages.length <= LIGHT_FLOWS ? investigate(task) : withCore(() => delegate(task, options));
}

/** How NCCL ranks its ring against its tree, for GPUs such as `hopper` or `ampere:channels=8,bandwidth=24GB/s`. */
export async function ncclEstimate(scenario: Scenario = {}, gpus = "hopper"): Promise<NcclEstimate> {
  return withCore(() => core.ncclEstimate(toFields(scenario), String(gpus)));
}

/** One element's summation tree, result and error under every algorithm, for up to 32 ranks. */
export async function rounding(scenario: Scenario = {}, element = 0): Promise<Rounding> {
  if (!Number.isSafeInteger(element) || element < 0) {
    throw new AllreduceError("invalid-value", "element: use a whole number from 0.", "element");
  }
  return withCore(() => core.rounding(toFields(scenario), element));
}

/** The textbook time against size and against ranks, beside up to three rival algorithms. */
export async function curves(scenario: Scenario = {}, rivals?: readonly string[] | string): Promise<Curves> {
  return analyse({
    verb: "curves",
    fields: toFields(scenario),
    rivals: rivals === undefined ? rivals : [rivals].flat().join(" "),
  });
}

/** The topology's vertices, cables and figures. For `tree`, each cable is `[parent, child]`. */
export async function network(scenario: Scenario = {}): Promise<Drawing> {
  return withCore(() => core.network(toFields(scenario), 1, Number.POSITIVE_INFINITY));
}

/** A picture (`svg`) or the cost curves (`csv`) as the text of a file. */
export async function exportAs(format: "svg" | "csv", scenario: Scenario & ViewKeys = {}): Promise<string> {
  return exportText(format, toFields(scenario));
}

/** The algorithms, topologies and scenario keys. */
export async function catalogue(): Promise<Catalogue> {
  return withCore(() => core.catalogue());
}
