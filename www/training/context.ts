// Explore's pickers and fields read a model of one collective. Here they get the step's machine and algorithm in its place.

import type { TrainingCatalogue, TrainingStep } from "../core/types.js";
import type { Model } from "../model/model.js";
import { NCCL } from "../model/prediction.js";
import type { Changes, Settings } from "../model/settings.js";
import { algorithmIn } from "../model/written.js";
import type { ChoiceState, ViewContext } from "../views/context.js";
import { someLink } from "../views/more.js";
import type { TrainingState } from "./state.js";

export type TrainingContext = ViewContext & {
  catalogue: TrainingCatalogue;
  /** The latest step that could be timed. */
  step: TrainingStep | undefined;
  /** The settings that it is of. */
  stepSettings: Settings | undefined;
  /** The name of a link that the step's machine has, once that is known. */
  someLink(): string | undefined;
  giveWay: TrainingState["giveWay"];
};

/** The model that was on screen when a choice was made. */
const modelsAt = new WeakMap<ChoiceState, Model>();

/** GPUs run NCCL here without being told to, so it is not written down to outlast them. */
function withoutNccl(changes: Changes): Changes {
  return changes.algorithm === NCCL ? { ...changes, algorithm: null } : changes;
}

export function trainingContext(
  context: ViewContext,
  state: TrainingState,
  catalogue: TrainingCatalogue,
): TrainingContext {
  const [{ decision }, { timed, isBehind }] = [context, state];
  const algorithm = timed && algorithmIn(context.model.catalogue, timed.step.algorithm);
  const model = { ...context.model, ...(timed && { cost: timed.machine }), ...(algorithm && { algorithm }) };
  const asSeen = (from: ChoiceState): ChoiceState => ({ ...from, model: modelsAt.get(from) ?? model });
  return {
    ...context,
    catalogue,
    step: timed?.step,
    stepSettings: timed?.settings,
    someLink: () => timed && someLink(context, timed.scenario, timed.step.job.ranks),
    giveWay: (other) => state.giveWay(other),
    model,
    isBehind: isBehind && !context.isOutdated,
    decision: decision && { ...decision, from: asSeen(decision.from) },
    choose: (asked, changesFor) =>
      context.choose(asked, (from) => {
        if (!modelsAt.has(from)) modelsAt.set(from, model);
        const changes = changesFor(asSeen(from));
        return asked.includes("algorithm") ? changes : withoutNccl(changes);
      }),
    // No collective is simulated here by itself.
    asyncTask: () => undefined,
  };
}
