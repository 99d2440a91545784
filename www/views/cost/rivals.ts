// The rivals on the chart. Those of a synthesized schedule start with the best built-in algorithm.

import { withoutKeys } from "../../core/prepared.js";
import { bestRivalTask, rivalsOf } from "../../model/synthesis.js";
import type { ViewContext } from "../context.js";

export function chartedRivals({ model, settings, asyncTask, isBehind }: ViewContext): string[] {
  const task = bestRivalTask(model, settings);
  // While the size is dragged, the best at the last size stands in.
  const groupKey = withoutKeys(model.scenario, ["bytes"]).fields;
  const found = task && asyncTask(task, { groupKey, isHeavy: true, isDeferred: isBehind });
  return rivalsOf(model, found?.result ?? found?.earlier);
}
