// Decides where a task is done: light ones here, heavy ones and Worker runs in the hub.
import { Coordinator, messagesToFollow } from "../../pkg/core.js";
import { toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { loadCore } from "../core/load.js";
import type { Brief } from "../core/types.js";
import { inHub } from "./client.js";
import type { Recording } from "./conduct.js";
import { perform, type Results, type Task } from "./tasks.js";

/** Work below both of these takes a few frames at most. */
const LIGHT_MESSAGES = 50_000;
const LIGHT_BYTES = 16 * 2 ** 20;

const NO_WORKERS = "Workers are not available here, so the ranks took turns in one thread.";

/** Calls into the core once it has started, and gives whatever is thrown a code. */
export async function withCore<T>(call: () => T | Promise<T>): Promise<T> {
  await loadCore();
  try {
    return await call();
  } catch (thrown) {
    throw toError(thrown);
  }
}

async function inHubIfPossible<Verb extends keyof Results>(
  task: Task<Verb>,
  isLarge: boolean,
  signal?: AbortSignal,
): Promise<Results[Verb]> {
  try {
    return await inHub(task, isLarge, signal);
  } catch (thrown) {
    if (toError(thrown).code !== "worker-failed") throw thrown;
    return perform(task);
  }
}

/** Does a task that reads the schedule but runs no data. */
export function analyse<Verb extends Exclude<keyof Results, "run">>(
  task: Task<Verb>,
  signal?: AbortSignal,
): Promise<Results[Verb]> {
  return withCore(() =>
    messagesToFollow(task.fields) > LIGHT_MESSAGES ? inHubIfPossible(task, false, signal) : perform(task),
  );
}

/** Runs a scenario on the engine that it asks for, or in one thread where there are no Workers. */
export function record(fields: Fields, filmed: boolean, signal?: AbortSignal): Promise<Recording> {
  return withCore(async () => {
    const { engine, dataBytes, messages } = briefOf(fields, filmed);
    const task: Task<"run"> = { verb: "run", fields, filmed, onWorkers: engine !== "single-thread" };
    const isLarge = dataBytes > LIGHT_BYTES || messages > LIGHT_MESSAGES;
    const recording = await (task.onWorkers || isLarge
      ? inHubIfPossible(task, isLarge, signal)
      : perform(task));
    if (task.onWorkers && recording.engine !== "workers") recording.brief.notes.push(NO_WORKERS);
    return recording;
  });
}

/** Refuses a bad scenario before any Worker starts. */
function briefOf(fields: Fields, filmed: boolean): Brief {
  const coordinator = new Coordinator(fields);
  try {
    if (filmed) coordinator.admitToStage();
    return coordinator.brief();
  } finally {
    coordinator.free();
  }
}
