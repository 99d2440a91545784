// Decides where a run takes place: on Workers, in one Worker if it is large, or in this thread.

import { Coordinator } from "../../pkg/core.js";
import { withCore } from "../core/load.js";
import { msg } from "../core/msg.js";
import type { Prepared } from "../core/prepared.js";
import { WORKERS } from "../core/types.js";
import { LIGHT_MESSAGES } from "./analyse.js";
import { orWithoutWorkers } from "./calls.js";
import { hostRanks } from "./host.js";
import { inTools } from "./prepare.js";
import type { Port } from "./rpc.js";
import type { RunData } from "./run-data.js";
import { type RunOptions, runOnHosts, type Site } from "./run-on-hosts.js";

/** A run on this much data takes a few frames at most. */
const LIGHT_BYTES = 16 * 2 ** 20;

const NO_WORKERS = msg`Workers are not available here, so the ranks took turns in one thread.`;

/** Runs a scenario on the engine that it asks for, or in one thread where there are no Workers. */
export function record(scenario: Prepared, options: RunOptions): Promise<RunData> {
  return withCore(async () => {
    const coordinator = new Coordinator(scenario);
    try {
      if (options.isRecorded) coordinator.admitToStage();
      const runInfo = coordinator.runInfo();
      const stall = runInfo.mayStall ? await inTools({ verb: "stall", scenario }, options.signal) : undefined;
      // Ranks on Workers would only time out. In one thread the stage can show how far they get.
      if (stall && !options.isRecorded && !options.observer) throw stall;
      const engine = stall && options.isRecorded ? "single-thread" : (runInfo.engine ?? "workers");
      const isLarge = runInfo.dataBytes > LIGHT_BYTES || runInfo.messages > LIGHT_MESSAGES;
      const checkHere: Site["check"] = async (rank, buffer) => ({
        buffer,
        verdict: coordinator.check(rank, buffer),
      });
      const on = async (
        most: number,
        open: (count: number) => Promise<Omit<Site, "supervisor">>,
      ): Promise<RunData> => {
        const supervisor = coordinator.supervise(most);
        try {
          const site = { ...(await open(supervisor.ends().length)), supervisor };
          return { ...(await runOnHosts(coordinator, runInfo, site, options)), isStuck: stall !== undefined };
        } finally {
          free(supervisor);
        }
      };
      const here = (): Promise<RunData> =>
        inThisThread((port) =>
          on(1, async () => ({ engine: "single-thread", hosts: [{ port }], check: checkHere })),
        );
      if (engine === "single-thread" && !isLarge) return await here();

      const workers = engine === "workers" ? Math.min(WORKERS, runInfo.participants) : 1;
      const attempt = import("./index.js").then(({ lendToRun }) =>
        lendToRun(scenario, options, { isLarge, workers }, (open) =>
          on(workers, async (count) => ({
            engine,
            check: checkHere,
            ...(await open(count)),
          })),
        ),
      );
      const runData = await orWithoutWorkers(attempt, here);
      if (runData.engine !== engine) runInfo.notes.push(NO_WORKERS);
      return runData;
    } finally {
      free(coordinator);
    }
  });
}

function free(handle: { free(): void }): void {
  try {
    handle.free();
  } catch {
    // A panic leaves it borrowed, and this error must not hide that one.
  }
}

/** One host for all the ranks, behind a channel so that it yields between slices of work. */
async function inThisThread<T>(use: (port: Port) => Promise<T>): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  const host = hostRanks(port2 as Port);
  try {
    return await use(port1 as Port);
  } finally {
    port1.close();
    free(host);
  }
}
