// A scenario as the core takes it, once its program has been recorded and its files have been read.
import type { Defaults, Fields } from "./types.js";

export interface Prepared {
  fields: Fields;
  /** What the program and the files say. Only the wasm modules read these bytes. */
  attachments?: Uint8Array;
  /** A hash of those bytes, which stands for them in `cacheKey`. */
  digest?: string;
  /** What the keys that are left out stand for; without it, what they do in the API. */
  defaults?: Defaults;
}

/** The keys that only say how a run goes, and so leave the picture and the costs alone. */
export const RUN_KEYS = ["repeat", "fault", "timeout", "emulate", "jitter", "combine"];

/** The same scenario with more keys, which override its own. */
export function withKeys(scenario: Prepared, fields: Fields): Prepared {
  return { ...scenario, fields: [...scenario.fields, ...fields] };
}

export function withoutKeys(scenario: Prepared, keys: readonly string[]): Prepared {
  return { ...scenario, fields: scenario.fields.filter(([key]) => !keys.includes(key)) };
}

/** A text that is the same for equal values, which may hold scenarios. */
export function cacheKey(value: unknown): string {
  return JSON.stringify(value, (name, part) => (name === "attachments" ? undefined : part));
}
