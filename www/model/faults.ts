// The faults in the settings.
import type { Settings } from "./settings.js";

export function isLive({ mode, fault }: Settings): boolean {
  return mode === "live" || Boolean(fault?.trim());
}
