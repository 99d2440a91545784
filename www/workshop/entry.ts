// The script of the workshop's Worker. Its first message brings the compiled modules.
import { toFailure } from "../core/errors.js";
import { withParentPort } from "../workers/thread.js";
import { carryOut, type Modules, type Order } from "./orders.js";

withParentPort((port) => {
  Object.assign(port, { onmessageerror: () => port.postMessage("the compiled modules did not reach it") });
  port.onmessage = ({ data: modules }) => {
    port.onmessage = ({ data }) =>
      carryOut(data as Order, modules as Modules).then(
        (product) => port.postMessage({ product }),
        (thrown) => port.postMessage({ failure: toFailure(thrown) }),
      );
    port.postMessage(null);
  };
});
