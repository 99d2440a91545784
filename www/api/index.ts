// The package's main export. Results are in English, and every call rejects bad input with an AllreduceError.
import { toFields } from "../core/fields.js";
import { exportText } from "../export/text.js";
import type { CallOptions } from "../workers/analyse.js";
import * as calls from "./calls.js";
import * as files from "./files.js";
import type { FlowCase } from "./flows.js";
import * as grading from "./grade.js";
import { published } from "./published.js";
import {
  type Calibration,
  type Catalogue,
  type Cost,
  type Curves,
  type Diagnosis,
  type Drawing,
  type FlowTimes,
  type LowerBound,
  type Measurement,
  type NcclEstimate,
  type Prediction,
  type Proof,
  publishedReport,
  type Reading,
  type Report,
  type Rounding,
  type Simulation,
  type Synthesis,
  type TrainingCharts,
  type TrainingStep,
} from "./results.js";
import type { Cluster, Scenario, Training, ViewKeys } from "./scenario.js";
import * as training from "./training.js";

export { AllreduceError, type ErrorCode } from "../core/errors.js";
export type { Dtype, Engine, Op, Verdict } from "../core/types.js";
export type { Row } from "../workers/outcome.js";
export type { Times } from "./files.js";
export { type Challenge, challenges, type GradeOptions } from "./grade.js";
export type {
  Calibration,
  Catalogue,
  Cost,
  Curves,
  Diagnosis,
  Drawing,
  FlowTimes,
  LowerBound,
  Measurement,
  Measurements,
  NcclEstimate,
  Outcome,
  Prediction,
  Problem,
  Proof,
  Reading,
  Report,
  Rounding,
  Simulation,
  Synthesis,
  TrainingCharts,
  TrainingStep,
} from "./results.js";
export { run } from "./run.js";

export type { CallOptions, Cluster, FlowCase, Scenario, Training, ViewKeys };

/** The scenario for running again without a rank. The others keep their ids and their data. */
export async function without(scenario: Scenario, rank: number): Promise<Scenario> {
  return calls.without(scenario, rank);
}

/** Times the algorithm on this machine's Workers over a range of sizes, and fits α and a bandwidth to that. */
export async function measure(scenario: Scenario = {}, options: CallOptions = {}): Promise<Measurement> {
  return published(await calls.measure(scenario, options));
}

/** The time in the textbook model, which ignores the topology. It allocates no data. */
export async function cost(scenario: Scenario = {}, options: CallOptions = {}): Promise<Cost> {
  return published(await calls.cost(scenario, options));
}

/** What nccl-tests measures on a healthy machine of the scenario's GPUs, with a range and NCCL's likely choice. */
export async function predict(scenario: Scenario = {}): Promise<Prediction> {
  return published(await calls.predict(scenario));
}

/** Runs the schedule on symbols, to see whether it is right for all inputs. It allocates no data. */
export async function prove(scenario: Scenario = {}, options: CallOptions = {}): Promise<Proof> {
  return published(await calls.prove(scenario, options));
}

/** The time on the scenario's network, whose links the messages share. It allocates no data. */
export async function simulate(scenario: Scenario = {}, options: CallOptions = {}): Promise<Simulation> {
  return published(await calls.simulate(scenario, options));
}

/** The time that no algorithm in which only ranks combine can beat on the scenario's network, and the links that set it. */
export async function lowerBound(scenario: Scenario = {}, options: CallOptions = {}): Promise<LowerBound> {
  return published(await calls.lowerBound(scenario, options));
}

/** The trees of the algorithm `synthesized` for a scenario, and their time beside the catalogue's best. */
export async function synthesize(scenario: Scenario = {}, options: CallOptions = {}): Promise<Synthesis> {
  return published(await calls.synthesize(scenario, options));
}

/** The time of a training step, the part of it that waits for the network, its transfers and a GPU's memory. */
export async function trainingStep(
  scenario: Training = {},
  options: CallOptions = {},
): Promise<TrainingStep> {
  return published(await training.trainingStep(scenario, options));
}

/** A training step's time against the bucket size, the GPUs and the tokens, and the changes that would shorten it. */
export async function trainingCharts(
  scenario: Training = {},
  options: CallOptions = {},
): Promise<TrainingCharts> {
  return published(await training.trainingCharts(scenario, options));
}

/** When each message arrives, for any traffic on any links. It also takes the case as JSON text. */
export async function simulateFlows(flows: FlowCase | string, options: CallOptions = {}): Promise<FlowTimes> {
  return published(await calls.simulateFlows(flows, options));
}

/** How NCCL ranks its ring against its tree, for GPUs such as `hopper` or `ampere:channels=8,bandwidth=24GB/s`. */
export async function ncclEstimate(scenario: Scenario = {}, gpus = "hopper"): Promise<NcclEstimate> {
  return published(await calls.ncclEstimate(scenario, gpus));
}

/** One element's summation tree, result and error under every algorithm, for up to 32 ranks. */
export async function rounding(scenario: Scenario = {}, element = 0): Promise<Rounding> {
  return published(await calls.rounding(scenario, element));
}

/** The textbook time against size and against ranks, beside up to three rival algorithms. */
export async function curves(scenario: Scenario = {}, rivals?: readonly string[] | string): Promise<Curves> {
  return published(await calls.curves(scenario, rivals));
}

/** The topology's vertices, cables and figures. For `tree`, each cable is `[parent, child]`. */
export async function network(scenario: Scenario = {}): Promise<Drawing> {
  return published(await calls.network(scenario));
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
  return published(await calls.catalogue());
}

/** Recognises a benchmark's log, a topology or a schedule, as text or as a file's bytes. */
export async function read(file: string | Uint8Array, options: CallOptions = {}): Promise<Reading> {
  return published(await files.read(file, options));
}

/** The α and the bandwidth that explain measured times best, under the scenario's algorithm. */
export async function fit(
  times: files.Times,
  scenario: Scenario = {},
  options: CallOptions = {},
): Promise<Calibration> {
  return published(await files.fit(times, scenario, options));
}

/** Whether measured times are those of a healthy cluster, and if not, the likely causes. */
export async function diagnose(
  times: files.Times,
  scenario: Cluster = {},
  options: CallOptions = {},
): Promise<Diagnosis> {
  return published(await files.diagnose(times, scenario, options));
}

/** The lab's verdict on a program or a schedule file, for a challenge's name or the text of its file. */
export async function grade(
  challenge: string,
  submission: string,
  options: grading.GradeOptions = {},
): Promise<Report> {
  return publishedReport(await grading.grade(challenge, submission, options));
}
