// The script of every Worker of the main module. It hosts ranks or does tasks.
import { initSync, onPanic } from "../../pkg/core.js";
import { notePanic } from "../core/errors.js";
import { hostRanks } from "./host.js";
import { withLinks } from "./links.js";
import { serve } from "./rpc.js";
import { type CoreTask, perform } from "./tasks.js";
import { withParentPort } from "./thread.js";

export interface Setup {
  role: "ranks" | "tasks";
  module: WebAssembly.Module;
}

/** Blocks this thread without using the processor. A wasm memory can be shared even on a page that is not isolated. */
function stall(seconds: number): void {
  try {
    const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    Atomics.wait(new Int32Array(buffer), 0, 0, seconds * 1000);
  } catch {
    // Where it cannot be, the host still answers nothing.
  }
}

withParentPort((port) =>
  serve<Setup, CoreTask>(port, {
    start({ role, module }) {
      initSync({ module });
      onPanic(notePanic);
      // Kept on the port, because a host that is collected stops listening.
      if (role === "ranks") Object.assign(port, { host: hostRanks(withLinks(port), stall) });
    },
    perform,
  }),
);
