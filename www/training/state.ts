// Keeps a step and its charts in step with the settings. The step goes first, so that a slider never waits for a chart.

import { type AllreduceError, toError } from "../core/errors.js";
import type { Prepared } from "../core/prepared.js";
import type { Cost, TrainingCatalogue, TrainingCharts, TrainingStep } from "../core/types.js";
import type { AsyncTask } from "../model/async-tasks.js";
import { type Settings, scenarioOf } from "../model/settings.js";
import { timingOf } from "../model/view-keys.js";
import type { Context } from "../views/context.js";
import { machineOf } from "../views/training/machine.js";
import type { CallOptions } from "../workers/calls.js";
import { inTools, prepare } from "../workers/prepare.js";
import { chartStep, timeStep } from "../workers/training.js";
import { forMeasured } from "./measured.js";

/** Ending a call costs a new Worker, so one that is overtaken may first run for this long. */
const PATIENCE_MS = 120;
/** The charts wait until the settings have stood still for this long. */
const QUIET_MS = 120;
/** Only work that takes longer than this shows, so that dragging neither flickers nor pays for drawing it. */
const SLOW_MS = 300;

/** A step, and what it was worked out from. */
export interface Timed {
  step: TrainingStep;
  settings: Settings;
  scenario: Prepared;
  /** The ranks, the topology and the hardware with their defaults filled in. */
  machine: Cost;
}

const keyOf = (settings: Settings): string =>
  JSON.stringify([scenarioOf(settings), timingOf(settings), settings.fitted]);

export class TrainingState {
  catalogue: TrainingCatalogue | undefined;
  /** The latest step that could be timed. */
  timed: Timed | undefined;
  /** The latest charts, and the step that they go with. */
  charted: (TrainingCharts & { step: TrainingStep }) | undefined;
  /** Why there is no step for the settings. */
  problem: AllreduceError | undefined;
  /** The call that is under way, or that has ended without a result. */
  task: AsyncTask<never> | undefined;
  /** Whether no result has come for a while. */
  isSlow = false;
  settled: Promise<void> = Promise.resolve();
  #wanted: string | undefined;
  #shown: string | undefined;
  /** Whether the user came to the settings from the step's by editing them. */
  #isEdited = false;
  #arrivals = 0;
  #slowTimer: ReturnType<typeof setTimeout> | undefined;
  #redraw = (): void => {};
  #overtake = (): void => {};

  /** Whether the step is not that of the settings. */
  get isBehind(): boolean {
    return this.#shown !== this.#wanted;
  }

  /** The charts, if they are those of the settings. */
  get charts(): TrainingCharts | undefined {
    return !this.isBehind && this.charted?.step === this.timed?.step ? this.charted : undefined;
  }

  follow({ settings, arrivals }: Context, wantsCharts: boolean, redraw: () => void): void {
    this.#redraw = redraw;
    const wanted = keyOf(settings) + wantsCharts;
    this.#isEdited &&= arrivals === this.#arrivals || wanted === this.#wanted;
    this.#arrivals = arrivals;
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    this.#overtake();
    const isLatest = (): boolean => this.#wanted === wanted;
    this.settled = this.settled.then(async () => {
      if (!isLatest()) return;
      const scenario = await this.#timeStep(settings, wanted);
      if (scenario && wantsCharts && isLatest()) await this.#chart(scenario, settings, isLatest);
    });
  }

  /** Drops the work under way. The next drawing starts it again. */
  stop(): void {
    this.#wanted = undefined;
    this.#overtake();
  }

  /** Lets other work have the tools' Worker before the charts do. */
  giveWay(other: Promise<unknown>): void {
    if (this.charts) return;
    this.stop();
    this.settled = Promise.allSettled([this.settled, other]).then(() => {});
    this.#redraw();
  }

  async #timeStep(settings: Settings, wanted: string): Promise<Prepared | undefined> {
    // The last problem stays for a moment, so that it does not flicker while the user types.
    const timer = setTimeout(() => {
      this.problem = undefined;
      this.#redraw();
    }, PATIENCE_MS);
    try {
      return await this.#call(async (options) => {
        this.catalogue ??= await inTools({ verb: "trainingCatalogue" }, options.signal);
        const scenario = await prepare(scenarioOf(settings), options.signal);
        const step = await timeStep(scenario, timingOf(settings), options);
        const machine = machineOf(scenario, step.job.ranks);
        [this.timed, this.#shown, this.problem] = [{ step, settings, scenario, machine }, wanted, undefined];
        this.#isEdited = true;
        return scenario;
      });
    } catch (thrown) {
      const error = toError(thrown);
      if (this.#wanted !== wanted) return undefined;
      this.problem = error.code === "cancelled" ? undefined : error;
      if (!this.#isEdited) [this.timed, this.charted] = [undefined, undefined];
      this.#shown = undefined;
      return undefined;
    } finally {
      clearTimeout(timer);
      this.#redraw();
    }
  }

  async #chart(scenario: Prepared, settings: Settings, isLatest: () => boolean): Promise<void> {
    if (this.charted)
      await new Promise<void>((resolve) => {
        this.#overtake = resolve;
        setTimeout(resolve, QUIET_MS);
      });
    const step = this.timed?.step;
    if (!step || !isLatest()) return;
    // The task keeps the error, which is shown in the charts' place.
    const charts = await this.#call(async (options) =>
      forMeasured(await chartStep(scenario, timingOf(settings), options), step, settings, options),
    ).catch(() => {});
    if (charts) this.charted = { ...charts, step };
    this.#redraw();
  }

  async #call<Result>(work: (options: CallOptions) => Promise<Result>): Promise<Result> {
    const [stop, start] = [new AbortController(), performance.now()];
    const retry = (): void => {
      this.stop();
      this.#redraw();
    };
    const task: AsyncTask<never> = { share: Number.NaN, cancel: () => stop.abort(), retry };
    let [timer, isOvertaken]: [ReturnType<typeof setTimeout> | undefined, boolean] = [undefined, false];
    this.#overtake = () => {
      isOvertaken = true;
      timer ??= setTimeout(task.cancel, start + PATIENCE_MS - performance.now());
    };
    const onProgress = (share: number): void => {
      task.share = share;
      this.#redraw();
    };
    this.task = task;
    this.#slowTimer ??= setTimeout(() => {
      this.isSlow = true;
      this.#redraw();
    }, SLOW_MS);
    try {
      const result = await work({ signal: stop.signal, onProgress });
      clearTimeout(this.#slowTimer);
      [this.#slowTimer, this.isSlow] = [undefined, false];
      return result;
    } catch (thrown) {
      if (!isOvertaken) task.error = toError(thrown);
      throw thrown;
    } finally {
      clearTimeout(timer);
      this.#overtake = () => {};
      if (!task.error) this.task = undefined;
    }
  }
}
