// The Workers of the main module. Runs and tasks share a queue, so that no quick task disturbs a run's time.
// Only ever load this with `import()`: the first screen needs no Worker, and a second copy would have its own pool.

import source from "inlined:worker";
import { loadCore } from "../core/load.js";
import { type Prepared, RUN_KEYS } from "../core/prepared.js";
import type { Setup } from "./entry.js";
import { linkHosts } from "./links.js";
import { type Lease, Pool } from "./pool.js";
import type { Checked, RunData } from "./run-data.js";
import type { RunOptions, Site } from "./run-on-hosts.js";
import type { CoreTask } from "./tasks.js";
import type { WorkerKind } from "./thread.js";

const kind = (role: Setup["role"]): WorkerKind => ({
  source,
  setup: async (): Promise<Setup> => ({ role, module: await loadCore() }),
});

const RANK_WORKER = kind("ranks");
export const TASK_WORKER = kind("tasks");

/** Idle for long enough that a caller's next job finds the Workers warm. */
export const corePool = new Pool(2000);

/** Lends Workers for its ranks to a run. A large one also gets a `check` that is made in a Worker. */
export function lendToRun(
  scenario: Prepared,
  { observer, signal, isRecorded = false }: RunOptions,
  { isLarge, workers }: { isLarge: boolean; workers: number },
  run: (open: (count: number) => Promise<Pick<Site, "hosts"> & Partial<Site>>) => Promise<RunData>,
): Promise<RunData> {
  const job = (lease: Lease): Promise<RunData> =>
    run(async (count) => ({
      hosts: await lease(RANK_WORKER, count),
      link: linkHosts,
      ...(isLarge && {
        check: (rank, buffer) => checkInWorker(lease, { verb: "checkOutput", scenario, rank, buffer }),
      }),
    }));
  // What fits the stage is small, and can only be long if it is told to wait or to repeat.
  const isBrief = isRecorded && !scenario.fields.some(([key]) => RUN_KEYS.includes(key));
  // A run that is watched lasts as long as its observer likes, and must never be started again.
  return observer
    ? new Pool(0).lend(job, { isLarge: true })
    : corePool.lend(job, { signal, isLarge, workers, isBrief });
}

async function checkInWorker(lease: Lease, task: CoreTask<"checkOutput">): Promise<Checked> {
  const [thread] = await lease(TASK_WORKER, 1);
  return (await thread?.perform(task)) as Checked;
}
