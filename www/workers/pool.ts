// Workers that callers share: lent to one job at a time, and ended when idle.
//
// This thread starts them all and is their hub. Workers of a Worker would keep payloads off it, but
// Firefox can hang in a nested `new Worker` while a debugger is attached, and it copies every buffer
// that crosses a MessageChannel.

import { cancelled, toError } from "../core/errors.js";
import { activePools, type CallOptions } from "./calls.js";
import { startThread, type Thread, type WorkerKind } from "./thread.js";

/** Gives a job some Workers of one kind. */
export type Lease = (kind: WorkerKind, count: number) => Promise<Thread[]>;

/** Watches over a task from when it starts, and may `stop` it. It returns how to call that off. */
export type Guard = (stop: (why: Error) => void) => () => void;

export class Pool {
  readonly #idleMs: number;
  readonly #threads = new Map<WorkerKind, Promise<Thread>[]>();
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** Workers stay warm for `idleMs` after the last job. */
  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  /** Lends the Workers to a job when its turn comes. Wasm memory never shrinks, so `isLarge` ends them afterwards. */
  lend<T>(job: (lease: Lease) => Promise<T>, signal?: AbortSignal, isLarge = false): Promise<T> {
    this.#waiting++;
    clearTimeout(this.#idleTimer);
    const turn = this.#queue
      .then(() => this.#run(job, signal))
      .finally(() => {
        this.#waiting--;
        if (isLarge || (signal?.aborted && this.#waiting === 0)) this.#endAll();
        if (this.#waiting > 0 || this.#threads.size === 0) return;
        this.#forEach((thread) => thread.hold(false));
        this.#idleTimer = setTimeout(this.#endAll, this.#idleMs);
        this.#idleTimer.unref?.();
      });
    this.#queue = turn.then(
      () => {},
      () => {},
    );
    return turn;
  }

  /** Has one Worker perform a request when its turn comes. */
  async perform(kind: WorkerKind, request: object, options: CallOptions, guard?: Guard): Promise<unknown> {
    const answer = await this.lend(async (lease) => {
      const [thread] = (await lease(kind, 1)) as [Thread];
      let callOff: (() => void) | undefined;
      try {
        const result = await new Promise((resolve, reject) => {
          callOff = guard?.(reject);
          thread.perform(request, options.onProgress).then(resolve, reject);
        });
        return { result };
      } catch (thrown) {
        const error = toError(thrown);
        // Bad input leaves the Worker sound. After these it is dead, busy, or its memory cannot be trusted.
        if (["worker-failed", "timeout", "internal"].includes(error.code)) throw error;
        return { error };
      } finally {
        callOff?.();
      }
    }, options.signal);
    if (answer.error) throw answer.error;
    return answer.result;
  }

  endIfIdle(): void {
    if (this.#waiting === 0) this.#endAll();
  }

  async #run<T>(job: (lease: Lease) => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    if (signal?.aborted) throw cancelled();
    // Ending its Workers makes the job fail.
    signal?.addEventListener("abort", this.#endAll);
    try {
      this.#forEach((thread) => thread.hold(true));
      return await job((kind, count) => {
        signal?.throwIfAborted();
        const threads = this.#threads.get(kind) ?? [];
        this.#threads.set(kind, threads);
        activePools.add(this);
        while (threads.length < count) threads.push(startThread(kind));
        return Promise.all(threads.slice(0, count));
      });
    } catch (error) {
      // Some may be dead or stalled.
      this.#endAll();
      throw signal?.aborted ? cancelled() : error;
    } finally {
      signal?.removeEventListener("abort", this.#endAll);
    }
  }

  #forEach(act: (thread: Thread) => void): void {
    for (const starting of [...this.#threads.values()].flat()) starting.then(act, () => {});
  }

  readonly #endAll = (): void => {
    this.#forEach((thread) => thread.end());
    this.#threads.clear();
    activePools.delete(this);
  };
}
