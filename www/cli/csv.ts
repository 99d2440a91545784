// Results as a header and rows, in seconds and bytes, so that the rows of a sweep line up.
import { english, joined } from "../core/msg.js";
import type { Cost, Simulation, TrainingStep } from "../core/types.js";
import { csvOf } from "../export/csv-rows.js";
import { transfersTable } from "../export/training.js";

function rowOf(fields: Record<string, string | number | null | undefined>): string {
  return csvOf([Object.keys(fields), Object.values(fields)]).trimEnd();
}

export function costCsv(cost: Cost): string {
  const { algorithm, collective, ranks, bytes, hardware, seconds, exact, lowerBound, algbw, busbw } = cost;
  return rowOf({
    ...{ algorithm, collective, ranks, bytes, ...hardware, seconds, exact, lowerBound, algbw, busbw },
    steps: cost.steps,
    messages: cost.volume?.messages,
    notes: english(joined(cost.notes, " ")),
  });
}

export function simulationCsv(simulation: Simulation): string {
  const { algorithm, seconds, algbw, busbw, messages, bottleneck, notes } = simulation;
  return rowOf({
    algorithm,
    seconds,
    algbw,
    busbw,
    messages,
    bottleneck: english(bottleneck),
    notes: english(joined(notes, " ")),
    lowerBound: simulation.isBounded ? simulation.lowerBound : null,
  });
}

export function transfersCsv(step: TrainingStep): string {
  return csvOf(transfersTable(step)).trimEnd();
}
