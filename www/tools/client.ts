// Hands requests to the tools' Worker, one at a time.
import quickjs from "inlined:quickjs-wasm";
import tools from "inlined:tools-wasm";
import source from "inlined:tools-worker";
import { AllreduceError, type Failure, toError } from "../core/errors.js";
import { compile } from "../core/load.js";
import { idleEnders, orWithoutWorkers } from "../workers/pool.js";
import { startThread, type Thread } from "../workers/thread.js";
import { backstop } from "./backstop.js";
import { carryOut, type Modules, type ToolRequest, type ToolResponses } from "./requests.js";

const IDLE_MS = 5000;

let modules: Promise<Modules> | undefined;
let starting: Promise<Thread> | undefined;
let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function end(): void {
  starting?.then(
    (thread) => thread.end(),
    () => {},
  );
  starting = undefined;
}

idleEnders.push(() => waiting === 0 && end());

export function place<Verb extends ToolRequest["verb"]>(
  request: ToolRequest & { verb: Verb },
  signal?: AbortSignal,
): Promise<ToolResponses[Verb]> {
  waiting++;
  clearTimeout(idleTimer);
  const turn = queue
    .then(() => serve(request, signal))
    .finally(() => {
      if (--waiting > 0) return;
      idleTimer = setTimeout(end, IDLE_MS);
      idleTimer.unref?.();
    });
  queue = turn.catch(() => {});
  return turn as Promise<ToolResponses[Verb]>;
}

async function serve(request: ToolRequest, signal: AbortSignal | undefined): Promise<unknown> {
  modules ??= (async () => ({ tools: await compile(tools), quickjs: await compile(quickjs) }))();
  const compiled = await modules;
  const cancellation = new AllreduceError("cancelled", "It was cancelled.");
  if (signal?.aborted) throw cancellation;
  let stop: (why: AllreduceError) => void = () => {};
  const stopped = new Promise<never>((_, reject) => {
    stop = (why) => {
      reject(why);
      end();
    };
  });
  const cancel = (): void => stop(cancellation);
  const callOff = request.verb === "check" || request.verb === "resolve" ? backstop(stop) : undefined;
  signal?.addEventListener("abort", cancel);
  try {
    return await orWithoutWorkers(Promise.race([stopped, inWorker(request, compiled)]), () => {
      end();
      return carryOut(request, compiled).catch((thrown) => Promise.reject(toError(thrown)));
    });
  } finally {
    callOff?.();
    signal?.removeEventListener("abort", cancel);
  }
}

async function inWorker(request: ToolRequest, compiled: Modules): Promise<unknown> {
  starting ??= startThread(source, compiled);
  const thread = await starting;
  const answering = new Promise<{ response?: unknown; failure?: Failure }>((resolve) => {
    thread.onmessage = ({ data }) => resolve(data as object);
  });
  thread.hold(true);
  thread.postMessage(request);
  const { response, failure } = await Promise.race([answering, thread.died]);
  thread.hold(false);
  // After a trap, the module's memory cannot be trusted.
  if (failure?.code === "internal") end();
  if (failure) throw toError(failure);
  return response;
}
