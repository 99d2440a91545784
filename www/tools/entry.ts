// The script of the tools' Worker.
import { serve } from "../workers/rpc.js";
import { withParentPort } from "../workers/thread.js";
import { service } from "./requests.js";

withParentPort((port) => serve(port, service));
