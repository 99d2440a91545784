import type { ReactiveController, ReactiveControllerHost } from "lit";
import { AllreduceError, toError } from "../core/errors.js";
import { attempt, delegate } from "../workers/analyse.js";
import { inWorkshop } from "../workers/prepare.js";
import type { CoreResults, Results, Task } from "../workers/tasks.js";

/** A task that a view has asked for. It has a result, an error, or neither yet. */
export interface Study<Result> {
  result?: Result | undefined;
  error?: AllreduceError;
  /** The latest result of its kin, which may stand in until its own has come. */
  earlier?: Result | undefined;
  /** How much of it is done. */
  share: number;
  cancel(): void;
  /** Starts it again after it was cancelled. */
  retry(): void;
}

export interface Manner {
  /** What its result depends on, where that is less than the whole task. */
  key?: unknown;
  /** What it has in common with the tasks whose results are near enough to stand in for its own. */
  kin?: unknown;
  /** Whether only an earlier result will do, because something else should be done first. */
  isDeferred?: boolean;
  /** Whether it is not worth trying in this thread. Beyond the size of the stage, none is. */
  isHeavy?: boolean;
}

/** Ended studies that no view shows are kept up to this number, for when it is shown again. */
const KEPT = 100;
/** Without Workers, a task may hold the page for about this many milliseconds. */
const PATIENCE = 500;

/** Does the simulations that the views ask for as they are drawn, and drops those that no view asks for any more. */
export class Studies implements ReactiveController {
  /** Resolves once the quick questions to the workshop have their answers, without which a view is empty. */
  answered: Promise<void> | undefined;
  readonly #host: ReactiveControllerHost;
  /** From the one that was asked for longest ago. */
  readonly #all = new Map<string, Study<unknown> & { stop: AbortController }>();
  readonly #asked = new Set<string>();
  #isDrawing = false;
  #latest: { kin: string; result: unknown } | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  ask<Verb extends keyof Results>(
    task: Task<Verb>,
    { key = task, kin, isDeferred, isHeavy }: Manner = {},
  ): Study<Results[Verb]> | undefined {
    const name = JSON.stringify(key);
    const known = this.#all.get(name);
    // A drawing is quick and goes first. The pool does one task at a time.
    if ((isDeferred && !known?.result) || (!known && this.#isDrawing)) return undefined;
    const study = known ?? this.#start(name, task, isHeavy);
    this.#all.delete(name);
    this.#all.set(name, study);
    this.#asked.add(name);
    if (kin && study.result) this.#latest = { kin: JSON.stringify(kin), result: study.result };
    else if (kin && this.#latest?.kin === JSON.stringify(kin)) study.earlier = this.#latest.result;
    this.#isDrawing ||= task.verb === "drawing" && !study.result && !study.error;
    return study as Study<Results[Verb]>;
  }

  #start(name: string, asked: Task, isHeavy = false): Study<unknown> & { stop: AbortController } {
    const stop = new AbortController();
    const study: Study<unknown> & { stop: AbortController } = {
      stop,
      share: 0,
      cancel: () => stop.abort(),
      retry: () => {
        this.#all.delete(name);
        this.#host.requestUpdate();
      },
    };
    const update = (news: Partial<Study<unknown>>): void => {
      Object.assign(study, news);
      this.#host.requestUpdate();
    };
    const follow = (work: Promise<unknown>): Promise<void> =>
      work.then(
        (result) => update({ result }),
        (thrown) => update({ error: toError(thrown) }),
      );
    const { verb } = asked;
    if (verb === "prove" || verb === "rounding" || verb === "without" || verb === "contest") {
      const done = follow(inWorkshop({ ...asked, verb }, stop.signal));
      if (verb !== "contest") this.answered = Promise.all([this.answered, done]).then(() => {});
      return study;
    }
    const task = { ...asked, verb };
    const here = (): CoreResults[keyof CoreResults] => {
      const result = attempt(task, PATIENCE);
      if (result) return result;
      throw new AllreduceError(
        "limit",
        "This takes too long to work out without Workers, which are not available here.",
      );
    };
    try {
      study.result = isHeavy ? undefined : attempt(task);
    } catch (thrown) {
      return Object.assign(study, { error: toError(thrown) });
    }
    if (!study.result)
      follow(delegate(task, { signal: stop.signal, onProgress: (share) => update({ share }) }, here));
    return study;
  }

  hostUpdated(): void {
    let surplus = this.#all.size - this.#asked.size - KEPT;
    for (const [name, { result, error, stop }] of this.#all) {
      // Surveys and drawings are large, and soon out of date.
      const isWorthKeeping = (result || error) && !(/"(survey|drawing)"/.test(name) && surplus > 8 - KEPT);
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
