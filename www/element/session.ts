import { type AllreduceError, toError } from "../core/errors.js";
import { buildModel, type Model, onWorkers, requestOf, salvageModel } from "../model/model.js";
import { placeOf } from "../model/places.js";
import { type Settings, scenarioOf } from "../model/settings.js";

/** Keeps a model in step with the settings, and keeps the last good one while they are wrong. */
export class Session {
  model: Model | null = null;
  /** What is wrong with the input that a place holds besides its settings. */
  objection: AllreduceError | undefined;
  /** Why the Workers could not run it. */
  failure: AllreduceError | null = null;
  /** Whether the model is that of earlier settings, because work on the latest is under way. */
  isBehind = false;
  /** Whether it is even that of another place or challenge, and so must not be shown. */
  isForeign = false;
  /** How much of Python has loaded, while the work waits for that. */
  pythonShare: number | undefined;
  /** How much of a schedule has been found, while the work waits for that. */
  synthesisShare: number | undefined;
  /** The settings that the model is of, unless it only stands in for theirs. */
  modelSettings: Settings | undefined;
  readonly #onChange: () => void;
  #error: AllreduceError | null = null;
  #wanted: string | undefined;
  #subject: string | undefined;
  /** Whether the user came to the settings from the model's by editing them. */
  #isEdited = false;
  #work = new AbortController();
  #pending: Promise<void> = Promise.resolve();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Why the model is not that of the input. */
  get error(): AllreduceError | null {
    return this.objection ?? this.#error;
  }

  /** Resolves once the model, or the error, is that of the latest settings. */
  async settled(): Promise<void> {
    for (let awaited: unknown; awaited !== this.#pending; ) {
      awaited = this.#pending;
      await awaited;
    }
  }

  /** The next settings are no edit of these, so this model will not stand in for theirs. */
  leave(): void {
    this.#isEdited = false;
  }

  follow(settings: Settings): void {
    const place = placeOf(settings);
    // Training times its own collectives, and needs only the catalogue.
    const request = place === "training" ? { fields: [] } : requestOf(scenarioOf(settings), settings);
    const subject = JSON.stringify([place, settings.challenge]);
    // Views keep their text for as long as the model stays, so another notation takes a new one.
    const wanted = JSON.stringify([request, subject, settings.notation, settings.units]);
    if (wanted === this.#wanted) {
      this.#isEdited ||= !this.isBehind;
      return;
    }
    this.stop();
    // A script that did not load is now fetched again, and the model only stood in for the one that needs it.
    this.isForeign ||= subject !== this.#subject || this.#error?.code === "part-unavailable";
    [this.#wanted, this.#subject, this.isBehind, this.failure] = [wanted, subject, true, null];
    if (this.isForeign) [this.#error, this.modelSettings] = [null, undefined];
    this.#enqueue(async (signal) => {
      let [model, error]: [Model | null, AllreduceError | null] = [this.model, null];
      const onProgress = (share: number, isSynthesis: boolean): void => {
        if (isSynthesis) this.synthesisShare = share;
        else this.pythonShare = share < 1 ? share : undefined;
        this.#onChange();
      };
      try {
        // With some model, even a foreign one, the lab's editor need not wait for Python.
        if (settings.python !== undefined) {
          this.model ??= await buildModel({ fields: [] }, signal);
          model = this.model;
          this.#onChange();
        }
        model = await buildModel(request, signal, onProgress);
      } catch (thrown) {
        error = toError(thrown);
        if (!signal.aborted && (!model || this.isForeign || !this.#isEdited))
          model = await salvageModel(request, signal).catch(() => model);
      }
      if (signal.aborted) return;
      if (model !== this.model) this.modelSettings = error ? undefined : settings;
      [this.model, this.#error, this.isBehind, this.isForeign, this.#isEdited] = [
        model,
        error,
        false,
        false,
        true,
      ];
    });
  }

  /** Replaces the preview with what the Workers report. */
  runOnWorkers(): void {
    this.failure = null;
    this.#enqueue(async (signal) => {
      try {
        this.model &&= await onWorkers(this.model, signal);
      } catch (thrown) {
        if (!signal.aborted) this.failure = toError(thrown);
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
      [this.pythonShare, this.synthesisShare] = [undefined, undefined];
      this.#onChange();
    });
  }
}
