// What the hub and a host say to each other. The host's side is bindings/shared/src/host.rs.

import type { Failure } from "../core/errors.js";
import type { Prepared } from "../core/prepared.js";
import type { RankState, RankStatus } from "../core/types.js";
import type { Port } from "./rpc.js";
import type { Traffic } from "./run-data.js";

/** A message between ranks is a bare `ArrayBuffer`, which starts with these words. */
type Header = [
  run: number,
  serial: number,
  from: number,
  to: number,
  tag: number,
  tick: number,
  bytes: number,
  /** Without one, it says that the receive of an unbuffered send is posted. */
  hasPayload: number,
];

export const headerOf = (message: ArrayBuffer) => new Uint32Array(message, 0, 8) as Uint32Array & Header;

export type HostRequest =
  | "go"
  | "ping"
  | "abort"
  | "release"
  | "unload"
  | { load: Load }
  | { rewind: number }
  | { again: number }
  | { link: Link }
  | { wake: number }
  | { inject: string }
  | { output: { rank: number; twin: ArrayBuffer | null } };

/** A channel to the host of participants `first` up to `end`. */
export interface Link {
  first: number;
  end: number;
  port: MessagePort;
}

interface Load {
  scenario: Prepared;
  run: number;
  first: number;
  end: number;
  logged: boolean;
  relayed: boolean;
  watched: boolean;
  rows: Uint8Array[];
}

/** What each reply holds. */
export interface Replies {
  /** The tensor of each participant. */
  ready: string[];
  atBarrier: null;
  report: { traffic: Traffic[]; logs: Uint8Array };
  output: { own: ArrayBuffer | null; twin: ArrayBuffer | null };
  aborted: RankStatus[];
  busy: null;
  beat: boolean;
  statuses: RankStatus[];
  stopped: [participant: number, state: RankState, seconds: number | null];
  failed: Failure;
}

/** A reply has one key, which is its tag. */
export type Reply = { [Tag in keyof Replies]: Pick<Replies, Tag> }[keyof Replies];

/** A Worker, or a port to a host in this thread. */
export interface Host {
  readonly port: Port;
  /** Rejects if it dies or is ended. */
  readonly died?: Promise<never>;
  end?(): void;
}

/** A host with its participants, `first` up to `end`. */
export interface Share {
  host: Host;
  first: number;
  end: number;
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
export interface RunObserver {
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
