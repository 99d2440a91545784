// The Workers that all callers share: lent to one job at a time, and ended when idle.
//
// This thread starts them all and is their hub. Workers of a Worker would keep payloads off it, but
// Firefox can hang in a nested `new Worker` while a debugger is attached, and it copies every buffer
// that crosses a MessageChannel.
import source from "inlined:worker";
import { AllreduceError, toError } from "../core/errors.js";
import { loadCore } from "../core/load.js";
import type { Answer, CoreResults, Task } from "./tasks.js";
import { type Opening, startThread, type Thread } from "./thread.js";

/** Long enough that a caller's next job finds the Workers warm. */
const IDLE_MS = 2000;

/** What a job can ask for. */
export interface WorkerLease {
  /** Workers that host ranks. */
  hosts(count: number): Promise<Thread[]>;
  /** Does a task in a Worker that hosts no rank. */
  analyst<Verb extends keyof CoreResults>(
    task: Task<Verb>,
    onProgress?: (share: number) => void,
  ): Promise<CoreResults[Verb]>;
}

type Pool = Record<Opening["role"], Promise<Thread>[]>;

const shared: Pool = { ranks: [], analyst: [] };
let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function forEachThread(act: (thread: Thread) => void, pool = shared): void {
  for (const starting of Object.values(pool).flat()) starting.then(act, () => {});
}

function endAll(): void {
  forEachThread((thread) => thread.end());
  Object.assign(shared, { ranks: [], analyst: [] });
}

/** How others that keep a Worker warm end it. */
export const idleEnders: (() => void)[] = [];

/** Ends all Workers now, unless a job needs them. */
export function endIdleWorkers(): void {
  for (const end of idleEnders) end();
  if (waiting === 0) endAll();
}

function leaseUntil(signal: AbortSignal | undefined, module: WebAssembly.Module, pool = shared): WorkerLease {
  const hire = (role: Opening["role"], count: number): Promise<Thread[]> => {
    signal?.throwIfAborted();
    while (pool[role].length < count) pool[role].push(startThread(source, { role, module }));
    return Promise.all(pool[role].slice(0, count));
  };
  return {
    hosts: (count) => hire("ranks", count),
    async analyst(task, onProgress) {
      const [thread] = (await hire("analyst", 1)) as [Thread];
      const answering = new Promise<Exclude<Answer, { share: number }>>((resolve) => {
        thread.onmessage = ({ data }) => {
          const answer = data as Answer;
          if ("share" in answer) onProgress?.(answer.share);
          else resolve(answer);
        };
      });
      thread.postMessage(task, task.output ? [task.output] : []);
      const answer = await Promise.race([answering, thread.died]);
      if ("failure" in answer) throw toError(answer.failure);
      return answer.result as CoreResults[typeof task.verb];
    },
  };
}

/** Lends the Workers to a job when its turn comes. Wasm memory never shrinks, so `isLarge` ends them afterwards. */
export function withLease<T>(
  job: (lease: WorkerLease) => Promise<T>,
  isLarge: boolean,
  signal?: AbortSignal,
): Promise<T> {
  waiting++;
  clearTimeout(idleTimer);
  const turn = queue
    .then(() => lend(job, signal))
    .finally(() => {
      waiting--;
      if (isLarge || (signal?.aborted && waiting === 0)) endAll();
      if (waiting > 0) return;
      forEachThread((thread) => thread.hold(false));
      idleTimer = setTimeout(endAll, IDLE_MS);
      idleTimer.unref?.();
    });
  queue = turn.catch(() => {});
  return turn;
}

/** Gives a job Workers of its own, and ends them after it. */
export async function withOwnLease<T>(job: (lease: WorkerLease) => Promise<T>): Promise<T> {
  const own: Pool = { ranks: [], analyst: [] };
  try {
    return await job(leaseUntil(undefined, await loadCore(), own));
  } finally {
    forEachThread((thread) => thread.end(), own);
  }
}

async function lend<T>(job: (lease: WorkerLease) => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const cancellation = new AllreduceError("cancelled", "It was cancelled.");
  if (signal?.aborted) throw cancellation;
  // Ending its Workers makes the job fail.
  signal?.addEventListener("abort", endAll);
  try {
    forEachThread((thread) => thread.hold(true));
    return await job(leaseUntil(signal, await loadCore()));
  } catch (error) {
    // Some may be dead or stalled.
    endAll();
    throw signal?.aborted ? cancellation : error;
  } finally {
    signal?.removeEventListener("abort", endAll);
  }
}

export function orWithoutWorkers<T>(attempt: Promise<T>, fallback: () => T | Promise<T>): Promise<T> {
  return attempt.catch((thrown) =>
    toError(thrown).code === "worker-failed" ? fallback() : Promise.reject(thrown),
  );
}
