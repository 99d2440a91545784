// The calls on a training step, with their text still marked. index.ts describes and publishes them.

import { toFields } from "../core/fields.js";
import type { Prepared } from "../core/prepared.js";
import type { TimeModel, TrainingCharts, TrainingStep } from "../core/types.js";
import { decode } from "../files.js";
import { timingOf, viewProblem } from "../model/view-keys.js";
import type { CallOptions } from "../workers/analyse.js";
import { prepare } from "../workers/prepare.js";
import { chartStep, timeStep } from "../workers/training.js";
import type { Training } from "./scenario.js";

async function prepareStep(
  given: Training,
  signal?: AbortSignal,
): Promise<[Prepared, TimeModel | undefined]> {
  // Bytes are a file that was read without an encoding, and no list of tiny tensors.
  const fields = toFields(
    given?.model instanceof Uint8Array ? { ...given, model: decode(given.model) } : given,
  );
  const view = Object.fromEntries(fields.filter(([key]) => key === "timing"));
  const problem = viewProblem(view);
  if (problem) throw problem;
  const scenario = fields.filter(([key]) => key !== "timing");
  return [await prepare(scenario, signal), timingOf(view)];
}

export async function trainingStep(
  scenario: Training = {},
  options: CallOptions = {},
): Promise<TrainingStep> {
  return timeStep(...(await prepareStep(scenario, options.signal)), options);
}

export async function trainingCharts(
  scenario: Training = {},
  options: CallOptions = {},
): Promise<TrainingCharts> {
  return chartStep(...(await prepareStep(scenario, options.signal)), options);
}
