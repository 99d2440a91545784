// The Workers of the main module. Runs and tasks share a queue, so that no task disturbs a run's time.
import source from "inlined:worker";
import { loadCore } from "../core/load.js";
import type { Setup } from "./entry.js";
import { Pool } from "./pool.js";
import type { WorkerKind } from "./thread.js";

const kind = (role: Setup["role"]): WorkerKind => ({
  source,
  setup: async (): Promise<Setup> => ({ role, module: await loadCore() }),
});

export const RANK_WORKER = kind("ranks");
export const TASK_WORKER = kind("tasks");

/** Idle for long enough that a caller's next job finds the Workers warm. */
export const corePool = new Pool(2000);
