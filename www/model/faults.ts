// The faults in the settings.
import type { Settings } from "./settings.js";

/** The keys that only say how a run goes, and so leave the picture and the costs alone. */
export const RUN_KEYS = ["repeat", "fault", "timeout", "emulate", "jitter", "combine"];

export function isLive({ mode, fault }: Settings): boolean {
  return mode === "live" || Boolean(fault?.trim());
}
