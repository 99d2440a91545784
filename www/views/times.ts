// An algorithm's time in both models, for every view that shows one.

import type { SimulationReport, TimeModel } from "../core/types.js";
import type { AsyncTask } from "../model/async-tasks.js";
import type { AlgorithmResult } from "../model/model.js";
import type { ViewContext } from "./context.js";
import { boundOf } from "./synthesis/offer.js";

export interface Times {
  /** The network's is unknown until it has been simulated. */
  times: Record<TimeModel, number | undefined>;
  /** The lower bound, where it holds. */
  bounds: Record<TimeModel, number | undefined>;
  simulationReport: AsyncTask<SimulationReport> | undefined;
}

export function timesOf({ asyncTask }: ViewContext, { scenario, cost }: AlgorithmResult): Times {
  const simulationReport = asyncTask({ verb: "simulationReport", scenario });
  const simulation = simulationReport?.result?.simulation;
  return {
    times: { textbook: cost.seconds, network: simulation?.seconds },
    bounds: { textbook: cost.lowerBound, network: boundOf(simulation) },
    simulationReport,
  };
}
