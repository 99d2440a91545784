// The page's side of the hub: one hub for all callers, one task at a time, ended when idle.
import source from "inlined:worker";
import { AllreduceError, toError } from "../core/errors.js";
import { loadCore } from "../core/load.js";
import type { Answer } from "./hub.js";
import type { Results, Task } from "./tasks.js";
import { nextMessage, startThread, type Thread } from "./thread.js";

/** Long enough that a caller's next task finds the Workers warm. */
const IDLE_MS = 2000;

let hub: Thread | undefined;
let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** Ending the hub ends its Workers too. */
function endHub(): void {
  hub?.end();
  hub = undefined;
}

/** Ends all Workers now, unless a task needs them. */
export function endIdleWorkers(): void {
  if (waiting === 0) endHub();
}

/** Does a task in the hub. Wasm memory never shrinks, so `isLarge` ends the Workers afterwards. */
export function inHub<Verb extends keyof Results>(
  task: Task<Verb>,
  isLarge: boolean,
  signal?: AbortSignal,
): Promise<Results[Verb]> {
  waiting++;
  clearTimeout(idleTimer);
  const turn = queue
    .then(() => ask(task, signal))
    .finally(() => {
      waiting--;
      if (isLarge || (signal?.aborted && waiting === 0)) endHub();
      if (waiting > 0) return;
      hub?.hold(false);
      idleTimer = setTimeout(endHub, IDLE_MS);
      idleTimer.unref?.();
    });
  queue = turn.catch(() => {});
  return turn as Promise<Results[Verb]>;
}

async function ask(task: Task, signal: AbortSignal | undefined): Promise<Results[keyof Results]> {
  const cancellation = new AllreduceError("cancelled", "The task was cancelled.");
  if (signal?.aborted) throw cancellation;
  hub ??= await startThread({ role: "hub", module: await loadCore(), source });
  if (signal?.aborted) throw cancellation;
  const thread = hub;
  let cancel = (): void => {};
  try {
    const answer = await new Promise<Answer>((resolve, reject) => {
      cancel = () => reject(cancellation);
      signal?.addEventListener("abort", cancel);
      thread.died.catch(reject);
      thread.hold(true);
      nextMessage<Answer>(thread).then(resolve);
      thread.postMessage(task);
    });
    if ("failure" in answer) throw toError(answer.failure);
    return answer.result;
  } catch (error) {
    // Messages of a broken run may still be on their way, and must not reach the next one.
    endHub();
    throw error;
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
