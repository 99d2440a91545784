// The course of one run: load the hosts, time them to the barrier, and collect their results.
import type { Coordinator, Supervisor } from "../../pkg/core.js";
import { cancelled } from "../core/errors.js";
import type { Engine, RunInfo } from "../core/types.js";
import { MessageRouter } from "./message-router.js";
import type { Host, HostRequest, RunObserver, Share } from "./protocol.js";
import type { Checked, RunData } from "./run-data.js";

/** The threads, or the one in-process port, that a run's ranks live behind. */
export interface Site {
  engine: Engine;
  hosts: Host[];
  supervisor: Supervisor;
  /** Checks a rank's output against the exact result. */
  check(rank: number, output: ArrayBuffer): Promise<Checked>;
  /** Joins pairs of hosts directly. */
  link?(pairs: [Share, Share][]): void;
}

export interface RunOptions {
  signal?: AbortSignal | undefined;
  /** Whether the ranks keep logs for the stage. */
  isRecorded?: boolean;
  observer?: RunObserver | undefined;
  /** Whether the time is taken over batches of runs, for clocks that are too coarse for one. */
  isBatched?: boolean;
}

/** Long enough that a clock with steps of 1 ms is off by a few percent at most. */
const BATCH_SECONDS = 0.04;
const BATCHES = 3;

/** Every run has a number, and a host takes no message of another. */
let runs = 0;

const median = (times: number[]): number => {
  const sorted = times.toSorted((a, b) => a - b);
  return ((sorted[(times.length - 1) >> 1] ?? 0) + (sorted[times.length >> 1] ?? 0)) / 2;
};

export async function runOnHosts(
  coordinator: Coordinator,
  runInfo: RunInfo,
  site: Site,
  options: RunOptions,
): Promise<Omit<RunData, "isStuck">> {
  const router = new MessageRouter(site.hosts, site.supervisor, runInfo.timeout, options.observer);
  const cancel = (): void => router.cancel(cancelled());
  options.signal?.addEventListener("abort", cancel);
  try {
    if (options.signal?.aborted) cancel();
    site.supervisor.admit(await load(router, coordinator, options));
    options.observer?.onStart(router);
    let { link } = site;
    const linkOnce = (): void => {
      link?.(router.talking);
      link = undefined;
    };
    const batched = options.isBatched ? await timeBatches(router, linkOnce) : undefined;
    const times = await time(router, runInfo.repeat, linkOnce);
    const reports = await router.askAll(() => "release", "report");
    const results = await collect(router, site, runInfo.twins);
    const logs = reports.map((report) => report.logs);
    return {
      runInfo,
      engine: site.engine,
      threads: site.hosts.length,
      ...times,
      seconds: batched ?? times.seconds,
      traffic: reports.flatMap((report) => report.traffic),
      ...results,
      recording: options.isRecorded ? coordinator.recording(logs, results.rows) : null,
    };
  } catch (thrown) {
    throw await router.abort(thrown);
  } finally {
    options.signal?.removeEventListener("abort", cancel);
    router.close();
  }
}

/** Gives each host the scenario and the rows of its own ranks only. They answer with their tensors. */
async function load(
  router: MessageRouter,
  coordinator: Coordinator,
  { isRecorded, observer }: RunOptions,
): Promise<string[]> {
  const common = {
    scenario: coordinator.withoutRows(),
    run: ++runs,
    logged: Boolean(isRecorded),
    relayed: router.isRelayed,
    watched: Boolean(observer),
  };
  const tensors = await router.askAll((host) => {
    const { first = 0, end = 0 } = router.shares[host] ?? {};
    const rows = Array.from({ length: end - first }, (_, index) => coordinator.row(first + index));
    return { load: { ...common, first, end, rows: rows.filter((row) => row !== undefined) } };
  }, "ready");
  return tensors.flat();
}

async function runToBarrier(
  router: MessageRouter,
  request: HostRequest,
  onArrival?: (host: number) => void,
): Promise<void> {
  router.isRunning = true;
  await router.askAll(() => request, "atBarrier", onArrival);
  router.isRunning = false;
}

async function rewind(router: MessageRouter): Promise<void> {
  const request = { rewind: ++runs };
  await router.askAll(() => request, "ready");
}

/** From a common start until the last rank reaches the barrier, and until each does. */
async function time(
  router: MessageRouter,
  repeat: number,
  beforeRepeat: () => void,
): Promise<Pick<RunData, "seconds" | "rankSeconds">> {
  const [times, byHost] = [[] as number[], router.shares.map((): number[] => [])];
  for (let round = 0; round < repeat; round++) {
    if (round > 0) {
      beforeRepeat();
      await rewind(router);
    }
    const start = performance.now();
    await runToBarrier(router, "go", (host) => byHost[host]?.push((performance.now() - start) / 1000));
    times.push((performance.now() - start) / 1000);
  }
  const rankSeconds = router.shares.flatMap(({ first, end }, host) =>
    Array.from({ length: end - first }, () => ({
      min: Math.min(...(byHost[host] ?? [])),
      max: Math.max(...(byHost[host] ?? [])),
    })),
  );
  return { seconds: median(times), rankSeconds };
}

/** The time of one run among many back to back. The first batches, which are too short, warm up. */
async function timeBatches(router: MessageRouter, beforeRepeat: () => void): Promise<number> {
  const times: number[] = [];
  for (let rounds = 1, isWarm = false; times.length < BATCHES; isWarm = true) {
    const start = performance.now();
    for (let round = 0; round < rounds; round++) await runToBarrier(router, { again: ++runs });
    const seconds = (performance.now() - start) / 1000;
    beforeRepeat();
    if (seconds < BATCH_SECONDS) rounds *= 2;
    else if (isWarm) times.push(seconds / rounds);
  }
  await rewind(router);
  return median(times);
}

/** Fetches each distinct output once. A twin's buffer is lent to the host, which compares in place. */
async function collect(
  router: MessageRouter,
  site: Site,
  twins: number[],
): Promise<Pick<RunData, "rows" | "checks" | "agree">> {
  const results: Checked[] = [];
  for (const [rank, twin] of twins.entries()) {
    const lent = results[twin];
    const output = await router.askOutput(rank, lent?.buffer ?? null);
    if (lent && output.twin) lent.buffer = output.twin;
    if (output.own) results.push(await site.check(rank, output.own));
    else if (lent) results.push(lent);
  }
  return {
    rows: results.map(({ buffer }) => buffer),
    checks: results.map(({ verdict }) => verdict),
    agree: twins.every((twin, rank) => results[twin] === results[rank]),
  };
}
