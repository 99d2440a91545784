// The trace that is asked for, and what it means for each chunk.

import type { Spot, TimeModel, Trace } from "../../core/types.js";
import type { AsyncTask } from "../../model/async-tasks.js";
import { type AlgorithmResult, drawnScenario } from "../../model/model.js";
import type { Settings } from "../../model/settings.js";
import { spotOf } from "../../model/view-keys.js";
import type { Task } from "../../workers/tasks.js";
import type { ViewContext } from "../context.js";

/** `before` has some of what the chosen chunk will hold, and `onward` all that it held. */
export type Part = "outside" | "before" | "chosen" | "onward";

export function traceTask(
  algorithmResult: AlgorithmResult,
  settings: Settings,
  timing?: TimeModel,
): Task<"trace"> | undefined {
  const spot = spotOf(settings);
  return spot && { verb: "trace", scenario: drawnScenario(algorithmResult), spot, timing };
}

/** A live run has no steps to trace through. */
export function askTrace(
  { model, settings, live, asyncTask }: ViewContext,
  timing?: TimeModel,
): AsyncTask<Trace> | undefined {
  const task = live ? undefined : traceTask(model, settings, timing);
  return task && asyncTask(task, { groupKey: { ...task, spot: undefined }, isHeavy: false });
}

/** The trace on screen. The last one stands in while the next is worked out. */
export function traceOf(context: ViewContext, timing?: TimeModel): Trace | undefined {
  const asked = askTrace(context, timing);
  return asked?.result ?? (asked?.error ? undefined : asked?.earlier);
}

/** Whether two spots are the same chunk, at whichever steps. */
export const isSameChunk = (one: Spot, other: Spot): boolean =>
  one.participant === other.participant && one.chunk === other.chunk;

export function partOf({ spot, stays }: Trace, here: Spot): Part {
  const { step } = here;
  if (isSameChunk(spot, here) && step === spot.step) return "chosen";
  const stay = stays.findLast(
    ({ first, last }) => isSameChunk(first, here) && first.step <= step && step <= last,
  );
  return stay ? (stay.isOnward ? "onward" : "before") : "outside";
}
