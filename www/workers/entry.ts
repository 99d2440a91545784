// The script of every Worker. Its first message says whether it hosts ranks or does tasks.
import { initSync, serveRanks } from "../../pkg/core.js";
import { serveTasks } from "./tasks.js";
import { type Opening, withParentPort } from "./thread.js";

/** Blocks this thread without using the processor. A wasm memory can be shared even on a page that is not isolated. */
function stall(seconds: number): void {
  try {
    const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    Atomics.wait(new Int32Array(buffer), 0, 0, seconds * 1000);
  } catch {
    // Where it cannot be, the host still answers nothing.
  }
}

withParentPort((port) => {
  Object.assign(port, { onmessageerror: () => port.postMessage("the compiled module did not reach it") });
  port.onmessage = ({ data }) => {
    const opening = data as Opening;
    try {
      initSync({ module: opening.module });
    } catch (cause) {
      return port.postMessage(String(cause));
    }
    if (opening.role === "analyst") serveTasks(port);
    // Kept on the port, because a service that is collected stops listening.
    else Object.assign(port, { service: serveRanks(port as MessagePort, stall) });
    port.postMessage(null);
  };
});
