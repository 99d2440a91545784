// Calls into the core that can take long, and so are made in a Worker when they are heavy.

import * as core from "../../pkg/core.js";
import type { Prepared } from "../core/prepared.js";
import type { Axis } from "../core/types.js";
import type { TOOLS } from "../tools/requests.js";
import { handle, type Progress, type RequestOf, type ResultsOf } from "./requests.js";

type Scenario = { scenario: Prepared };
type Rivals = Scenario & { rivals?: string[] | undefined };

/** A picture with more cables than this shows only those that carry something. */
const DRAWN_CABLES = 30_000;

const TASKS = {
  /** `mostMessages` is the most that it follows where the closed form will do. */
  cost: ({ scenario, mostMessages }: Scenario & { mostMessages?: number }) =>
    core.cost(scenario, mostMessages),
  curves: ({ scenario, rivals }: Rivals) => core.curves(scenario, rivals),
  /** A rank's output is handed back with the verdict on it. */
  checkOutput: ({ scenario, rank, buffer }: Scenario & { rank: number; buffer: ArrayBuffer }) => ({
    buffer,
    verdict: core.check(scenario, rank, buffer),
  }),
  simulate: ({ scenario }: Scenario, progress: Progress) => core.simulate(scenario, progress),
  simulationReport: ({ scenario }: Scenario, progress: Progress) => core.simulationReport(scenario, progress),
  marks: ({ scenario, rivals, axis }: Rivals & { axis: Axis }, progress: Progress) =>
    core.marks(scenario, rivals, axis, progress),
  chart: ({ scenario, rivals, axis }: Rivals & { axis: Axis }, progress: Progress) =>
    core.chart(scenario, rivals, axis, progress),
  /** `aspect` is the width of its frame over the height. */
  drawing: ({ scenario, aspect, marks }: Scenario & { aspect: number; marks?: number }) =>
    core.network(scenario, aspect, DRAWN_CABLES, marks),
  /** The same with every cable. */
  network: ({ scenario }: Scenario) => core.network(scenario, 1, Number.POSITIVE_INFINITY),
};

export type CoreResults = ResultsOf<typeof TASKS>;
export type CoreTask<Verb extends keyof CoreResults = keyof CoreResults> = RequestOf<typeof TASKS, Verb>;

type AllHandlers = typeof TASKS & typeof TOOLS;
export type Results = ResultsOf<AllHandlers>;
/** A call into either module. */
export type Task<Verb extends keyof Results = keyof Results> = RequestOf<AllHandlers, Verb>;

export function isCoreTask(task: Task): task is CoreTask {
  return task.verb in TASKS;
}

export function perform<Verb extends keyof CoreResults>(
  task: CoreTask<Verb>,
  progress: Progress = () => true,
): CoreResults[Verb] {
  return handle(TASKS, task, progress) as CoreResults[Verb];
}
