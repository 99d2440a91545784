import type { ReactiveController, ReactiveControllerHost } from "lit";
import { type AllreduceError, toError } from "../core/errors.js";
import { cacheKey } from "../core/prepared.js";
import { attempt, delegate, withinTimeLimit } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";
import { isCoreTask, perform, type Results, type Task } from "../workers/tasks.js";

/** A task that a view has asked for. It has a result, an error, or neither yet. */
export interface AsyncTask<Result> {
  result?: Result | undefined;
  error?: AllreduceError;
  /** The latest result with its `groupKey`, which may stand in until its own has come. */
  earlier?: Result | undefined;
  /** How much of it is done. */
  share: number;
  cancel(): void;
  /** Starts it again after it was cancelled. */
  retry(): void;
}

export interface TaskOptions {
  /** What its result depends on, where that is less than the whole task. */
  key?: unknown;
  /** What it has in common with the tasks whose results are near enough to stand in for its own. */
  groupKey?: unknown;
  /** Whether only an earlier result will do, because something else should be done first. */
  isDeferred?: boolean;
  /** Whether it is not worth trying in this thread. Beyond the size of the stage, none is. */
  isHeavy?: boolean;
  /** Whether a view is still loading, which may ask for a drawing. */
  isViewDue?: boolean;
}

/** Ended async tasks that no view shows are kept up to this number, for when it is shown again. */
const KEPT = 100;
/** These are large and soon out of date, so fewer of them are kept. */
const LARGE: Task["verb"][] = ["simulationReport", "drawing", "pattern", "trace", "synthesis"];

type Entry = AsyncTask<unknown> & { stop: AbortController; verb: Task["verb"] };

/** Does the simulations that the views ask for as they are drawn, and drops those that no view asks for any more. */
export class AsyncTasks implements ReactiveController {
  /** Resolves once the quick questions to the tools have their answers, without which a view is empty. */
  answered: Promise<void> | undefined;
  readonly #host: ReactiveControllerHost;
  /** From the one that was asked for longest ago. */
  readonly #all = new Map<string, Entry>();
  readonly #asked = new Set<string>();
  #isDrawing = false;
  readonly #latest = new Map<Task["verb"], { group: string; result: unknown }>();

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  ask<Verb extends keyof Results>(
    task: Task<Verb>,
    { key = task, groupKey, isDeferred, isHeavy, isViewDue }: TaskOptions = {},
  ): AsyncTask<Results[Verb]> | undefined {
    const name = cacheKey(key);
    const known = this.#all.get(name);
    // A drawing is quick and goes first. The pool does quick tasks one at a time.
    if ((isDeferred && !known?.result) || (!known && (this.#isDrawing || isViewDue))) return undefined;
    const asyncTask = known ?? this.#start(name, task as Task, isHeavy);
    this.#all.delete(name);
    this.#all.set(name, asyncTask);
    this.#asked.add(name);
    const [group, latest] = [groupKey ? cacheKey(groupKey) : "", this.#latest.get(task.verb)];
    if (group && asyncTask.result) this.#latest.set(task.verb, { group, result: asyncTask.result });
    else if (latest?.group === group) asyncTask.earlier = latest.result;
    this.#isDrawing ||= task.verb === "drawing" && !asyncTask.result && !asyncTask.error;
    return asyncTask as AsyncTask<Results[Verb]>;
  }

  #start(name: string, task: Task, isHeavy = false): Entry {
    const stop = new AbortController();
    const asyncTask: Entry = {
      stop,
      verb: task.verb,
      share: 0,
      cancel: () => stop.abort(),
      retry: () => {
        this.#all.delete(name);
        this.#host.requestUpdate();
      },
    };
    const update = (news: Partial<AsyncTask<unknown>>): void => {
      Object.assign(asyncTask, news);
      this.#host.requestUpdate();
    };
    const follow = (work: Promise<unknown>): Promise<void> =>
      work.then(
        (result) => update({ result }),
        (thrown) => update({ error: toError(thrown) }),
      );
    const onProgress = (share: number): void => update({ share });
    if (!isCoreTask(task)) {
      const done = follow(inTools(task, stop.signal, onProgress));
      if (!isHeavy) this.answered = Promise.all([this.answered, done]).then(() => {});
      return asyncTask;
    }
    const here = () => withinTimeLimit((progress) => perform(task, progress));
    try {
      asyncTask.result = isHeavy ? undefined : attempt(task);
    } catch (thrown) {
      return Object.assign(asyncTask, { error: toError(thrown) });
    }
    if (!asyncTask.result) follow(delegate(task, { signal: stop.signal, onProgress }, here));
    return asyncTask;
  }

  hostUpdated(): void {
    let surplus = this.#all.size - this.#asked.size - KEPT;
    for (const [name, { result, error, stop, verb }] of this.#all) {
      const isWorthKeeping = (result || error) && !(LARGE.includes(verb) && surplus > 8 - KEPT);
      if (this.#asked.has(name) || (isWorthKeeping && surplus <= 0)) continue;
      surplus--;
      if (!result && !error) stop.abort();
      this.#all.delete(name);
    }
    this.#asked.clear();
    this.#isDrawing = false;
  }

  hostDisconnected(): void {
    for (const { stop } of this.#all.values()) stop.abort();
    this.#all.clear();
  }
}
