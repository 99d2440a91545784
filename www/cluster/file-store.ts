// The files behind the settings, which hold only what was made of them. Back, Forward and a reload find them here.
import { DIAGNOSIS_KEYS, type Settings } from "../model/settings.js";
import { recallJson, remember } from "../model/storage.js";
import { hasOwnKeys } from "./inputs.js";
import { type Files, SLOTS, type TextFile } from "./slots.js";

const MOST_KEPT = 50;
/** Longer files would crowd out all else that the tab keeps. After a reload their link stands in. */
const LONGEST_STORED = 500_000;

function keyOf(settings: Settings): string {
  const keys = hasOwnKeys(settings) ? DIAGNOSIS_KEYS : (["topology", "schedule"] as const);
  return JSON.stringify([settings.measured, ...keys.map((key) => settings[key])]);
}

const FILES = "files";
const UNREAD = "unread";
const nameOf = (record: string): string => `${record}:${location.pathname}`;

export class FileStore {
  /** Whether the latest files outlast a reload. */
  isStored = false;
  readonly #kept = new Map<string, Files>();
  #latest: { key: string; files: Files } | undefined;
  #unread: { key: string; text: string } | undefined;

  keep(settings: Settings, files: Files): void {
    const key = keyOf(settings);
    if (this.#latest?.key === key && this.#latest.files === files) return;
    this.#latest = { key, files };
    this.#kept.delete(key);
    this.#kept.set(key, files);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value ?? "");
    const texts: Files<TextFile> = { ...files };
    for (const slot of SLOTS) {
      const file = files[slot];
      texts[slot] = file && { name: file.name, isPasted: file.isPasted, text: file.text };
    }
    const length = SLOTS.reduce((sum, slot) => sum + (files[slot]?.text.length ?? 0), 0);
    this.#write(FILES, length, { key, files: texts });
  }

  /** The files as they were read, since the page was loaded. */
  find(settings: Settings): Files | undefined {
    return this.#kept.get(keyOf(settings));
  }

  /** Their texts, from before a reload. */
  recall(settings: Settings): Files<TextFile> | undefined {
    return this.#read<{ files: Files<TextFile> }>(FILES, settings)?.files;
  }

  /** Text in the box that has not become a file, and so is in no link. */
  keepUnread(settings: Settings, text: string): void {
    const key = text && keyOf(settings);
    if (this.#unread?.key === key && this.#unread.text === text) return;
    this.#unread = { key, text };
    this.#write(UNREAD, text.length, this.#unread);
  }

  recallUnread(settings: Settings): string {
    const text = this.#read<{ text: unknown }>(UNREAD, settings)?.text;
    return typeof text === "string" ? text : "";
  }

  #write(record: string, length: number, value: { key: string; [field: string]: unknown }): void {
    if (this.isStored)
      remember("sessionStorage", nameOf(record), length > LONGEST_STORED ? "" : JSON.stringify(value));
  }

  #read<Value>(record: string, settings: Settings): Value | undefined {
    const stored = this.isStored
      ? recallJson<Value & { key: string }>("sessionStorage", nameOf(record))
      : undefined;
    return stored?.key === keyOf(settings) ? stored : undefined;
  }
}
