// Calls into the core that can take long, and so are made in a Worker when they are heavy.
import * as core from "../../pkg/core.js";
import type { Fields } from "../core/fields.js";
import type { Axis, TimeModel } from "../core/types.js";
import type { TOOLS } from "../tools/requests.js";
import { handle, type Progress, type RequestOf, type ResultsOf } from "./requests.js";

type Scenario = { fields: Fields };
/** `rivals` is the text of that setting. */
type Rivals = Scenario & { rivals?: string | undefined };

/** A picture with more cables than this shows only those that carry something. */
const DRAWN_CABLES = 30_000;

const TASKS = {
  /** `mostMessages` is the most that it follows where the closed form will do. */
  cost: ({ fields, mostMessages }: Scenario & { mostMessages?: number }) => core.cost(fields, mostMessages),
  curves: ({ fields, rivals }: Rivals) => core.curves(fields, rivals),
  /** A rank's output is handed back with the verdict on it. */
  checkOutput: ({ fields, rank, buffer }: Scenario & { rank: number; buffer: ArrayBuffer }) => ({
    buffer,
    verdict: core.check(fields, rank, buffer),
  }),
  simulate: ({ fields }: Scenario, progress: Progress) => core.simulate(fields, progress),
  simulationReport: ({ fields }: Scenario, progress: Progress) => core.simulationReport(fields, progress),
  marks: ({ fields, rivals, axis }: Rivals & { axis: Axis }, progress: Progress) =>
    core.marks(fields, rivals, axis, progress),
  chart: ({ fields, rivals, axis }: Rivals & { axis: Axis }, progress: Progress) =>
    core.chart(fields, rivals, axis, progress),
  timetable: ({ fields, timing }: Scenario & { timing: TimeModel }) => core.timetable(fields, timing),
  /** `aspect` is the width of its frame over the height. */
  drawing: ({ fields, aspect }: Scenario & { aspect: number }) => core.network(fields, aspect, DRAWN_CABLES),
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
