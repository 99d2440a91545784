// The hub of one run. It forwards payloads and keeps time, and leaves every judgement to the core's supervisor.
import type { Supervisor } from "../../pkg/core.js";
import { type AllreduceError, toError } from "../core/errors.js";
import { HubClock } from "./hub-clock.js";
import {
  type Controls,
  type Host,
  type HostRequest,
  headerOf,
  type Replies,
  type Reply,
  type RunObserver,
  type Share,
} from "./protocol.js";

const PULSES_PER_TIMEOUT = 16;
const LONGEST_PULSE = 0.25;

export class MessageRouter implements Controls {
  /** The participants of each host. */
  readonly shares: Share[];
  /** Whether the ranks are in their steps, where silence counts against the timeout. */
  isRunning = false;
  readonly isRelayed: boolean;
  readonly #hosts: Host[];
  readonly #supervisor: Supervisor;
  readonly #observer: RunObserver | undefined;
  readonly #clock: HubClock;
  readonly #pulse: number;
  readonly #hostOf: number[] = [];
  readonly #askers: (((reply: Reply) => void) | undefined)[] = [];
  /** Since the last pulse: whether each host has been heard at all, and whether it was at work. */
  readonly #heard: (boolean | undefined)[] = [];
  readonly #dead = new Set<number>();
  /** When the last message between each pair is due, which the next must not overtake. */
  readonly #latest = new Map<number, number>();
  /** The pairs of hosts that messages have passed between, unless it must see them all. */
  readonly #talking = new Set<number>();
  readonly #failed: Promise<never>;
  #fail: (failure: unknown) => void = () => {};
  #isOver = false;

