// The script of every Worker. Its first message says whether it is the hub or hosts ranks.
import { initSync, serveRanks } from "../../pkg/core.js";
import { serveHub } from "./hub.js";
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
    if (opening.role === "hub") serveHub(port, opening);
    // Kept on the port, because a service that is collected stops listening.
    else Object.assign(port, { service: serveRanks(port as MessagePort) });
    port.postMessage(null);
  };
});
