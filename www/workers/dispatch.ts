// Decides where a run takes place: on Workers, in one Worker if it is large, or in this thread.
import { Coordinator, serveRanks } from "../../pkg/core.js";
import type { Fields } from "../core/fields.js";
import { withCore } from "../core/load.js";
import type { RunInfo } from "../core/types.js";
import { LIGHT_MESSAGES } from "./analyse.js";
import { conduct, type Hosts, type RunOptions } from "./conduct.js";
import { orWithoutWorkers, type WorkerLease, withLease, withOwnLease } from "./pool.js";
import type { RunData } from "./run-data.js";
import type { Port } from "./thread.js";

/** A run on this much data takes a few frames at most. */
const LIGHT_BYTES = 16 * 2 ** 20;

/** Chromium has room for about 125 wasm memories on a page. Beyond this, ranks share Workers. */
const MOST_WORKERS = 64;

const NO_WORKERS = "Workers are not available here, so the ranks took turns in one thread.";

/** Runs a scenario on the engine that it asks for, or in one thread where there are no Workers. */
export function record(fields: Fields, options: RunOptions): Promise<RunData> {
  return withCore(async () => {
    const coordinator = new Coordinator(fields);
    try {
      if (options.isRecorded) coordinator.admitToStage();
      const runInfo: RunInfo = coordinator.runInfo();
      // Ranks on Workers would only time out. In one thread the stage can show how far they get.
      if (runInfo.stall && !options.isRecorded && !options.watcher) throw runInfo.stall;
      const engine = runInfo.stall && options.isRecorded ? "single-thread" : (runInfo.engine ?? "workers");
      const isLarge = runInfo.dataBytes > LIGHT_BYTES || runInfo.messages > LIGHT_MESSAGES;
      const checkHere: Hosts["check"] = async (rank, buffer) => ({
        buffer,
        verdict: coordinator.check(rank, buffer),
      });
      const on = async (
        most: number,
        hire: (count: number) => Promise<Omit<Hosts, "supervisor">>,
      ): Promise<RunData> => {
        const supervisor = coordinator.supervise(most);
        try {
          return await conduct(
            coordinator,
            runInfo,
            { ...(await hire(supervisor.ends().length)), supervisor },
            options,
          );
        } finally {
          supervisor.free();
        }
      };
      const here = (): Promise<RunData> =>
        inThisThread((port) =>
          on(1, async () => ({ engine: "single-thread", ports: [port], check: checkHere })),
        );
      if (engine === "single-thread" && !isLarge) return await here();

      const withWorkers = (lease: WorkerLease): Promise<RunData> =>
        on(engine === "workers" ? MOST_WORKERS : 1, async (count) => ({
          engine,
          ports: await lease.hosts(count),
          check: isLarge
            ? (rank, output) => lease.analyst({ verb: "check", fields, rank, output })
            : checkHere,
        }));
      // A run that is watched lasts as long as its watcher likes, so it must not hold up the pool.
      const attempt = options.watcher
        ? withOwnLease(withWorkers)
        : withLease(withWorkers, isLarge, options.signal);
      const runData = await orWithoutWorkers(attempt, here);
      if (runData.engine !== engine) runInfo.notes.push(NO_WORKERS);
      return runData;
    } finally {
      coordinator.free();
    }
  });
}

/** One host for all the ranks, behind a channel so that it yields between slices of work. */
async function inThisThread<T>(use: (port: Port) => Promise<T>): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  const host = serveRanks(port2);
  try {
    return await use(port1 as Port);
  } finally {
    port1.close();
    host.free();
  }
}
