// The hub of one run: loads the hosts, forwards their payloads, holds the barrier and collects results.
// The other side of this conversation is src/wasm/host.rs.
import type { Coordinator } from "../../pkg/core.js";
import type { Failure } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type { Brief, Engine } from "../core/types.js";
import type { Checked, Recording, Traffic } from "./recording.js";
import type { Port } from "./thread.js";

/** The threads, or the one in-process port, that a run's ranks live behind. */
export interface Hosts {
  engine: Engine;
  ports: Port[];
  /** Each rejects if its host dies. */
  deaths: Promise<never>[];
  /** Checks a rank's output against the direct result. */
  check(rank: number, output: ArrayBuffer): Promise<Checked>;
}

interface Reply {
  /** Without a buffer, it says that the receive of an unbuffered send is posted. */
  payload?: { to: number; buffer: ArrayBuffer | null };
  busy?: null;
  failed?: Failure;
  report?: { traffic: Traffic[]; logs: unknown[] };
  output?: { own: ArrayBuffer | null; twin: ArrayBuffer | null };
}

/** Forwards payloads between hosts, and hands each host's other replies to whoever asked. */
class Switchboard {
  readonly #ports: Port[];
  readonly #portOf: Port[] = [];
  readonly #askers = new Map<Port, (reply: Reply) => void>();
  readonly #failed: Promise<never>;

  constructor(
    { ports, deaths }: Hosts,
    readonly participants: number,
  ) {
    this.#ports = ports;
    this.#failed = new Promise((_, fail) => {
      for (const death of deaths) death.catch(fail);
      ports.forEach((port, host) => {
        const { first, end } = this.share(host);
        for (let participant = first; participant < end; participant++) this.#portOf.push(port);
        port.onmessage = ({ data }) => {
          const reply = data as Reply;
          if (reply.payload)
            this.#portOf[reply.payload.to]?.postMessage(
              reply,
              reply.payload.buffer ? [reply.payload.buffer] : [],
            );
          else if ("busy" in reply) port.postMessage("go");
          else if (reply.failed) fail(reply.failed);
          else this.#askers.get(port)?.(reply);
        };
      });
    });
    this.#failed.catch(() => {});
  }

  /** The participants of one host. */
  share(host: number): { first: number; end: number } {
    const start = (index: number): number => Math.floor((index * this.participants) / this.#ports.length);
    return { first: start(host), end: start(host + 1) };
  }

  #ask(port: Port | undefined, order: unknown, transfer: ArrayBuffer[] = []): Promise<Reply> {
    return new Promise((resolve) => {
      if (port) this.#askers.set(port, resolve);
      port?.postMessage(order, transfer);
    });
  }

  askAll(order: (host: number) => unknown): Promise<Reply[]> {
    return Promise.race([
      this.#failed,
      Promise.all(this.#ports.map((port, host) => this.#ask(port, order(host)))),
    ]);
  }

  askHostOf(participant: number, order: unknown, transfer: ArrayBuffer[]): Promise<Reply> {
    return Promise.race([this.#failed, this.#ask(this.#portOf[participant], order, transfer)]);
  }

  hangUp(): void {
    for (const port of this.#ports) {
      port.postMessage("unload");
      port.onmessage = null;
    }
  }
}

export async function conduct(
  coordinator: Coordinator,
  brief: Brief,
  filmed: boolean,
  hosts: Hosts,
): Promise<Recording> {
  const board = new Switchboard(hosts, brief.participants);
  try {
    await load(board, coordinator, filmed);
    const seconds = await time(board, brief.repeat);
    const reports = (await board.askAll(() => "release")).flatMap(({ report }) => report ?? []);
    const results = await collect(board, hosts, brief.twins);
    const logs = reports.flatMap((report) => report.logs);
    return {
      brief,
      engine: hosts.engine,
      threads: hosts.ports.length,
      seconds,
      traffic: reports.flatMap((report) => report.traffic),
      ...results,
      film: filmed ? coordinator.film(logs, results.rows) : null,
    };
  } finally {
    board.hangUp();
  }
}

/** Gives each host the scenario and the rows of its own ranks only. */
async function load(board: Switchboard, coordinator: Coordinator, logged: boolean): Promise<void> {
  const fields: Fields = coordinator.publicFields();
  await board.askAll((host) => {
    const { first, end } = board.share(host);
    const rows = Array.from({ length: end - first }, (_, index) => coordinator.row(first + index)).filter(
      Boolean,
    );
    return { load: { fields, first, end, logged, rows } };
  });
}

/** The median time from a common start until the last rank reaches the barrier. */
async function time(board: Switchboard, repeat: number): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < repeat; round++) {
    if (round > 0) await board.askAll(() => "rewind");
    const start = performance.now();
    await board.askAll(() => "go");
    times.push((performance.now() - start) / 1000);
  }
  times.sort((a, b) => a - b);
  return ((times[(repeat - 1) >> 1] ?? 0) + (times[repeat >> 1] ?? 0)) / 2;
}

/** Fetches each distinct output once. A twin's buffer is lent to the host, which compares in place. */
async function collect(
  board: Switchboard,
  hosts: Hosts,
  twins: number[],
): Promise<Pick<Recording, "rows" | "checks" | "agree">> {
  const results: Checked[] = [];
  for (const [rank, twin] of twins.entries()) {
    const lent = results[twin];
    const order = { output: { rank, twin: lent?.buffer ?? null } };
    const { output } = await board.askHostOf(rank, order, lent ? [lent.buffer] : []);
    if (lent && output?.twin) lent.buffer = output.twin;
    if (output?.own) results.push(await hosts.check(rank, output.own));
    else if (lent) results.push(lent);
  }
  return {
    rows: results.map(({ buffer }) => buffer),
    checks: results.map(({ verdict }) => verdict),
    agree: twins.every((twin, rank) => results[twin] === results[rank]),
  };
}
