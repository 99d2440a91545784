// What the core is asked for a pattern, by the page and by the exports alike.

import type { TimeModel } from "../../core/types.js";
import { type AlgorithmResult, drawnScenario, raceOf } from "../../model/model.js";
import type { Task } from "../../workers/tasks.js";
import type { Size } from "../context.js";
import type { Scene } from "../run.js";
import { roomIn } from "./frame.js";

/** The model whose time runs across, which is that of the timeline beneath. None is the step clock. */
export function patternTiming({ model, settings, live }: Scene): TimeModel | undefined {
  if (model.compared) return raceOf(model, settings) && model.timing;
  return settings.clock === "model" && !live ? "network" : undefined;
}

export function patternTask(
  algorithmResult: AlgorithmResult,
  size: Size,
  timing?: TimeModel,
): Task<"pattern"> {
  return { verb: "pattern", scenario: drawnScenario(algorithmResult), ...roomIn(size), timing };
}
