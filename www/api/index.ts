// The package's main export. Every call rejects bad input with an AllreduceError.
import * as core from "../../pkg/core.js";
import { AllreduceError } from "../core/errors.js";
import { type Fields, toFields } from "../core/fields.js";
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
import { analyse, type CallOptions, investigate } from "../workers/analyse.js";
import { type Measurement, measure as measureFields } from "../workers/measure.js";
import { inTools, prepare } from "../workers/prepare.js";
import { type FlowCase, readCase } from "./flows.js";
import type { Scenario, ViewKeys } from "./scenario.js";

export { AllreduceError, type ErrorCode } from "../core/errors.js";
export type {
  Calibration,
  Catalogue,
  Cost,
  Curves,
  Diagnosis,
  Drawing,
  Dtype,
  Engine,
  FlowTimes,
  Measurements,
  NcclEstimate,
  Op,
  Problem,
  Proof,
  Reading,
  Rounding,
  Simulation,
  Verdict,
} from "../core/types.js";
export type { Outcome, Row } from "../workers/outcome.js";
export { diagnose, fit, read, type Times } from "./files.js";
export { type Challenge, challenges, grade, type Report } from "./grade.js";
export { run } from "./run.js";
export type { Scenario, ViewKeys } from "./scenario.js";

export type { CallOptions, FlowCase, Measurement };

/** The scenario as the core takes it: as text, with any program recorded and any file read. */
function fieldsOf(scenario: Scenario, signal?: AbortSignal): Promise<Fields> {
  return prepare(toFields(scenario), signal);
}

/** The scenario for running again without a rank. The others keep their ids and their data. */
export async function without(scenario: Scenario, rank: number): Promise<Scenario> {
  if (!Number.isSafeInteger(rank) || rank < 0)
    throw new AllreduceError("invalid-value", "rank: use a whole number from 0.", "rank");
  const fields = await fieldsOf(scenario);
  const all = { ...scenario, ...Object.fromEntries(await inTools({ verb: "without", fields, rank })) };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
}

/** Times the algorithm on this machine's Workers over a range of sizes, and fits α and a bandwidth to that. */
export async function measure(scenario: Scenario = {}, options: CallOptions = {}): Promise<Measurement> {
  return measureFields(await fieldsOf(scenario, options.signal), options);
}

/** The time in the textbook model, which ignores the topology. It allocates no data. */
export async function cost(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Cost> {
  return analyse({ verb: "cost", fields: await fieldsOf(scenario, signal) }, signal);
}

/** Runs the schedule on symbols, to see whether it is right for all inputs. It allocates no data. */
export async function prove(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Proof> {
  return inTools({ verb: "prove", fields: await fieldsOf(scenario, signal) }, signal);
}

/** The time on the scenario's network, whose links the messages share. It allocates no data. */
export async function simulate(scenario: Scenario = {}, options: CallOptions = {}): Promise<Simulation> {
  return investigate({ verb: "simulate", fields: await fieldsOf(scenario, options.signal) }, options);
}

/** When each message arrives, for any traffic on any links. It also takes the case as JSON text. */
export async function simulateFlows(flows: FlowCase | string, options: CallOptions = {}): Promise<FlowTimes> {
  return inTools({ verb: "flows", traffic: readCase(flows) }, options.signal);
}

/** How NCCL ranks its ring against its tree, for GPUs such as `hopper` or `ampere:channels=8,bandwidth=24GB/s`. */
export async function ncclEstimate(scenario: Scenario = {}, gpus = "hopper"): Promise<NcclEstimate> {
  return withCore(async () => core.ncclEstimate(await fieldsOf(scenario), String(gpus)));
}

/** One element's summation tree, result and error under every algorithm, for up to 32 ranks. */
export async function rounding(scenario: Scenario = {}, element = 0): Promise<Rounding> {
  if (!Number.isSafeInteger(element) || element < 0) {
    throw new AllreduceError("invalid-value", "element: use a whole number from 0.", "element");
  }
  return inTools({ verb: "rounding", fields: await fieldsOf(scenario), element });
}

/** The textbook time against size and against ranks, beside up to three rival algorithms. */
export async function curves(scenario: Scenario = {}, rivals?: readonly string[] | string): Promise<Curves> {
  return analyse({
    verb: "curves",
    fields: await prepare(toFields(scenario), undefined, true),
    rivals: rivals === undefined ? rivals : [rivals].flat().join(" "),
  });
}

/** The topology's vertices, cables and figures. For `tree`, each cable is `[parent, child]`. */
export async function network(scenario: Scenario = {}): Promise<Drawing> {
  return withCore(async () => core.network(await fieldsOf(scenario), 1, Number.POSITIVE_INFINITY));
}

/** A picture (`svg`), the cost curves (`csv`) or the schedule as the text of a file. */
export async function exportAs(
  format: "svg" | "csv" | "json" | "mpi" | "msccl" | "goal" | "trace",
  scenario: Scenario & ViewKeys = {},
): Promise<string> {
  return exportText(format, toFields(scenario));
}

/** The algorithms, topologies and scenario keys. */
export async function catalogue(): Promise<Catalogue> {
  return withCore(() => core.catalogue());
}
