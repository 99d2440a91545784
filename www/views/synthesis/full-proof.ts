import type { Proof } from "../../core/types.js";
import type { AsyncTask } from "../../model/async-tasks.js";
import { isSmallVersion } from "../../model/model.js";
import type { ViewContext } from "../context.js";

/** The proof of the schedule that is timed. That of a small version only counts if it has failed. */
export function fullProof({ model, asyncTask, isBehind }: ViewContext): {
  proof: Proof | undefined;
  proving?: AsyncTask<Proof> | undefined;
} {
  if (model.proof && !(model.proof.correct && isSmallVersion(model))) return { proof: model.proof };
  const isHeavy = model.algorithm === model.catalogue.synthesized;
  // It is dropped while the next schedule is made.
  const proving = asyncTask({ verb: "prove", scenario: model.scenario }, { isHeavy, isDeferred: isBehind });
  return { proof: proving?.result, proving };
}
