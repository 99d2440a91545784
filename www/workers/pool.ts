// Workers that callers share: lent to jobs in turn, and ended when idle.
//
// How long a job takes is only known by trying. One that proves long goes on beside the queue, so that
// no quick job waits for it.
//
// This thread starts them all and is their hub. Workers of a Worker would keep payloads off it, but
// Firefox can hang in a nested `new Worker` while a debugger is attached.

import { cancelled, toError } from "../core/errors.js";
import { activePools, type CallOptions } from "./calls.js";
import { startThread, type Thread, type WorkerKind } from "./thread.js";

/** Gives a job some Workers of one kind. */
export type Lease = (kind: WorkerKind, count: number) => Promise<Thread[]>;

/** Watches over a task from when it starts, and may `stop` it. It returns how to call that off. */
export type Guard = (stop: (why: Error) => void) => () => void;

export interface Loan {
  signal?: AbortSignal | undefined;
  /** Wasm memory never shrinks, so a large job's Workers are ended afterwards. */
  isLarge?: boolean;
  /** The most Workers that the job leases. */
  workers?: number;
  /** Jobs that are known to be brief always take turns with each other, and so use the same Workers. */
  isBrief?: boolean;
}

/** Jobs take turns, until one has had a Worker for this long. */
const QUICK_MS = 200;

/** With this many at once, the latest gives way to any job that may be shorter, and starts again later. */
const MOST_JOBS = 4;

/** Chromium has room for about 125 wasm memories on a page. */
const MOST_WORKERS = 100;

type Threads = Map<WorkerKind, Promise<Thread>[]>;

interface Turn {
  readonly workers: number;
  readonly isBrief: boolean;
  readonly held: Threads;
  /** The job takes at least this long. It is 0, or `QUICK_MS` times a power of 4, so that few starts are lost. */
  leastMs: number;
  /** Ends the job's wait, for its turn or for its Workers to start. */
  wake?: () => void;
}

function forEach(threads: Threads, act: (thread: Thread) => void): void {
  for (const starting of [...threads.values()].flat()) starting.then(act, () => {});
}

function end(threads: Threads): void {
  forEach(threads, (thread) => thread.end());
  threads.clear();
}

export class Pool {
  readonly #idleMs: number;
  readonly #idle: Threads = new Map();
  /** Both from the oldest. */
  readonly #waiting = new Set<Turn>();
  readonly #running = new Set<Turn>();
  #jobs = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** Workers stay warm for `idleMs` after the last job. */
  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  /** Lends Workers to a job when its turn comes. A long job may be stopped and started again. */
  async lend<T>(job: (lease: Lease) => Promise<T>, loan: Loan = {}): Promise<T> {
    const { signal, isLarge, workers = 1, isBrief = false } = loan;
    if (signal?.aborted) throw cancelled();
    const turn: Turn = { workers, isBrief, held: new Map(), leastMs: 0 };
    const abort = (): void => {
      this.#waiting.delete(turn);
      this.#stop(turn);
    };
    this.#jobs++;
    clearTimeout(this.#idleTimer);
    signal?.addEventListener("abort", abort);
    try {
      while (!signal?.aborted) {
        await new Promise<void>((wake) => {
          this.#waiting.add(Object.assign(turn, { wake }));
          this.#startNext();
        });
        const done = await this.#run(turn, job);
        if (done) return done.result;
      }
      throw cancelled();
    } finally {
      signal?.removeEventListener("abort", abort);
      if (isLarge) end(turn.held);
      this.#release(turn);
      if (signal?.aborted) this.endIfIdle();
    }
  }

  /** Has one Worker perform a request when its turn comes. */
  async perform(kind: WorkerKind, request: object, options: CallOptions, guard?: Guard): Promise<unknown> {
    const job = async (lease: Lease) => {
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
    };
    const answer = await this.lend(job, { signal: options.signal });
    if (answer.error) throw answer.error;
    return answer.result;
  }

  endIfIdle(): void {
    if (this.#jobs > 0) return;
    end(this.#idle);
    activePools.delete(this);
  }

  /** A job's result, unless it is stopped. */
  async #run<T>(turn: Turn, job: (lease: Lease) => Promise<T>): Promise<{ result: T } | undefined> {
    if (!this.#running.has(turn)) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOver = false;
    const watch = (spentMs: number): void => {
      const nextMs = 4 * turn.leastMs || QUICK_MS;
      timer = setTimeout(() => {
        turn.leastMs = nextMs;
        watch(nextMs);
        this.#startNext(true);
      }, nextMs - spentMs);
    };
    const lease: Lease = (kind, count) =>
      new Promise((resolve, reject) => {
        if (!this.#running.has(turn)) throw cancelled();
        turn.wake = () => reject(cancelled());
        const threads = this.#take(turn, kind, count);
        // The first Worker's start is no work of the job's own, and the next job would wait for one too.
        threads[0]?.then(() => {
          if (!isOver && timer === undefined) watch(0);
        }, reject);
        Promise.all(threads).then(resolve, reject);
      });
    try {
      return { result: await job(lease) };
    } catch (error) {
      // Some may be dead or stalled.
      end(turn.held);
      if (this.#running.has(turn)) throw error;
      return undefined;
    } finally {
      isOver = true;
      clearTimeout(timer);
    }
  }

  #take({ held }: Turn, kind: WorkerKind, count: number): Promise<Thread>[] {
    const threads = held.get(kind) ?? [];
    held.set(kind, threads);
    while (threads.length < count) threads.push(this.#idle.get(kind)?.shift() ?? startThread(kind));
    forEach(held, (thread) => thread.hold(true));
    return threads.slice(0, count);
  }

  /** Ending its Workers makes a job fail. */
  #stop(turn: Turn): void {
    this.#running.delete(turn);
    end(turn.held);
    turn.wake?.();
  }

  #release(turn: Turn): void {
    this.#running.delete(turn);
    forEach(turn.held, (thread) => thread.hold(false));
    for (const [kind, threads] of turn.held)
      this.#idle.set(kind, [...threads, ...(this.#idle.get(kind) ?? [])]);
    this.#startNext();
    if (--this.#jobs > 0) return;
    activePools.add(this);
    this.#idleTimer = setTimeout(() => this.endIfIdle(), this.#idleMs);
    this.#idleTimer.unref?.();
  }

  /** Long jobs tend to come together, so after one the newest job is tried, which would have the longest wait. */
  #startNext(isAfterLong = false): void {
    const waiting = isAfterLong ? [...this.#waiting].reverse() : [...this.#waiting];
    for (const turn of waiting.sort((one, other) => one.leastMs - other.leastMs)) {
      const running = [...this.#running];
      const displaced = running[MOST_JOBS - 1];
      if (running.some(({ leastMs }) => leastMs === 0) || (displaced && displaced.leastMs <= turn.leastMs))
        return;
      if (turn.isBrief && running.some(({ isBrief }) => isBrief)) continue;
      const kept = running.filter((each) => each !== displaced);
      if (kept.reduce((sum, { workers }) => sum + workers, turn.workers) > MOST_WORKERS) continue;
      if (displaced) this.#stop(displaced);
      this.#waiting.delete(turn);
      this.#running.add(turn);
      turn.wake?.();
    }
  }
}
