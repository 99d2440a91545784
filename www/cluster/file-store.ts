// The files behind the settings, which hold only what was made of them. Back, Forward and a reload find them here.
import type { Words } from "../core/msg.js";
import type { Reading } from "../core/types.js";
import type { Settings } from "../model/settings.js";
import { recallJson, remember } from "../model/storage.js";

export interface OpenedFile {
  /** Its own, or where a text without one came from. */
  name: Words;
  isPasted?: boolean;
  text: string;
  reading: Reading;
}

/** What the files do not say. */
export type Answers = Record<"ranks" | "bandwidth" | "algorithm", string>;

export interface Files {
  log: OpenedFile | undefined;
  network: OpenedFile | undefined;
  schedule: OpenedFile | undefined;
  /** The position of the log's table that is studied. */
  chosen: number;
  answers: Answers;
}

const MOST_KEPT = 50;
/** Longer files would crowd out all else that the tab keeps. After a reload their link stands in. */
const LONGEST_STORED = 500_000;

const keyOf = ({ measured, topology, schedule }: Settings): string =>
  JSON.stringify([measured, topology, schedule]);
const storedName = (): string => `files:${location.pathname}`;

export class FileStore {
  /** Whether the latest files outlast a reload. */
  isStored = false;
  readonly #kept = new Map<string, Files>();
  #latest: { key: string; files: Files } | undefined;

  keep(settings: Settings, files: Files): void {
    const key = keyOf(settings);
    if (this.#latest?.key === key && this.#latest.files === files) return;
    this.#latest = { key, files };
    this.#kept.delete(key);
    this.#kept.set(key, files);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value ?? "");
    const length = [files.log, files.network, files.schedule].reduce(
      (sum, file) => sum + (file?.text.length ?? 0),
      0,
    );
    if (this.isStored)
      remember("sessionStorage", storedName(), length > LONGEST_STORED ? "" : JSON.stringify(this.#latest));
  }

  find(settings: Settings): Files | undefined {
    const key = keyOf(settings);
    const stored = this.isStored
      ? recallJson<{ key: string; files: Files }>("sessionStorage", storedName())
      : undefined;
    return this.#kept.get(key) ?? (stored?.key === key ? stored.files : undefined);
  }
}
