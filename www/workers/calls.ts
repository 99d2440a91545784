// What callers need of Workers before the script that starts them has been loaded.
import { toError } from "../core/errors.js";

export interface CallOptions {
  /** Ends the call's Workers and rejects it with the code `cancelled`. */
  signal?: AbortSignal | undefined;
  /** Hears the share that is done of a long simulation, or of loading Python, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

/** The pools that have Workers. */
export const activePools = new Set<{ endIfIdle(): void }>();

/** Ends all Workers now, unless a job needs them. */
export function endIdleWorkers(): void {
  for (const pool of activePools) pool.endIfIdle();
}

/** The result of `attempt`, or of `fallback` where Workers, or their script, are not to be had. */
export function orWithoutWorkers<T>(attempt: Promise<T>, fallback: () => T | Promise<T>): Promise<T> {
  return attempt.catch((thrown) =>
    ["worker-failed", "part-unavailable"].includes(toError(thrown).code)
      ? fallback()
      : Promise.reject(thrown),
  );
}
