import type { Engine, Recording, RunInfo, Verdict } from "../core/types.js";

/** `[source, destination, messages, bytes]`. */
export type Traffic = [number, number, number, number];

/** A rank's output and how it compares with the exact result. */
export interface Checked {
  buffer: ArrayBuffer;
  verdict: Verdict;
}

/** What a run leaves. */
export interface RunData {
  runInfo: RunInfo;
  /** Whether the ranks never all end, or leave messages behind. */
  isStuck: boolean;
  engine: Engine;
  threads: number;
  seconds: number;
  rankSeconds: { min: number; max: number }[];
  traffic: Traffic[];
  /** Each rank's output. Ranks with the same bits share one buffer. */
  rows: ArrayBuffer[];
  checks: Verdict[];
  agree: boolean;
  recording: Recording | null;
}
