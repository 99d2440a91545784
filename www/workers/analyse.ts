// Decides where a task that reads the schedule is done: a light one in this thread, a heavy one in the pool.
import { messagesInCurves, messagesToFollow } from "../../pkg/core.js";
import { toError } from "../core/errors.js";
import { withCore } from "../core/load.js";
import { orWithoutWorkers, withLease } from "./pool.js";
import { type CoreResults, perform, type Task } from "./tasks.js";

/** Following this many messages takes a frame or two. */
export const LIGHT_MESSAGES = 30_000;

/** So do this many reports of progress. They count work, not time, so a task always goes the same way. */
const LIGHT_REPORTS = 8;

export interface CallOptions {
  /** Ends the call's Workers and rejects it with the code `cancelled`. */
  signal?: AbortSignal | undefined;
  /** Hears the share of a long simulation that is done, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

/** A task's result if it comes within some reports of progress. The core must have started. */
export function attempt<Verb extends keyof CoreResults>(
  task: Task<Verb>,
  reports = LIGHT_REPORTS,
): CoreResults[Verb] | undefined {
  try {
    return perform(task, () => reports-- > 0);
  } catch (thrown) {
    if (toError(thrown).code !== "cancelled") throw toError(thrown);
    return undefined;
  }
}

/** Does a task in a Worker, or with `otherwise` where there are none. */
export function delegate<Verb extends keyof CoreResults>(
  task: Task<Verb>,
  { signal, onProgress }: CallOptions,
  otherwise: () => CoreResults[Verb] = () => perform(task),
): Promise<CoreResults[Verb]> {
  return orWithoutWorkers(
    withLease((lease) => lease.analyst(task, onProgress), false, signal),
    otherwise,
  );
}

/** Does a task whose work can be counted beforehand. */
export function analyse<Verb extends "cost" | "curves">(
  task: Task<Verb>,
  signal?: AbortSignal,
): Promise<CoreResults[Verb]> {
  return withCore(() => {
    const messages =
      task.verb === "curves" ? messagesInCurves(task.fields, task.rivals) : messagesToFollow(task.fields);
    return messages <= LIGHT_MESSAGES ? perform(task) : delegate(task, { signal });
  });
}

/** Does a task that reports its progress. How long those take is only known by trying. */
export function investigate<Verb extends keyof CoreResults>(
  task: Task<Verb>,
  options: CallOptions = {},
): Promise<CoreResults[Verb]> {
  return withCore(() => attempt(task) ?? delegate(task, options));
}
