// The files that the user has opened, and their diagnosis. The element's scenario becomes the model of that cluster.
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { joined, msg, type Words } from "../core/msg.js";
import { type Diagnosis, SCENARIO_KEYS, type WhatIf } from "../core/types.js";
import { type Changes, DIAGNOSIS_KEYS, restoring, type Settings, scenarioOf } from "../model/settings.js";
import type { Context } from "../views/context.js";
import { inTools } from "../workers/prepare.js";
import { FileStore } from "./file-store.js";
import { fieldsOf, hasOwnKeys, type Inputs, inputsIn, keysOf, modelOf } from "./inputs.js";
import {
  type Files,
  inputsOf,
  isRerun,
  NO_FILES,
  SLOTS,
  type Slot,
  sorted,
  type TextFile,
  withOpened,
} from "./slots.js";

const INPUTS = ["measured", ...DIAGNOSIS_KEYS] as const;

const inputsKey = (settings: Settings): string => JSON.stringify(INPUTS.map((key) => settings[key]));
const scenarioKey = (settings: Settings): string => JSON.stringify(scenarioOf(settings));

/** What stands for the name of a file that came in a link. */
export const LINKED = msg`From the page’s address`;

/** A file that is yet to be read. */
export type Source = Omit<TextFile, "text"> & { text(): Promise<string> };

export class ClusterState {
  readonly store = new FileStore();
  files = NO_FILES;
  diagnosis: Diagnosis | undefined;
  /** Those of the log's latest diagnosis, so that its fields stay while an answer is wrong. */
  facts: Diagnosis["facts"] = [];
  /** Why the latest files could not be read. */
  fileErrors: Words[] = [];
  /** Why there is no diagnosis. */
  problem: AllreduceError | undefined;
  /** Resolves once the reads and diagnoses that have been started are done. */
  settled = Promise.resolve();
  #context!: Context;
  /** The files that the settings were made from. */
  #shown: Files | undefined;
  #shownKey: string | undefined;
  #inputs: Inputs | undefined;
  /** The scenario that came with the settings. */
  #arrivedScenario = "";
  /** Files are read in turn, until other settings arrive. */
  #reads = { stop: new AbortController(), last: Promise.resolve(), count: 0 };
  #diagnosing: AbortController | undefined;

  get isBusy(): boolean {
    return this.#reads.count > 0 || this.#diagnosing !== undefined;
  }

