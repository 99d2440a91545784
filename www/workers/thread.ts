// The same few operations on a Worker, in browsers and in Node.
import type { Worker as NodeWorker } from "node:worker_threads";
import { AllreduceError } from "../core/errors.js";

/** One end of a channel: a Worker, a Worker's own scope or a MessagePort. */
export interface Port {
  postMessage(message: unknown, transfer?: Transferable[]): void;
  onmessage: ((event: { data: unknown }) => void) | null;
}

export interface Thread extends Port {
  /** Rejects if the thread dies or is ended. */
  readonly died: Promise<never>;
  end(): void;
  /** Whether the thread keeps a Node process alive. */
  hold(held: boolean): void;
}

/** What a new Worker is told first. It answers once its core has started. */
export interface Opening {
  role: "ranks" | "analyst";
  module: WebAssembly.Module;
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
function inBrowser(source: string, die: (cause: string) => void): Omit<Thread, "died"> {
  const url = scriptUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  scriptUrls.set(source, url);
  const worker = new Worker(url);
  worker.onerror = (event) => {
    event.preventDefault();
    die(event.message || "it was not allowed to start");
  };
  return Object.assign(worker as unknown as Port, { end: () => worker.terminate(), hold: () => {} });
}

function inNode(worker: NodeWorker, die: (cause: string) => void): Omit<Thread, "died"> {
  const thread: Omit<Thread, "died"> = {
    onmessage: null,
    postMessage: (message, transfer) => worker.postMessage(message, transfer as ArrayBuffer[]),
    end: () => void worker.terminate(),
    hold: (held) => (held ? worker.ref() : worker.unref()),
  };
  worker.on("message", (data) => thread.onmessage?.({ data }));
  worker.on("error", (error) => die(error.message));
  return thread;
}

/** Starts a Worker and waits until its core is running. */
export async function startThread(source: string, opening: object): Promise<Thread> {
  let die: (cause: string) => void = () => {};
  const died = new Promise<never>((_, reject) => {
    die = (cause) => reject(new AllreduceError("worker-failed", `A Worker failed: ${cause}.`));
  });
  died.catch(() => {});
  let thread: Thread | undefined;
  try {
    const options = { eval: true, execArgv: [] };
    const bare = isNode
      ? inNode(new (await nodeThreads()).Worker(source, options), die)
      : inBrowser(source, die);
    const { end } = bare;
    thread = Object.assign(bare, {
      died,
      end() {
        end();
        die("it was ended");
      },
    });
    const answer = nextMessage<string | null>(thread);
    thread.postMessage(opening);
    const complaint = await Promise.race([answer, died]);
    if (complaint === null) return thread;
    die(complaint);
  } catch (cause) {
    die(cause instanceof Error ? cause.message : String(cause));
  }
  thread?.end();
  return died;
}

function nextMessage<T>(port: Port): Promise<T> {
  return new Promise((resolve) => {
    port.onmessage = ({ data }) => resolve(data as T);
  });
}
