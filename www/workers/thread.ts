// The same few operations on a Worker, in browsers and in Node.
import type { Worker as NodeWorker } from "node:worker_threads";
import { AllreduceError, toError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { connect, type Port } from "./rpc.js";

/** What a Worker is started from. */
export interface WorkerKind {
  source: string;
  /** What its service's `start` is given. */
  setup(): Promise<object>;
}

interface BareThread {
  readonly port: Port;
  end(): void;
  /** Whether the thread keeps a Node process alive. */
  hold(held: boolean): void;
}

export interface Thread extends BareThread {
  /** Rejects if the thread dies or is ended. */
  readonly died: Promise<never>;
  /** Has its service perform a request. It takes one at a time. */
  perform(request: object, onProgress?: (share: number) => void): Promise<unknown>;
}

const isNode = typeof Worker === "undefined" && typeof process !== "undefined" && !!process.versions?.node;

function nodeThreads(): Promise<typeof import("node:worker_threads")> {
  // Not a literal, so that bundlers for browsers leave it alone.
  const name = ["node", "worker_threads"].join(":");
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

/** The port to whoever started this Worker. */
export function withParentPort(use: (port: Port) => void): void {
  // A browser drops messages that come before the listener, so there it cannot wait.
  if (isNode) nodeThreads().then(({ parentPort }) => use(parentPort as unknown as Port));
  else use(self as unknown as Port);
}

const scriptUrls = new Map<string, string>();

/** A classic Worker from a blob is the one kind that starts cross-origin, sandboxed and from a file. */
function inBrowser(source: string, die: (cause: Words) => void): BareThread {
  const url = scriptUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  scriptUrls.set(source, url);
  const worker = new Worker(url);
  worker.onerror = (event) => {
    event.preventDefault();
    die(event.message || msg`it was not allowed to start`);
  };
  return { port: worker as unknown as Port, end: () => worker.terminate(), hold: () => {} };
}

function inNode(worker: NodeWorker, die: (cause: Words) => void): BareThread {
  const port: Port = {
    onmessage: null,
    postMessage: (message, transfer) => worker.postMessage(message, transfer as ArrayBuffer[]),
  };
  worker.on("message", (data) => port.onmessage?.({ data }));
  worker.on("error", (error) => die(error.message));
  return { port, end: () => void worker.terminate(), hold: (held) => (held ? worker.ref() : worker.unref()) };
}

/** Starts a Worker and waits until its wasm is running. */
export async function startThread({ source, setup }: WorkerKind): Promise<Thread> {
  const given = await setup();
  // Each call has its own promise to lose to, since a race with a lasting one would keep every result alive.
  const onDeath = new Set<(error: AllreduceError) => void>();
  const died = new Promise<never>((_, reject) => onDeath.add(reject));
  died.catch(() => {});
  let death: AllreduceError | undefined;
  const die = (cause: Words): void => {
    death ??= new AllreduceError("worker-failed", msg`A Worker failed: ${cause}.`);
    for (const reject of onDeath) reject(death);
  };
  let bare: BareThread | undefined;
  try {
    const options = { eval: true, execArgv: [] };
    bare = isNode ? inNode(new (await nodeThreads()).Worker(source, options), die) : inBrowser(source, die);
    const listeners: { onProgress?: ((share: number) => void) | undefined } = {};
    const client = connect(bare.port, (notice) =>
      "share" in notice
        ? listeners.onProgress?.(notice.share)
        : die(msg`the compiled module did not reach it`),
    );
    await Promise.race([client.start(given), died]);
    const { end } = bare;
    return {
      ...bare,
      died,
      end() {
        end();
        die(msg`it was ended`);
      },
      perform: (request, onProgress) =>
        new Promise((resolve, reject) => {
          if (death) throw death;
          onDeath.add(reject);
          listeners.onProgress = onProgress;
          void client
            .perform(request)
            .then(resolve, (thrown) => reject(toError(thrown)))
            .finally(() => onDeath.delete(reject));
        }),
    };
  } catch (cause) {
    die(cause instanceof Error ? cause.message : String(cause));
    bare?.end();
    return died;
  }
}
