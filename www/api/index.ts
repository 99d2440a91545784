// The package's main export. Every call rejects bad input with an AllreduceError.
import * as core from "../../pkg/core.js";
import { AllreduceError } from "../core/errors.js";
import { toFields } from "../core/fields.js";
import type { Catalogue, Cost, Curves, Drawing, Proof, Rounding } from "../core/types.js";
import { exportText } from "../export/text.js";
import { analyse, record, withCore } from "../workers/dispatch.js";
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
  Op,
  Problem,
  Proof,
  Rounding,
  Verdict,
} from "../core/types.js";
export type { Outcome, Row } from "./outcome.js";
export type { Scenario, ViewKeys } from "./scenario.js";

export interface CallOptions {
  /** Ends the call's Workers and rejects it with the code `cancelled`. */
  signal?: AbortSignal;
}

/** Runs the algorithm on real data, with a Worker for each rank where there are any. */
export async function run(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Outcome> {
  return toOutcome(await record(toFields(scenario), false, signal));
}

/** The time in the textbook model, which ignores the topology. It allocates no data. */
export async function cost(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Cost> {
  return analyse({ verb: "cost", fields: toFields(scenario) }, signal);
}

/** Runs the schedule on symbols, to see whether it is right for all inputs. It allocates no data. */
export async function prove(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Proof> {
  return analyse({ verb: "prove", fields: toFields(scenario) }, signal);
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

/** The topology's vertices and cables. For `tree`, each cable is `[parent, child]`. */
export async function network(scenario: Scenario = {}): Promise<Drawing> {
  return withCore(() => core.network(toFields(scenario), 1));
}

/** A picture (`svg`) or the cost curves (`csv`) as the text of a file. */
export async function exportAs(format: "svg" | "csv", scenario: Scenario & ViewKeys = {}): Promise<string> {
  return exportText(format, toFields(scenario));
}

/** The algorithms, topologies and scenario keys. */
export async function catalogue(): Promise<Catalogue> {
  return withCore(() => core.catalogue());
}
