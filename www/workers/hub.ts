// The hub: the Worker that does heavy tasks, and whose own Workers host the ranks.
// Payloads go through it because Firefox copies a buffer that crosses a MessageChannel.
import { type Failure, toFailure } from "../core/errors.js";
import type { Hosts } from "./conduct.js";
import { perform, type Results, type Task } from "./tasks.js";
import { type Opening, type Port, startThread, type Thread } from "./thread.js";

/** Chromium has room for about 125 wasm memories on a page. Beyond this, ranks share Workers. */
const MOST_WORKERS = 64;

export type Answer = { result: Results[keyof Results] } | { failure: Failure };

export function serveHub(port: Port, opening: Opening): void {
  const pool: Promise<Thread>[] = [];

  async function hire(participants: number): Promise<Hosts> {
    const wanted = Math.min(participants, MOST_WORKERS);
    while (pool.length < wanted) pool.push(startThread({ ...opening, role: "ranks" }));
    const threads = await Promise.all(pool.slice(0, wanted));
    return { engine: "workers", ports: threads, deaths: threads.map(({ died }) => died) };
  }

  port.onmessage = async ({ data }) => {
    try {
      const result = await perform(data as Task, hire);
      port.postMessage({ result }, "rows" in result ? [...new Set(result.rows)] : []);
    } catch (thrown) {
      port.postMessage({ failure: toFailure(thrown) });
    }
  };
}
