// The whole state of a playground is a few texts by key: its attributes, and equally its link.
import type { Fields } from "../core/fields.js";
import { SCENARIO_KEYS } from "../core/types.js";

/** What a diagnosis is made from besides `measured`: the user's answers and files. */
export const DIAGNOSIS_KEYS = ["given", "machine-file", "network-file", "schedule-file"] as const;

/** The keys that choose what is shown, rather than what is run. */
export const VIEW_KEYS = [
  "step",
  "view",
  "hide",
  "theme",
  "tab",
  "layout",
  "trace",
  "overlay",
  "tree",
  "axis",
  "detail",
  "rivals",
  "speed",
  "compare",
  "element",
  "measure",
  "nccl",
  "map",
  "clock",
  "timing",
  "mode",
  "challenge",
  "starter",
  "measured",
  ...DIAGNOSIS_KEYS,
  "side",
  "fitted",
  "question",
  "lesson",
  "student",
  "notation",
  "units",
  "language",
] as const;

export const SETTING_KEYS = [...SCENARIO_KEYS, ...VIEW_KEYS] as const;

export type SettingKey = (typeof SETTING_KEYS)[number];
export type Settings = Partial<Record<SettingKey, string>>;

/** Edits to the settings; `null` removes a key. */
export type Changes = Partial<Record<SettingKey, string | null>>;

/** The keys that hold what the user has put in, as against how it is looked at. */
export const INPUT_KEYS = [
  ...SCENARIO_KEYS,
  "compare",
  "challenge",
  "measured",
  ...DIAGNOSIS_KEYS,
  "lesson",
  "student",
] as const;

export function hasInput(settings: Settings): boolean {
  return INPUT_KEYS.some((key) => settings[key]?.trim());
}

/** Whether any input differs. */
export function differ(one: Settings, other: Settings): boolean {
  return INPUT_KEYS.some((key) => one[key] !== other[key]);
}

export function only(settings: Settings, isKept: (key: SettingKey) => boolean): Settings {
  return Object.fromEntries(
    SETTING_KEYS.filter((key) => settings[key] !== undefined && isKept(key)).map((key) => [
      key,
      settings[key],
    ]),
  );
}

export function changed(settings: Settings, changes: Changes): Settings {
  return Object.fromEntries(Object.entries({ ...settings, ...changes }).filter(([, text]) => text !== null));
}

/** The changes that give some keys the values that they have in `settings`. */
export function restoring(settings: Settings, keys: readonly SettingKey[]): Changes {
  return Object.fromEntries(keys.map((key) => [key, settings[key] ?? null]));
}

export function scenarioOf(settings: Settings): Fields {
  return SCENARIO_KEYS.flatMap((key): Fields => {
    const text = settings[key];
    return text === undefined ? [] : [[key, text]];
  });
}

export function isViewKey(key: string): boolean {
  return VIEW_KEYS.some((name) => name === key);
}
