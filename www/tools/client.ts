// Hands requests to the tools' Worker.

import tools from "inlined:tools-wasm";
import source from "inlined:tools-worker";
import { readHandSchedule, writeHandSchedule } from "../../pkg/tools.js";
import { cancelled, toError } from "../core/errors.js";
import { programIn } from "../core/fields.js";
import { compile } from "../core/load.js";
import { cacheKey, type Prepared, RUN_KEYS, withoutKeys } from "../core/prepared.js";
import { loadPython } from "../python/load.js";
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

const pool = new Pool(5000);

const PYTHON_WORKER = {
  source,
  setup: async () => ({ ...(await TOOLS_WORKER.setup()), image: await loadPython() }),
};

/** This thread keeps Python compiled, so a Worker that an abort ends is replaced without loading it again. */
const pythonPool = new Pool(600_000);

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

export function callTools(request: ToolRequest, options: CallOptions): Promise<unknown> {
  const isPython =
    (request.verb === "check" && request.submission.kind === "python") ||
    (request.verb === "resolve" && programIn(request.fields)?.[0] === "python");
  if (!isPython) return perform(pool, TOOLS_WORKER, request, options);
  const { signal, onProgress } = options;
  // After an abort the download goes on, for the next call.
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(cancelled());
    if (signal?.aborted) return abort();
    signal?.addEventListener("abort", abort);
    void loadPython((share) => signal?.aborted || onProgress?.(share))
      .then(() => (signal?.aborted ? abort() : perform(pythonPool, PYTHON_WORKER, request, { signal })))
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** The keys that have no bearing on what is synthesized. */
const IRRELEVANT = ["algorithm", "flaw", "engine", ...RUN_KEYS];
const KEPT_SCHEDULES = 4;
/** The latest schedules, the oldest first. A scenario is often run, proved and simulated in turn. */
const schedules = new Map<string, Prepared>();

export async function synthesized(
  scenario: Prepared,
  choice: string,
  options: CallOptions,
): Promise<Prepared> {
  if (options.signal?.aborted) throw cancelled();
  const key = cacheKey([withoutKeys(scenario, IRRELEVANT).fields, scenario.digest, choice]);
  const made =
    schedules.get(key) ??
    ((await callTools({ verb: "withSynthesis", scenario, choice }, options)) as Prepared);
  schedules.delete(key);
  schedules.set(key, made);
  for (const old of [...schedules.keys()].slice(0, -KEPT_SCHEDULES)) schedules.delete(old);
  return { ...made, fields: scenario.fields, defaults: scenario.defaults ?? "api" };
}

async function perform(
  pool: Pool,
  kind: typeof TOOLS_WORKER,
  request: ToolRequest,
  options: CallOptions,
): Promise<unknown> {
  const runsJavaScript =
    request.verb === "check" || (request.verb === "resolve" && programIn(request.fields)?.[0] === "program");
  const [setup, quickjs] = await Promise.all([kind.setup(), runsJavaScript ? loadQuickJS() : undefined]);
  const call = { request, quickjs };
  const guard = runsJavaScript || kind === PYTHON_WORKER ? backstop : undefined;
  return orWithoutWorkers(pool.perform(kind, call, options, guard), async () => {
    try {
      await service.start(setup);
      return await withinTimeLimit((progress) => service.perform(call, progress));
    } catch (thrown) {
      throw toError(thrown);
    }
  });
}
