// Decides where a task that reads the schedule is done: a light one in this thread, a heavy one in the pool.
import { messagesInCurves, messagesToFollow } from "../../pkg/core.js";
import { AllreduceError, toError } from "../core/errors.js";
import { withCore } from "../core/load.js";
import { msg } from "../core/msg.js";
import { type CallOptions, orWithoutWorkers } from "./calls.js";
import type { Progress } from "./requests.js";
import { type CoreResults, type CoreTask, perform } from "./tasks.js";

/** Following this many messages takes a frame or two. */
export const LIGHT_MESSAGES = 30_000;

/** So do this many reports of progress. They count work, not time, so a task always goes the same way. */
const LIGHT_REPORTS = 8;

/** Without Workers, a view's task may hold the page for about this many milliseconds. */
const MOST_BLOCKING_MS = 500;

export type { CallOptions };

/** The result of some work, if it comes within some reports of progress. */
function within<Result>(
  reports: number,
  work: (progress: Progress) => Result,
): { result: Result } | undefined {
  let left = reports;
  try {
    return { result: work(() => left-- > 0) };
  } catch (thrown) {
    const error = toError(thrown);
    if (error.code !== "cancelled") throw error;
    return undefined;
  }
}

/** A task's result if it is light. The core must have started. */
export function attempt<Verb extends keyof CoreResults>(task: CoreTask<Verb>): CoreResults[Verb] | undefined {
  return within(LIGHT_REPORTS, (progress) => perform(task, progress))?.result;
}

/** Does a view's work in this thread because there are no Workers, unless that would hold the page for long. */
export function withinTimeLimit<Result>(work: (progress: Progress) => Result): Result {
  const done = within(MOST_BLOCKING_MS, work);
  if (done) return done.result;
  throw new AllreduceError(
    "limit",
    msg`This takes too long to work out without Workers, which are not available here.`,
  );
}

/** Does a task in a Worker, or with `otherwise` where there are none. */
export function delegate<Verb extends keyof CoreResults>(
  task: CoreTask<Verb>,
  options: CallOptions,
  otherwise: () => CoreResults[Verb] = () => perform(task),
): Promise<CoreResults[Verb]> {
  return orWithoutWorkers(
    import("./index.js").then(({ corePool, TASK_WORKER }) =>
      corePool.perform(TASK_WORKER, task, options),
    ) as Promise<CoreResults[Verb]>,
    otherwise,
  );
}

/** Does a task whose work can be counted beforehand. */
export function analyse<Verb extends "cost" | "curves">(
  task: CoreTask<Verb>,
  signal?: AbortSignal,
): Promise<CoreResults[Verb]> {
  return withCore(() => {
    const asked = task as CoreTask<"cost" | "curves">;
    const messages =
      asked.verb === "curves"
        ? messagesInCurves(asked.scenario, asked.rivals)
        : messagesToFollow(asked.scenario, asked.mostMessages);
    return messages <= LIGHT_MESSAGES ? perform(task) : delegate(task, { signal });
  });
}

/** Does a task that reports its progress. How long those take is only known by trying. */
export function runTask<Verb extends keyof CoreResults>(
  task: CoreTask<Verb>,
  options: CallOptions = {},
): Promise<CoreResults[Verb]> {
  return withCore(() => attempt(task) ?? delegate(task, options));
}
