// The work that can be done either in the hub or in the caller's own thread.
import * as core from "../../pkg/core.js";
import type { Fields } from "../core/fields.js";
import type { Cost, Curves } from "../core/types.js";
import { conduct, type Hosts, type Recording } from "./conduct.js";
import type { Port } from "./thread.js";

export interface Task<Verb extends keyof Results = keyof Results> {
  verb: Verb;
  fields: Fields;
  /** For `run`: give each rank a Worker. */
  onWorkers?: boolean;
  /** For `run`: record it for the stage. */
  filmed?: boolean;
  /** For `curves`. */
  rivals?: string | undefined;
}

export interface Results {
  run: Recording;
  cost: Cost;
  curves: Curves;
}

export async function perform<Verb extends keyof Results>(
  task: Task<Verb>,
  hireWorkers?: (participants: number) => Promise<Hosts>,
): Promise<Results[Verb]> {
  const { fields, filmed = false } = task;
  const verbs: { [Each in keyof Results]: () => Results[Each] | Promise<Results[Each]> } = {
    run: () =>
      task.onWorkers && hireWorkers ? conduct(fields, filmed, hireWorkers) : runInThisThread(fields, filmed),
    cost: () => core.cost(fields),
    curves: () => core.curves(fields, task.rivals),
  };
  return verbs[task.verb]();
}

/** The one-thread driver: one host with all the ranks, behind a channel so that it yields between slices. */
async function runInThisThread(fields: Fields, filmed: boolean): Promise<Recording> {
  const { port1, port2 } = new MessageChannel();
  const host = core.serveRanks(port2);
  try {
    return await conduct(fields, filmed, async () => ({
      engine: "single-thread",
      ports: [port1 as Port],
      deaths: [],
    }));
  } finally {
    port1.close();
    host.free();
  }
}
