// Hosts ranks in this thread, whether it is a Worker or the hub's own.
import { serveRanks } from "../../pkg/core.js";
import { toFailure } from "../core/errors.js";
import type { Reply } from "./protocol.js";
import type { Port } from "./rpc.js";

/** Serves the hub at the other end of `port`, until the result is freed. */
export function hostRanks(port: Port, stall?: (seconds: number) => void): { free(): void } {
  const service = serveRanks(port as MessagePort, stall);
  const listener = port.onmessage;
  port.onmessage = (event) => {
    try {
      listener?.(event);
    } catch (thrown) {
      // After a panic the core cannot answer for itself.
      port.postMessage({ failed: toFailure(thrown) } satisfies Reply);
    }
  };
  return service;
}
