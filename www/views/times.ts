// An algorithm's time in both models, for every view that shows one.

import type { Survey, TimeModel } from "../core/types.js";
import type { Entrant } from "../model/model.js";
import type { Study } from "../model/studies.js";
import type { Ready } from "./context.js";

export interface Times {
  /** The network's is unknown until it has been simulated. */
  times: Record<TimeModel, number | undefined>;
  /** The lower bound, where it holds. */
  bounds: Record<TimeModel, number | undefined>;
  survey: Study<Survey> | undefined;
}

export function timesOf({ study }: Ready, { fields, cost }: Entrant): Times {
  const survey = study({ verb: "survey", fields });
  const simulation = survey?.result?.simulation;
  return {
    times: { textbook: cost.seconds, network: simulation?.seconds },
    bounds: { textbook: cost.lowerBound, network: simulation?.textbookBound ?? undefined },
    survey,
  };
}
