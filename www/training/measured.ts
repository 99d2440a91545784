// The charts of a machine that is a log's fit. The fit has no nodes or NICs, and holds only for the GPUs that ran.

import { msg } from "../core/msg.js";
import type { TrainingCharts, TrainingStep, TrainingWhatIf } from "../core/types.js";
import { changed, restoring, type Settings, scenarioOf } from "../model/settings.js";
import { timingOf } from "../model/view-keys.js";
import { fittedIn, TIMED_BY } from "../views/training/fitted.js";
import type { CallOptions } from "../workers/calls.js";
import { prepare } from "../workers/prepare.js";
import { timeStep } from "../workers/training.js";

async function mending(settings: Settings, mended: Settings, options: CallOptions): Promise<TrainingWhatIf> {
  const changes = restoring(mended, TIMED_BY);
  const after = changed(settings, changes);
  const scenario = await prepare(scenarioOf(after), options.signal);
  const { seconds, exposed } = await timeStep(scenario, timingOf(after), options);
  return { change: msg`Mend the fault`, changes: Object.entries(changes), seconds, exposed };
}

/** Leaves out what changes such a machine, and puts mending its fault first. */
export async function forMeasured(
  charts: TrainingCharts,
  step: TrainingStep,
  settings: Settings,
  options: CallOptions,
): Promise<TrainingCharts> {
  const fitted = fittedIn(settings);
  if (!fitted) return charts;
  // A link may have been edited, and the other remedies hold without this one.
  const remedy = fitted.mended && (await mending(settings, fitted.mended, options).catch(() => undefined));
  options.signal?.throwIfAborted();
  const others = charts.whatIfs.filter(({ changes }) =>
    changes.every(([key]) => !TIMED_BY.some((each) => each === key)),
  );
  return {
    ...charts,
    curves: charts.curves.filter(({ axis }) => axis !== "ranks"),
    whatIfs: remedy && remedy.seconds < step.seconds ? [remedy, ...others] : others,
  };
}
