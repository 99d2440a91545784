// What a healthy machine measures, and whether that leads the simulation.

import { toError } from "../core/errors.js";
import { textIn } from "../core/fields.js";
import type { Prepared } from "../core/prepared.js";
import type { Catalogue, Prediction, Preset } from "../core/types.js";
import type { ToolResponses } from "../tools/requests.js";
import { inTools } from "../workers/prepare.js";
import type { Model } from "./model.js";
import type { Settings } from "./settings.js";
import { timingOf } from "./view-keys.js";
import { healthy } from "./written.js";

/** The algorithm that the prediction is of. */
export const NCCL = "nccl";

export type ChartedPrediction = ToolResponses["predictWithCharts"];

/** What a preset gives a key. */
export function presetValue(preset: Preset | undefined, key: string): string | undefined {
  return preset?.fields.find(([name]) => name === key)?.[1];
}

export function presetNamed({ presets }: Catalogue, text: string | undefined): Preset | undefined {
  return presets.find(({ name }) => name === text?.trim().toLowerCase());
}

/** None unless the scenario names its GPUs, has two or more, and has a collective that is predicted. */
export async function predictionOf(
  scenario: Prepared,
  catalogue: Catalogue,
  signal: AbortSignal,
): Promise<ChartedPrediction | undefined> {
  const preset = presetNamed(catalogue, textIn(scenario.fields, "preset"));
  if (!textIn(scenario.fields, "gpu")?.trim() && !presetValue(preset, "gpu")) return undefined;
  return inTools({ verb: "predictWithCharts", scenario }, signal).catch((thrown) => {
    if (["internal", "cancelled"].includes(toError(thrown).code)) throw thrown;
    return undefined;
  });
}

/** The prediction, where it is of what runs, nothing is slow, cut or late, and no other model is asked for. */
export function leadingPrediction(model: Model, settings: Settings): Prediction | undefined {
  const leads = model.algorithm.name === NCCL && !healthy(model.scenario) && !timingOf(settings);
  return leads ? model.prediction : undefined;
}
