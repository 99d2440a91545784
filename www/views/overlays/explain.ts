// What each overlay asks the tools, and what it makes of the answer.

import type { LowerBound, Synthesis } from "../../core/types.js";
import type { Model } from "../../model/model.js";
import type { Settings } from "../../model/settings.js";
import { type Overlay, overlayOf } from "../../model/view-keys.js";
import { algorithmIn } from "../../model/written.js";
import type { Task } from "../../workers/tasks.js";
import { boundExplained } from "./bound.js";
import { changeExplained } from "./change.js";
import type { Explanation } from "./panes.js";
import { chosenTree, treeExplained } from "./tree.js";

export function overlayTask(
  { scenario }: Model,
  overlay: Overlay | undefined,
): Task<"lowerBound" | "synthesis"> {
  return { verb: overlay === "bound" ? "lowerBound" : "synthesis", scenario };
}

/** `answer` is that to the `overlayTask` of an overlay that is shown. */
export function explained(
  model: Model,
  settings: Settings,
  answer: LowerBound | Synthesis,
  followed?: number,
): Explanation {
  if ("reason" in answer) return boundExplained(answer);
  const tree = chosenTree(answer, settings);
  if (!tree || !answer.full)
    return { heading: "", remark: answer.summary, legend: "", panes: [{ draw: () => [""] }] };
  if (overlayOf(settings) === "trees") return treeExplained(answer, tree, followed);
  const { algorithm } = answer.catalogue;
  return changeExplained(answer, answer.full, algorithmIn(model.catalogue, algorithm)?.title ?? algorithm);
}
