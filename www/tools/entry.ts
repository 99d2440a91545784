// The script of the tools' Worker. Its first message brings the compiled modules.
import { toFailure } from "../core/errors.js";
import { withParentPort } from "../workers/thread.js";
import { carryOut, type Modules, type ToolRequest } from "./requests.js";

withParentPort((port) => {
  Object.assign(port, { onmessageerror: () => port.postMessage("the compiled modules did not reach it") });
  port.onmessage = ({ data: modules }) => {
    port.onmessage = ({ data }) =>
      carryOut(data as ToolRequest, modules as Modules).then(
        (response) => port.postMessage({ response }),
        (thrown) => port.postMessage({ failure: toFailure(thrown) }),
      );
    port.postMessage(null);
  };
});
