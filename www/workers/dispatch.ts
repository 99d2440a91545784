// Decides where a run takes place: on Workers, in one Worker if it is large, or in this thread.
import { Coordinator, serveRanks } from "../../pkg/core.js";
import type { Fields } from "../core/fields.js";
import { withCore } from "../core/load.js";
import type { Brief } from "../core/types.js";
import { LIGHT_MESSAGES } from "./analyse.js";
import { conduct, type Hosts } from "./conduct.js";
import { type Crew, orWithoutWorkers, withCrew } from "./pool.js";
import type { Recording } from "./recording.js";
import type { Port } from "./thread.js";

/** A run on this much data takes a few frames at most. */
const LIGHT_BYTES = 16 * 2 ** 20;

/** Chromium has room for about 125 wasm memories on a page. Beyond this, ranks share Workers. */
const MOST_WORKERS = 64;

const NO_WORKERS = "Workers are not available here, so the ranks took turns in one thread.";

/** Runs a scenario on the engine that it asks for, or in one thread where there are no Workers. */
export function record(fields: Fields, filmed: boolean, signal?: AbortSignal): Promise<Recording> {
  return withCore(async () => {
    const coordinator = new Coordinator(fields);
    try {
      if (filmed) coordinator.admitToStage();
      const brief: Brief = coordinator.brief();
      // Ranks on Workers would wait for ever. In one thread the stage can show how far they get.
      if (brief.stall && !filmed) throw brief.stall;
      const engine = brief.stall ? "single-thread" : (brief.engine ?? "workers");
      const isLarge = brief.dataBytes > LIGHT_BYTES || brief.messages > LIGHT_MESSAGES;
      const checkHere: Hosts["check"] = async (rank, buffer) => ({
        buffer,
        verdict: coordinator.check(rank, buffer),
      });
      const here = (): Promise<Recording> =>
        inThisThread((port) =>
          conduct(coordinator, brief, filmed, {
            engine: "single-thread",
            ports: [port],
            deaths: [],
            check: checkHere,
          }),
        );
      if (engine === "single-thread" && !isLarge) return await here();

      const inPool = async (crew: Crew): Promise<Recording> => {
        const ports = await crew.hosts(engine === "workers" ? Math.min(brief.participants, MOST_WORKERS) : 1);
        const check: Hosts["check"] = isLarge
          ? (rank, output) => crew.analyst({ verb: "check", fields, rank, output })
          : checkHere;
        return conduct(coordinator, brief, filmed, {
          engine,
          ports,
          deaths: ports.map(({ died }) => died),
          check,
        });
      };
      const recording = await orWithoutWorkers(withCrew(inPool, isLarge, signal), here);
      if (recording.engine !== engine) brief.notes.push(NO_WORKERS);
      return recording;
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
