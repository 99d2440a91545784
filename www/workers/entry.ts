// The script of every Worker. Its first message says whether it hosts ranks or does tasks.
import { initSync, serveRanks } from "../../pkg/core.js";
import { serveTasks } from "./tasks.js";
import { type Opening, withParentPort } from "./thread.js";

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
    else Object.assign(port, { service: serveRanks(port as MessagePort) });
    port.postMessage(null);
  };
});