  /** The what-if that the scenario is. */
  get whatIf(): WhatIf | undefined {
    const shown = scenarioKey(this.#context.settings);
    return this.diagnosis?.whatIfs.find(({ keys }) => scenarioKey(this.#model(keys)) === shown);
  }

  /** The scenario of the measured cluster, whatever has been changed in its model since. */
  get modelled(): Settings {
    return this.#model([]);
  }

  /** The settings that bring back what is on screen. */
  get linked(): Settings {
    return { ...this.#context.settings, ...(this.#inputs && keysOf(this.#inputs)) };
  }

  /** Call it with each drawing. After Back or a link, it takes up the files that belong to the settings, and says so. */
  follow(context: Context): boolean {
    const { settings, arrivals } = context;
    const isSame = arrivals === this.#context?.arrivals && inputsKey(settings) === this.#shownKey;
    [this.#context, this.store.isStored] = [context, context.isFullPage];
    if (!isSame) this.#arrive(settings);
    else if (
      this.#inputs?.measured &&
      !hasOwnKeys(settings) &&
      scenarioKey(settings) !== this.#arrivedScenario
    ) {
      // The scenario has said what was measured, and no longer does.
      const keys = keysOf(this.#inputs);
      queueMicrotask(() => {
        this.#shownKey = inputsKey(keys);
        context.amend(restoring(keys, INPUTS));
      });
    } else if (this.#shown) this.store.keep(settings, this.#shown);
    return !isSame;
  }

  /** Measurements that come in a link are diagnosed, and its scenario is left as it is. */
  #arrive(settings: Settings): void {
    const found = this.store.find(settings);
    [this.#shownKey, this.#arrivedScenario] = [inputsKey(settings), scenarioKey(settings)];
    if (found && found === this.#shown && !this.isBusy) return;
    this.#reads.stop.abort();
    this.#diagnosing?.abort();
    this.#reads = { stop: new AbortController(), last: Promise.resolve(), count: 0 };
    [this.#shown, this.#inputs, this.#diagnosing, this.fileErrors] = [undefined, undefined, undefined, []];
    this.#set(found ?? NO_FILES);
    this.#inTurn(async (signal) => {
      const files =
        found ?? (await this.#reopened(this.store.recall(settings) ?? linkedFiles(settings), signal));
      if (signal.aborted) return;
      this.#set(files);
      this.#shown = files;
      this.#diagnose(false);
    });
  }

  async #reopened(texts: Files<TextFile>, signal: AbortSignal): Promise<Files> {
    let [files, { named }] = [NO_FILES, texts];
    for (const slot of SLOTS) {
      const file = texts[slot];
      if (!file) continue;
      try {
        const { log, ...others } = await sorted(file, signal);
        files = withOpened(files, slot === "log" && log ? { log } : others);
      } catch (thrown) {
        // The core says what is wrong with it, if it is no topology's name either.
        if (slot === "network") named = file.text;
        else if (!signal.aborted) this.#refuse(file, thrown);
      }
    }
    if (!files.log) return files;
    const chosen = files.log.reading.series[texts.chosen] ? texts.chosen : files.chosen;
    return { ...files, named, chosen, answers: texts.answers ?? {} };
  }

  /** A log that is among them keeps the answers if it is an edit or a rerun of the one that is open. */
  open(sources: Source[], isEdit = false, onOpened?: () => void): void {
    this.#inTurn(async (signal) => {
      let isOpened = false;
      this.fileErrors = [];
      for (const { text, ...source } of sources) {
        try {
          const found = await sorted({ ...source, text: await text() }, signal);
          if (signal.aborted) return;
          this.#diagnosing?.abort();
          const next = withOpened(this.files, found);
          this.#set(isEdit || isRerun(this.files, next) ? { ...next, answers: this.files.answers } : next);
          isOpened = true;
          onOpened?.();
        } catch (thrown) {
          if (signal.aborted) return;
          this.#refuse(source, thrown);
        }
      }
      if (isOpened) this.#diagnose(true);
    });
  }

  change(changes: Partial<Files>): void {
    this.#set({ ...this.files, ...changes });
    this.#diagnose(true);
  }

  remove(slot: Slot | "named"): void {
    this.change({ [slot]: undefined, ...(slot === "log" && { ...NO_FILES, named: undefined }) });
  }

  /** Shows the model of the measured cluster, with some keys changed. */
  showModel(keys: Fields = []): void {
    this.#context.change({
      ...restoring(this.#model(keys), SCENARIO_KEYS),
      side: "model",
      tab: this.#context.settings.tab ?? "network",
    });
  }

  #model(keys: Fields): Settings {
    const { schedule, ...rest } = this.#inputs ? modelOf(this.#inputs, this.diagnosis) : {};
    const isOtherAlgorithm = keys.some(([key]) => key === "algorithm");
    return { ...rest, ...(schedule && !isOtherAlgorithm && { schedule }), ...Object.fromEntries(keys) };
  }

  /** Nothing that was found of one log stays on screen beside another. */
  #set(files: Files): void {
    if (files.log !== this.files.log) [this.diagnosis, this.facts, this.problem] = [undefined, [], undefined];
    this.files = files;
  }

  #refuse({ name }: Pick<TextFile, "name">, thrown: unknown): void {
    const { key, reason, words } = toError(thrown);
    this.fileErrors = [...this.fileErrors, key === "file" ? joined([name, reason], ": ") : words];
  }

  #inTurn(read: (signal: AbortSignal) => Promise<void>): void {
    const reads = this.#reads;
    reads.count++;
    reads.last = reads.last.then(async () => {
      if (!reads.stop.signal.aborted) {
        this.#context.show({});
        await read(reads.stop.signal);
      }
      reads.count--;
      this.#context.show({});
    });
    this.#await(reads.last);
  }

  #await(work: Promise<void>): void {
    this.settled = Promise.all([this.settled, work]).then(() => {});
  }

  #diagnose(isPublished: boolean): void {
    this.#await(this.#diagnosed(isPublished));
  }

  async #diagnosed(isPublished: boolean): Promise<void> {
    this.#diagnosing?.abort();
    this.#diagnosing = new AbortController();
    this.#context.show({});
    const [{ signal }, { files }] = [this.#diagnosing, this];
    let [inputs, diagnosis, problem]: [Inputs?, Diagnosis?, AllreduceError?] = [];
    try {
      const { series, ...rest } = await inputsOf(files, signal);
      inputs = rest;
      if (series) diagnosis = await inTools({ verb: "diagnose", series, fields: fieldsOf(inputs) }, signal);
    } catch (thrown) {
      problem = toError(thrown);
    }
    if (signal.aborted) return;
    [this.#inputs, this.diagnosis, this.problem, this.#diagnosing] = [inputs, diagnosis, problem, undefined];
    this.facts = diagnosis?.facts ?? this.facts;
    if (isPublished && inputs) this.#publish(files, inputs);
    this.#context.show({});
  }

  #publish(files: Files, inputs: Inputs): void {
    const [keys, isOtherLog] = [keysOf(inputs), files.log !== this.#shown?.log];
    [this.#shown, this.#shownKey] = [files, inputsKey(keys)];
    const changes: Changes = {
      ...restoring({ ...this.#model([]), ...keys }, [...SCENARIO_KEYS, ...INPUTS, "compare", "step"]),
      ...(isOtherLog && { side: null }),
      tab: files.schedule && !files.log ? null : "network",
    };
    this.#context.change(changes);
    if (isOtherLog && this.diagnosis) this.#context.reveal(".diagnosis");
  }
}

function linkedFiles(settings: Settings): Files<TextFile> {
  const { measured, answers, machine, network, schedule } = inputsIn(settings);
  const [log, ...others] = [measured, machine, network, schedule].map((text) =>
    text?.trim() ? { name: LINKED, text } : undefined,
  );
  return { log, machine: others[0], network: others[1], schedule: others[2], chosen: -1, answers };
}
