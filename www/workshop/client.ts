// Hands orders to the workshop's Worker, one at a time.
import quickjs from "inlined:quickjs-wasm";
import workshop from "inlined:workshop-wasm";
import source from "inlined:workshop-worker";
import { AllreduceError, type Failure, toError } from "../core/errors.js";
import { compile } from "../core/load.js";
import { idleEnders, orWithoutWorkers } from "../workers/pool.js";
import { startThread, type Thread } from "../workers/thread.js";
import { backstop } from "./backstop.js";
import { carryOut, type Modules, type Order, type Products } from "./orders.js";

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

export function place<Verb extends Order["verb"]>(
  order: Order & { verb: Verb },
  signal?: AbortSignal,
): Promise<Products[Verb]> {
  waiting++;
  clearTimeout(idleTimer);
  const turn = queue
    .then(() => serve(order, signal))
    .finally(() => {
      if (--waiting > 0) return;
      idleTimer = setTimeout(end, IDLE_MS);
      idleTimer.unref?.();
    });
  queue = turn.catch(() => {});
  return turn as Promise<Products[Verb]>;
}

async function serve(order: Order, signal: AbortSignal | undefined): Promise<unknown> {
  modules ??= (async () => ({ workshop: await compile(workshop), quickjs: await compile(quickjs) }))();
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
  const callOff = order.verb === "check" || order.verb === "resolve" ? backstop(stop) : undefined;
  signal?.addEventListener("abort", cancel);
  try {
    return await orWithoutWorkers(Promise.race([stopped, inWorker(order, compiled)]), () => {
      end();
      return carryOut(order, compiled).catch((thrown) => Promise.reject(toError(thrown)));
    });
  } finally {
    callOff?.();
    signal?.removeEventListener("abort", cancel);
  }
}

async function inWorker(order: Order, compiled: Modules): Promise<unknown> {
  starting ??= startThread(source, compiled);
  const thread = await starting;
  const answering = new Promise<{ product?: unknown; failure?: Failure }>((resolve) => {
    thread.onmessage = ({ data }) => resolve(data as object);
  });
  thread.hold(true);
  thread.postMessage(order);
  const { product, failure } = await Promise.race([answering, thread.died]);
  thread.hold(false);
  // After a trap, the module's memory cannot be trusted.
  if (failure?.code === "internal") end();
  if (failure) throw toError(failure);
  return product;
}