  constructor(hosts: Host[], supervisor: Supervisor, timeout: number, observer?: RunObserver) {
    [this.#hosts, this.#supervisor, this.#observer] = [hosts, supervisor, observer];
    this.isRelayed = supervisor.seesEveryMessage() || observer !== undefined;
    this.shares = Array.from(supervisor.ends(), (end, host) => {
      const first = this.#hostOf.length;
      while (this.#hostOf.length < end) this.#hostOf.push(host);
      return { host: hosts[host] as Host, first, end };
    });
    this.#failed = new Promise((_, fail) => {
      this.#fail = fail;
    });
    this.#failed.catch(() => {});
    hosts.forEach((host, index) => {
      host.port.onmessage = ({ data }) => this.#receive(index, data as Reply | ArrayBuffer);
      host.died?.catch(() => this.#onDeath(index));
    });
    this.#pulse = Math.min(timeout / PULSES_PER_TIMEOUT, LONGEST_PULSE);
    this.#clock = new HubClock(this.#pulse, () => this.#onPulse());
    this.#clock.isRunning = true;
  }

  /** The pairs of hosts whose messages need not pass the hub. */
  get talking(): [Share, Share][] {
    const { shares } = this;
    return [...this.#talking].map(
      (pair) => [shares[Math.floor(pair / shares.length)], shares[pair % shares.length]] as [Share, Share],
    );
  }

  now(): number {
    return this.#clock.now();
  }

  hold(isHeld: boolean): void {
    if (!this.#isOver) this.#clock.isRunning = !isHeld;
  }

  inject(fault: string): void {
    if (this.#isOver) return;
    this.#supervisor.add(fault);
    for (const host of this.#hosts.keys()) this.#tell(host, { inject: fault });
  }

  #tell(host: number, request: HostRequest | ArrayBuffer, transfer: ArrayBuffer[] = []): void {
    this.#hosts[host]?.port.postMessage(request, transfer);
  }

  #receive(host: number, reply: Reply | ArrayBuffer): void {
    this.#heard[host] ||= !("beat" in reply) || reply.beat;
    if (reply instanceof ArrayBuffer) this.#forward(host, reply);
    else if ("statuses" in reply) for (const status of reply.statuses) this.#observer?.onStatus(status);
    else if ("aborted" in reply) this.#askers[host]?.(reply);
    else if ("beat" in reply || this.#isOver) return;
    else if ("stopped" in reply) this.#onStop(host, reply.stopped);
    else if ("busy" in reply) this.#tell(host, "go");
    else if ("failed" in reply) this.#fail(reply.failed);
    else this.#askers[host]?.(reply);
  }

  #forward(host: number, message: ArrayBuffer): void {
    if (this.#isOver) return;
    const [, , from, to, , tick, bytes, hasPayload] = headerOf(message);
    const other = this.#hostOf[to] ?? -1;
    const deliver = (): void => this.#tell(other, message, [message]);
    if (!this.isRelayed) {
      this.#talking.add(Math.min(host, other) * this.#hosts.length + Math.max(host, other));
      deliver();
      return;
    }
    const [sentAt, pair] = [this.now(), from * this.#hostOf.length + to];
    // Real messages never take quite the same time, and an observer should see that nobody waits for a round to end.
    const least = (this.#observer?.pace() ?? 0) * (0.85 + 0.3 * Math.random());
    const dueAt = Math.max(
      this.#latest.get(pair) ?? 0,
      hasPayload ? this.#supervisor.arrival(from, to, bytes, sentAt, Math.random(), least) : sentAt,
    );
    const transit = { from, to, tick, sentAt, dueAt };
    const land = (): void => {
      const isLost = hasPayload > 0 && this.#supervisor.drops(from, to, tick);
      if (hasPayload) this.#observer?.onLanding(transit, isLost);
      if (!isLost) deliver();
    };
    const isPrompt = dueAt <= sentAt && !this.#latest.has(pair);
    if (hasPayload) this.#observer?.onTransit(transit);
    if (isPrompt) land();
    else {
      this.#latest.set(pair, dueAt);
      this.#clock.at(dueAt, land);
    }
  }

  #onStop(host: number, [participant, state, seconds]: Replies["stopped"]): void {
    const [now, share] = [this.now(), this.shares[host]];
    if (state === "killed" || state === "paused") this.#supervisor.lose(participant, now, state === "killed");
    if (state === "killed" && share?.end === participant + 1 && share.first === participant)
      this.#hosts[host]?.end?.();
    if (seconds === null) return;
    this.#supervisor.expectActivity(now + seconds);
    this.#clock.at(now + seconds, () => {
      this.#supervisor.regain(participant, this.now());
      this.#tell(host, { wake: participant });
    });
  }

  #onDeath(host: number): void {
    if (this.#isOver) return;
    this.#dead.add(host);
    this.#supervisor.lose(this.shares[host]?.first ?? 0, this.now(), true);
  }

  #onPulse(): void {
    const now = this.now();
    this.#hosts.forEach((_, index) => {
      const isActive = this.#heard[index];
      if (isActive !== undefined) this.#supervisor.hear(index, now, isActive);
      this.#tell(index, "ping");
    });
    this.#heard.length = 0;
    const verdict = this.#supervisor.verdict(now, this.isRunning);
    if (verdict) this.#fail(verdict);
  }

  /** Sends a request, and waits for the reply with the tag `answer`. */
  #ask<Tag extends keyof Replies>(
    host: number,
    request: HostRequest,
    answer: Tag,
    transfer: ArrayBuffer[] = [],
  ): Promise<Replies[Tag]> {
    return new Promise((resolve) => {
      this.#askers[host] = (reply) => answer in reply && resolve((reply as Replies)[answer]);
      this.#tell(host, request, transfer);
    });
  }

  /** Asks every host. `onAnswer` hears each answer as it comes. */
  askAll<Tag extends keyof Replies>(
    request: (host: number) => HostRequest,
    answer: Tag,
    onAnswer?: (host: number) => void,
  ): Promise<Replies[Tag][]> {
    const answers = this.#hosts.map((_, host) =>
      this.#ask(host, request(host), answer).finally(() => onAnswer?.(host)),
    );
    return Promise.race([this.#failed, Promise.all(answers)]);
  }

  /** Fetches a rank's output, unless it is the same as `twin`, which is lent to its host. */
  askOutput(rank: number, twin: ArrayBuffer | null): Promise<Replies["output"]> {
    const answer = this.#ask(
      this.#hostOf[rank] ?? 0,
      { output: { rank, twin } },
      "output",
      twin ? [twin] : [],
    );
    return Promise.race([this.#failed, answer]);
  }

  cancel(reason: AllreduceError): void {
    this.#fail(reason);
  }

  /** Tells every host that the run has failed, and gives the error with the ranks that took it. */
  async abort(thrown: unknown): Promise<AllreduceError> {
    const error = toError(thrown);
    this.#end();
    if (error.rank === null) return error;
    const told = this.#hosts.map(async (_, host) => {
      const { first = 0, end = 0 } = this.shares[host] ?? {};
      const isGone = this.#dead.has(host);
      const answer = isGone ? undefined : this.#ask(host, "abort", "aborted");
      // The rank at fault may never answer, and is not waited for.
      const reported = answer?.then((aborted) => {
        for (const status of aborted) this.#observer?.onStatus(status);
        error.survivors.push(
          ...aborted
            .filter(({ state, participant }) => state === "failed" && participant !== error.rank)
            .map(({ participant }) => participant),
        );
      });
      if (first !== error.rank || end !== first + 1) await reported;
    });
    let timer: ReturnType<typeof setTimeout> | undefined;
    await Promise.race([
      Promise.all(told),
      new Promise((resolve) => {
        timer = setTimeout(resolve, 2000 * this.#pulse);
      }),
    ]);
    clearTimeout(timer);
    error.survivors.sort((one, other) => one - other);
    return error;
  }

  #end(): void {
    this.#isOver = true;
    this.#clock.isRunning = false;
  }

  close(): void {
    this.#end();
    for (const [index, host] of this.#hosts.entries()) {
      this.#tell(index, "unload");
      host.port.onmessage = null;
    }
  }
}
