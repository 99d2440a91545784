// The faults in the settings, and the scenario that is left after one.
import { Coordinator } from "../../pkg/core.js";
import type { Fields } from "../core/fields.js";
import type { Changes, Settings } from "./settings.js";

/** The keys that only say how a run goes, and so leave the picture and the costs alone. */
export const RUN_KEYS = ["repeat", "fault", "timeout", "emulate", "jitter", "combine"];

export function isLive({ mode, fault }: Settings): boolean {
  return mode === "live" || Boolean(fault?.trim());
}

/** The core must have started. */
export function changesWithout(fields: Fields, rank: number): Changes {
  const coordinator = new Coordinator(fields.filter(([key]) => key !== "fault"));
  try {
    return Object.fromEntries(coordinator.without(Math.min(rank, 2 ** 31)));
  } finally {
    coordinator.free();
  }
}
