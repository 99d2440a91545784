// The key `fitted`: a machine that is a log's fit, and the same machine without its fault. Each is a line of keys.

import { only, type SettingKey, type Settings } from "../../model/settings.js";
import { MACHINE_KEYS } from "../to-training.js";

/** The keys that say how long a collective takes. */
export const TIMED_BY: SettingKey[] = [...MACHINE_KEYS, "algorithm", "timing"];

const machineOnly = (settings: Settings): Settings => only(settings, (key) => TIMED_BY.includes(key));
const lineOf = (settings: Settings): string => String(new URLSearchParams(machineOnly(settings)));

export function withFitted(measured: Settings, mended: Settings | undefined): Settings {
  return { ...measured, fitted: [measured, ...(mended ? [mended] : [])].map(lineOf).join("\n") };
}

/** None once the machine has been changed, since the log says nothing of another. */
export function fittedIn(settings: Settings): { mended: Settings | undefined } | undefined {
  const [measured, mended] = settings.fitted?.trim().split(/\s+/) ?? [];
  if (!measured || measured !== lineOf(settings)) return undefined;
  return { mended: mended ? machineOnly(Object.fromEntries(new URLSearchParams(mended))) : undefined };
}
