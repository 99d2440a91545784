// From a diagnosis to what it means for a training step.

import { msg } from "../core/msg.js";
import type { Calibration, Diagnosis } from "../core/types.js";
import type { Settings } from "../model/settings.js";
import { html, nothing } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { canLeave } from "../views/to-explore.js";
import { machineIn, trainOn } from "../views/to-training.js";
import { withFitted } from "../views/training/fitted.js";
import { section } from "./findings.js";

/** A fit that is typically further off than this does not stand for the log. */
const MOST_ERROR = 0.25;

const standsForLog = ({ determinesAlpha, determinesBandwidth, library, error }: Calibration): boolean =>
  determinesAlpha && determinesBandwidth && !library && error <= MOST_ERROR;

/** The fit's closed form with its constants, in which the topology has no part. */
function asMeasured({ algorithm, ranks, alpha, bandwidth }: Calibration, { gpu }: Settings): Settings {
  return {
    ...(gpu && { gpu }),
    ranks: String(ranks),
    algorithm,
    topology: "switch",
    timing: "textbook",
    alpha: `${Number((alpha * 1e6).toPrecision(3))}us`,
    bandwidth: `${Number((bandwidth / 1e9).toPrecision(3))}GB/s`,
  };
}

/** `model` is the scenario of the measured cluster. */
export function trainingSection(context: ViewContext, { fit, verdict }: Diagnosis, model: Settings): unknown {
  if (!canLeave(context) || (model.collective ?? "allreduce") !== "allreduce") return nothing;
  const mended = verdict === "slow" ? machineIn(model) : undefined;
  const ways = [
    ...(fit && standsForLog(fit)
      ? [
          trainOn(
            context,
            withFitted(asMeasured(fit, model), mended),
            msg`Train a model at the measured speed`,
          ),
        ]
      : []),
    // Without a verdict, the model rests on guesses.
    ...(verdict === "unknown"
      ? []
      : [
          trainOn(
            context,
            machineIn(model),
            verdict === "slow" ? msg`Train a model without the fault` : msg`Train a model on this machine`,
          ),
        ]),
  ];
  return ways.length > 0
    ? section(msg`What it means for training`, html`<p class="ways-to-train">${ways}</p>`)
    : nothing;
}
