// A training step's calls into the tools. The timings stay in this thread, since a Worker may be ended at any time.

import type { Prepared } from "../core/prepared.js";
import type { TimeModel, Timings, TrainingCharts, TrainingStep } from "../core/types.js";
import type { CallOptions } from "./calls.js";
import { inTools } from "./prepare.js";

let timings: Timings = [];

function kept<Result>(timed: { result: Result; timings: Timings }): Result {
  timings = timed.timings;
  return timed.result;
}

export async function timeStep(
  scenario: Prepared,
  timing: TimeModel | undefined,
  { signal, onProgress }: CallOptions = {},
): Promise<TrainingStep> {
  return kept(await inTools({ verb: "trainingStep", scenario, timing, timings }, signal, onProgress));
}

export async function chartStep(
  scenario: Prepared,
  timing: TimeModel | undefined,
  { signal, onProgress }: CallOptions = {},
): Promise<TrainingCharts> {
  return kept(await inTools({ verb: "trainingCharts", scenario, timing, timings }, signal, onProgress));
}
