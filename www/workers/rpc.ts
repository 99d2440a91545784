// Calls into a Worker, with Comlink. Both scripts answer the same two: `start`, and then `perform`.
import { type Endpoint, expose, transfer, wrap } from "comlink";
import { toFailure } from "../core/errors.js";
import type { Progress } from "./requests.js";

/** One end of a channel: a Worker, a Worker's own scope or a MessagePort. */
export interface Port {
  postMessage(message: unknown, transfer?: Transferable[]): void;
  onmessage: ((event: { data: unknown }) => void) | null;
}

/** What a Worker's script does. */
export interface Service<Setup, Request> {
  start(setup: Setup): unknown;
  perform(request: Request, progress: Progress): unknown;
}

/** The same from the other thread. An error comes as a `Failure`. */
export interface Client {
  start(setup: object): Promise<unknown>;
  perform(request: object): Promise<unknown>;
}

/**
 * What a Worker says unasked. Comlink's own callbacks take a MessageChannel each, on which Firefox
 * holds back what a busy Worker posts.
 */
export type Notice = { share: number } | { isUnreadable: true };

const REPORT_MS = 100;

/** Comlink listens through `onmessage` here, so a thread that goes on to host ranks replaces it entirely. */
function endpoint(port: Port, onNotice?: (notice: Notice) => void): Endpoint {
  return {
    postMessage: (message, buffers) => port.postMessage(message, buffers),
    addEventListener(_, listener) {
      port.onmessage = (event) =>
        "id" in Object(event.data)
          ? (listener as EventListener)(event as MessageEvent)
          : onNotice?.(event.data as Notice);
    },
    removeEventListener() {},
  };
}

/** A request or a result with a `buffer` hands it over without a copy. */
function moved<Value>(value: Value): Value {
  const { buffer } = Object(value);
  return buffer instanceof ArrayBuffer ? transfer(value, [buffer]) : value;
}

export function connect(port: Port, onNotice: (notice: Notice) => void): Client {
  const remote = wrap<Client>(endpoint(port, onNotice));
  return { start: (setup) => remote.start(setup), perform: (request) => remote.perform(moved(request)) };
}

export function serve<Setup, Request>(port: Port, service: Service<Setup, Request>): void {
  const notify = (notice: Notice): void => port.postMessage(notice);
  const perform = async (request: Request): Promise<unknown> => {
    let reportedAt = performance.now();
    const progress: Progress = (share) => {
      if (performance.now() - reportedAt < REPORT_MS) return true;
      reportedAt = performance.now();
      notify({ share });
      return true;
    };
    try {
      return moved(await service.perform(request, progress));
    } catch (thrown) {
      throw toFailure(thrown);
    }
  };
  Object.assign(port, { onmessageerror: () => notify({ isUnreadable: true }) });
  expose({ start: service.start, perform }, endpoint(port));
}
