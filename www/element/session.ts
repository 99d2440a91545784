import { type AllreduceError, toError } from "../core/errors.js";
import { buildModel, type Model, onWorkers, salvageModel } from "../model/model.js";
import { type Settings, scenarioOf } from "../model/settings.js";

/** Keeps a model in step with the settings, and keeps the last good one while they are wrong. */
export class Session {
  model: Model | null = null;
  /** Why the model is not that of the settings. */
  error: AllreduceError | null = null;
  /** Whether the model is that of earlier settings, because work on the latest is under way. */
  isBehind = false;
  readonly #onChange: () => void;
  #wanted: string | undefined;
  #work = new AbortController();
  #pending: Promise<void> = Promise.resolve();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Resolves once the model, or the error, is that of the latest settings. */
  async settled(): Promise<void> {
    for (let awaited: unknown; awaited !== this.#pending; ) {
      awaited = this.#pending;
      await awaited;
    }
  }

  follow(settings: Settings): void {
    const request = {
      fields: scenarioOf(settings),
      rivals: settings.rivals,
      compare: settings.compare,
      measured: settings.measured,
    };
    // Views keep their text for as long as the model stays, so another notation takes a new one.
    const wanted = JSON.stringify([request, settings.notation, settings.units]);
    if (wanted === this.#wanted) return;
    this.stop();
    this.#wanted = wanted;
    this.isBehind = true;
    this.#enqueue(async (signal) => {
      try {
        this.model = await buildModel(request, signal);
        this.error = null;
      } catch (thrown) {
        if (signal.aborted) return;
        this.error = toError(thrown);
        this.model ??= await salvageModel(request, signal).catch(() => null);
      }
      this.isBehind = signal.aborted;
    });
  }

  /** Replaces the preview with what the Workers report. */
  runOnWorkers(): void {
    this.#enqueue(async (signal) => {
      try {
        this.model &&= await onWorkers(this.model, signal);
      } catch (thrown) {
        if (!signal.aborted) this.error = toError(thrown);
      }
    });
  }

  /** Cancels the work under way. */
  stop(): void {
    this.#work.abort();
    this.#work = new AbortController();
    this.#wanted = undefined;
  }

  /** One job at a time; those that newer settings have overtaken are skipped. */
  #enqueue(job: (signal: AbortSignal) => Promise<void>): void {
    const { signal } = this.#work;
    this.#pending = this.#pending.then(async () => {
      if (signal.aborted) return;
      await job(signal);
      this.#onChange();
    });
  }
}
