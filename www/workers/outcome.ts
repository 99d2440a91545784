import type { Dtype, Engine, Msg, Verdict } from "../core/types.js";
import type { RunData, Traffic } from "./run-data.js";

type NumberArray = Uint8Array | Int32Array | BigInt64Array | Float32Array | Float64Array;

/**
 * A rank's result, flat and row-major. Text stands for `concat` results and for an `i64` beyond 2^53.
 * Past 2^22 values in all, rows are typed arrays, and ranks that agree share one.
 */
export type Row = (number | string)[] | NumberArray;

/** What a run ends with. */
export interface Outcome {
  /** The name of what ran, after any fallback. */
  algorithm: string;
  /** The node id of each rank, where the scenario gives `ids`. */
  ids: string[] | null;
  /** Empty where a collective leaves a rank nothing. */
  outputs: Row[];
  /** The shape of a whole row. */
  shape: number[];
  /** Whether all ranks that should hold the same result hold the same bits. */
  agree: boolean;
  /** Each rank's result against the exact one: what its inputs give without rounding or overflow. */
  checks: Verdict[];
  /** `[source, destination, messages, bytes]` of the payloads sent, sorted. */
  traffic: Traffic[];
  /** What each participant sent in all. */
  sent: { messages: number; bytes: number }[];
  engine: Engine;
  /** The threads that hosted ranks. */
  threads: number;
  /** The median time in this browser or process, which says nothing about a network. */
  seconds: number;
  /** How soon and how late each participant reached the barrier, over the repeats. Those in one thread reach it together. */
  rankSeconds: { min: number; max: number }[];
  /** What the user should know, such as why another algorithm ran. */
  notes: Msg[];
}

const MOST_PLAIN_VALUES = 2 ** 22;

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent < 31
      ? (fraction + (exponent > 0 ? 1024 : 0)) * (1 << Math.max(exponent, 1)) * 2 ** -25
      : fraction > 0
        ? Number.NaN
        : Number.POSITIVE_INFINITY;
  return bits >> 15 ? -size : size;
}

/** `from` with a function would first copy all the values into a list. */
function fromHalves(buffer: ArrayBuffer): Float32Array {
  const values = new Float32Array(new Uint16Array(buffer));
  for (let at = 0; at < values.length; at++) values[at] = fromHalf(values[at] ?? 0);
  return values;
}

const VIEWS: Record<Dtype, (buffer: ArrayBuffer) => NumberArray> = {
  u8: (buffer) => new Uint8Array(buffer),
  i32: (buffer) => new Int32Array(buffer),
  i64: (buffer) => new BigInt64Array(buffer),
  f16: fromHalves,
  bf16: (buffer) =>
    new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer),
  f32: (buffer) => new Float32Array(buffer),
  f64: (buffer) => new Float64Array(buffer),
};

function plain(value: number | bigint): number | string {
  return typeof value === "number" || Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

function toRows({ rows, runInfo }: RunData): Row[] {
  const isSmall = runInfo.shape.reduce((values, axis) => values * axis, rows.length) <= MOST_PLAIN_VALUES;
  const decode = (buffer: ArrayBuffer): Row => {
    if (runInfo.op === "concat") return new TextDecoder().decode(buffer).split("\n").slice(0, -1);
    const view = VIEWS[runInfo.dtype](buffer);
    return isSmall ? Array.from(view as ArrayLike<number | bigint>, plain) : view;
  };
  const decoded = new Map([...new Set(rows)].map((buffer) => [buffer, decode(buffer)]));
  return rows.map((buffer) => decoded.get(buffer) ?? []).map((row) => (isSmall ? row.slice() : row));
}

export function toOutcome(runData: RunData): Outcome {
  const { runInfo, agree, checks, traffic, engine, threads, seconds, rankSeconds } = runData;
  const sent = Array.from({ length: runInfo.participants }, () => ({ messages: 0, bytes: 0 }));
  for (const [source, , messages, bytes] of traffic) {
    const total = sent[source];
    if (total) sent[source] = { messages: total.messages + messages, bytes: total.bytes + bytes };
  }
  const { algorithm, ids, shape, notes } = runInfo;
  return {
    algorithm,
    ids,
    outputs: toRows(runData),
    shape,
    agree,
    checks,
    traffic,
    sent,
    engine,
    threads,
    seconds,
    rankSeconds,
    notes,
  };
}
