// Hands requests to the tools' Worker.
import tools from "inlined:tools-wasm";
import source from "inlined:tools-worker";
import { readHandSchedule, writeHandSchedule } from "../../pkg/tools.js";
import { toError } from "../core/errors.js";
import { programIn } from "../core/fields.js";
import { compile } from "../core/load.js";
import { withinTimeLimit } from "../workers/analyse.js";
import { type CallOptions, orWithoutWorkers } from "../workers/calls.js";
import { Pool } from "../workers/pool.js";
import { backstop } from "./backstop.js";
import { service, type ToolRequest } from "./requests.js";

let toolsModule: Promise<WebAssembly.Module> | undefined;
let quickjsModule: Promise<WebAssembly.Module> | undefined;

const TOOLS_WORKER = {
  source,
  async setup() {
    toolsModule ??= compile(tools);
    return { module: await toolsModule };
  },
};

/** Apart from the core's, so that a long simulation does not hold up a proof. */
const pool = new Pool(5000);

async function loadQuickJS(): Promise<WebAssembly.Module> {
  const { default: inlined } = await import("./quickjs.js");
  quickjsModule ??= compile(inlined);
  return quickjsModule;
}

/** What is quick enough to be called in the page's own thread. */
export const IMMEDIATE = { readHandSchedule, writeHandSchedule };

export async function inThisThread(): Promise<typeof IMMEDIATE> {
  await service.start(await TOOLS_WORKER.setup());
  return IMMEDIATE;
}

export async function callTools(request: ToolRequest, options: CallOptions): Promise<unknown> {
  const runsCode =
    request.verb === "check" || (request.verb === "resolve" && programIn(request.fields) !== undefined);
  const [setup, quickjs] = await Promise.all([TOOLS_WORKER.setup(), runsCode ? loadQuickJS() : undefined]);
  const call = { request, quickjs };
  return orWithoutWorkers(
    pool.perform(TOOLS_WORKER, call, options, runsCode ? backstop : undefined),
    async () => {
      try {
        await service.start(setup);
        return await withinTimeLimit((progress) => service.perform(call, progress));
      } catch (thrown) {
        throw toError(thrown);
      }
    },
  );
}
