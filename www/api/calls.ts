// The calls on a scenario, with their text still marked. index.ts describes and publishes them.

import { CATALOGUE } from "../core/catalogue.js";
import { AllreduceError } from "../core/errors.js";
import { toFields } from "../core/fields.js";
import { withCore } from "../core/load.js";
import type { Prepared } from "../core/prepared.js";
import type {
  Catalogue,
  Cost,
  Curves,
  Drawing,
  FlowTimes,
  LowerBound,
  NcclEstimate,
  Prediction,
  Proof,
  Rounding,
  Simulation,
  Synthesis,
} from "../core/types.js";
import { rivalsIn } from "../model/view-keys.js";
import { analyse, type CallOptions, delegate, runTask } from "../workers/analyse.js";
import { type Measurement, measure as measurePrepared } from "../workers/measure.js";
import {
  asksSynthesis,
  inTools,
  isSynthesized,
  prepare,
  SYNTHESIZED,
  withSynthesis,
} from "../workers/prepare.js";
import { type FlowCase, readCase } from "./flows.js";
import type { Scenario } from "./scenario.js";

/** The scenario as the core takes it: as text, with any program recorded and any file read. */
function prepareCall(scenario: Scenario, signal?: AbortSignal): Promise<Prepared> {
  return prepare(toFields(scenario), signal);
}

export async function without(scenario: Scenario, rank: number): Promise<Scenario> {
  if (!Number.isSafeInteger(rank) || rank < 0)
    throw AllreduceError.at("invalid-value", "rank", "use a whole number from 0.");
  const prepared = await prepareCall(scenario);
  const all = {
    ...scenario,
    ...Object.fromEntries(await inTools({ verb: "without", scenario: prepared, rank })),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
}

export async function measure(scenario: Scenario = {}, options: CallOptions = {}): Promise<Measurement> {
  return measurePrepared(await prepareCall(scenario, options.signal), options);
}

export async function cost(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Cost> {
  return analyse({ verb: "cost", scenario: await prepareCall(scenario, signal) }, signal);
}

export async function predict(scenario: Scenario = {}): Promise<Prediction> {
  return inTools({ verb: "predict", scenario: await prepareCall(scenario) });
}

export async function prove(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Proof> {
  return inTools({ verb: "prove", scenario: await prepareCall(scenario, signal) }, signal);
}

export async function simulate(scenario: Scenario = {}, options: CallOptions = {}): Promise<Simulation> {
  return runTask({ verb: "simulate", scenario: await prepareCall(scenario, options.signal) }, options);
}

export async function synthesize(
  scenario: Scenario = {},
  { signal, onProgress }: CallOptions = {},
): Promise<Synthesis> {
  const given = String(scenario?.algorithm ?? "");
  const choice = (await withCore(() => isSynthesized(given))) ? given : SYNTHESIZED;
  const half = (first: number) => (share: number) => onProgress?.(first + share / 2);
  const made = await withSynthesis(await prepareNetwork(scenario, signal), signal, half(0), choice);
  return inTools({ verb: "synthesis", scenario: made }, signal, half(0.5));
}

export async function lowerBound(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<LowerBound> {
  return inTools({ verb: "lowerBound", scenario: await prepareNetwork(scenario, signal) }, signal);
}

/** The same as `prepareCall`, but it synthesizes nothing. */
async function prepareNetwork(scenario: Scenario, signal?: AbortSignal): Promise<Prepared> {
  const fields = toFields(scenario);
  const kept = await withCore(() =>
    fields.filter(([key, text]) => key !== "algorithm" || !isSynthesized(text)),
  );
  return prepare(kept, signal);
}

export async function simulateFlows(flows: FlowCase | string, options: CallOptions = {}): Promise<FlowTimes> {
  return inTools({ verb: "flows", traffic: readCase(flows) }, options.signal);
}

export async function ncclEstimate(scenario: Scenario = {}, gpus = "hopper"): Promise<NcclEstimate> {
  return inTools({ verb: "ncclEstimate", scenario: await prepareCall(scenario), gpus: String(gpus) });
}

export async function rounding(scenario: Scenario = {}, element = 0): Promise<Rounding> {
  if (!Number.isSafeInteger(element) || element < 0) {
    throw AllreduceError.at("invalid-value", "element", "use a whole number from 0.");
  }
  return inTools({ verb: "rounding", scenario: await prepareCall(scenario), element });
}

export async function curves(scenario: Scenario = {}, rivals?: readonly string[] | string): Promise<Curves> {
  const named = rivals === undefined ? rivals : [rivals].flat().flatMap((each) => rivalsIn(String(each)));
  const prepared = await prepare(toFields(scenario), undefined, true);
  const made = await withCore(() => named?.find(isSynthesized));
  const isOwn = await withCore(() => asksSynthesis(prepared));
  return analyse({
    verb: "curves",
    scenario: made && !isOwn ? await withSynthesis(prepared, undefined, undefined, made) : prepared,
    rivals: named,
  });
}

export async function network(scenario: Scenario = {}): Promise<Drawing> {
  return withCore(async () => delegate({ verb: "network", scenario: await prepareCall(scenario) }, {}));
}

export async function catalogue(): Promise<Catalogue> {
  return structuredClone(CATALOGUE);
}
