// What each overlay asks the tools, and what it makes of the answer.

import { msg } from "../../core/msg.js";
import type { LowerBound, Synthesis } from "../../core/types.js";
import type { Model } from "../../model/model.js";
import type { Settings } from "../../model/settings.js";
import { asksSynthesis } from "../../model/synthesis.js";
import { type Overlay, overlayOf } from "../../model/view-keys.js";
import { algorithmIn } from "../../model/written.js";
import type { Task } from "../../workers/tasks.js";
import { boundExplained } from "./bound.js";
import { changeExplained } from "./change.js";
import type { Explanation } from "./panes.js";
import { chosenTree, treeExplained } from "./tree.js";

const BARE: Pick<Explanation, "legend" | "panes"> = { legend: "", panes: [{ draw: () => [""] }] };

/** None where it is about a synthesized schedule, and the scenario has not asked for one. */
export function overlayTask(
  { scenario }: Model,
  overlay: Overlay | undefined,
): Task<"lowerBound" | "synthesis"> | undefined {
  if (overlay === "bound") return { verb: "lowerBound", scenario };
  return asksSynthesis(scenario) ? { verb: "synthesis", scenario } : undefined;
}

/** `answer` is that to `overlayTask`. */
export function explained(
  model: Model,
  settings: Settings,
  answer: LowerBound | Synthesis | undefined,
  followed?: number,
): Explanation {
  if (!answer)
    return {
      ...BARE,
      heading: msg`This picture needs a synthesized schedule.`,
      remark: msg`The algorithm here is ${model.algorithm.title}.`,
    };
  if ("reason" in answer) return boundExplained(answer);
  const tree = chosenTree(answer, settings);
  if (!tree || !answer.full) return { ...BARE, heading: msg`No trees run here.`, remark: answer.summary };
  if (overlayOf(settings) === "trees") return treeExplained(answer, tree, followed);
  const { algorithm } = answer.catalogue;
  return changeExplained(answer, answer.full, algorithmIn(model.catalogue, algorithm)?.title ?? algorithm);
}
