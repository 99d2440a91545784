// What a host says to the hub. The other side of this conversation is src/wasm/host.rs.
import type { Failure } from "../core/errors.js";
import type { RankState, RankStatus } from "../core/types.js";
import type { Traffic } from "./run-data.js";
import type { Port } from "./thread.js";

/** Without a buffer, it says that the receive of an unbuffered send is posted. */
export type WireMessage = [
  run: number,
  serial: number,
  from: number,
  to: number,
  tag: number,
  tick: number,
  bytes: number,
  buffer: ArrayBuffer | null,
];

export interface Reply {
  ready?: string;
  payload?: WireMessage;
  busy?: null;
  beat?: boolean;
  statuses?: RankStatus[];
  stopped?: [participant: number, state: RankState, seconds: number | null];
  aborted?: RankStatus[];
  failed?: Failure;
  report?: { traffic: Traffic[]; logs: unknown[] };
  output?: { own: ArrayBuffer | null; twin: ArrayBuffer | null };
}

/** A Worker, or a port to a host in this thread. */
export interface Host extends Port {
  /** Rejects if it dies or is ended. */
  readonly died?: Promise<never>;
  end?(): void;
}

/** A message that the hub is holding. Times are on the hub's clock. */
export interface Transit {
  from: number;
  to: number;
  tick: number;
  sentAt: number;
  dueAt: number;
}

/** Someone who follows a run as it happens, which slows it to their pace. */
export interface Watcher {
  /** The seconds that a message should take. */
  pace(): number;
  onStatus(status: RankStatus): void;
  /** A message has set out. It is on its way until `onLanding`. */
  onTransit(transit: Transit): void;
  onLanding(transit: Transit, isLost: boolean): void;
  /** Hands over the controls once the ranks are loaded. */
  onStart(controls: Controls): void;
}

export interface Controls {
  now(): number;
  /** Stops and starts the hub's clock, and with it all messages and timeouts. */
  hold(isHeld: boolean): void;
  /** Has a fault happen at once. */
  inject(fault: string): void;
}
