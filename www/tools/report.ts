// What a check is given, and what it finds.
import type { Failure } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type { Words } from "../core/msg.js";
import type { Examination } from "../core/types.js";
import { languageOf } from "./source.js";

export type Measure = "steps" | "bytes" | "seconds";

/** Chunks of whole elements are a little uneven, which a par in bytes or seconds and a record should not count. */
export const SLACK = 1.001;

/** Every challenge requires `ownAllreduce`: the library's is no answer. `pointToPoint` rules out all its collectives. */
export type Requirement = "ordered" | "sameBits" | "ownAllreduce" | "pointToPoint";

export interface Submission {
  /** Also the scenario key that takes its text. A `program` is JavaScript. */
  kind: "program" | "python" | "schedule";
  text: string;
  /** The Python files beside it, by their paths, such as `util.py` or `comm/ring.py`. */
  modules?: Record<string, string>;
}

export const KIND_OF = { python: "python", javascript: "program" } as const;
export type Language = keyof typeof KIND_OF;

export interface Rules {
  /** The scenario. Its number of ranks is the one that is scored. */
  fields: Fields;
  /** The numbers of ranks to check. Without any, a program is checked for 1 to 17 and a schedule for its own. */
  ranks: number[] | null;
  /** The elements per rank that Python is checked with, each as `[timesP, plus]`. Without any, the check chooses. */
  counts?: [number, number][];
  /** Whether Python must define `allreduce` or `allreduce_inter`. Without it, either will do. */
  groups?: 1 | 2;
  requires: Requirement[];
  /** Expressions in P, S and ring. */
  par: Partial<Record<Measure, string>>;
  /** The algorithm whose time is the one to beat, as a scenario writes it. */
  record?: string;
}

const IGNORED = ["program", "python", "schedule", "algorithm", "count", "shape", "flaw", "fault"];

/** The keys that a check goes by. */
export function scenarioIn({ fields }: Rules): Fields {
  return fields.filter(([key]) => !IGNORED.includes(key));
}

/** The time to beat in the scored case. */
export interface ChallengeRecord {
  algorithm: string;
  seconds: number;
  /** What no submission can beat on this network. */
  lowerBound: number;
}

/** How a submission stands against one par: at the first number of ranks that misses it, else at the scored one. */
export interface ParResult {
  measure: Measure;
  ranks: number;
  value: number;
  par: number;
  isMet: boolean;
}

export interface Report {
  /** `error`: it did not run. `wrong`: a case fails. `correct`: it misses a par or a requirement. `passed`: it misses nothing. */
  verdict: "error" | "wrong" | "correct" | "passed";
  /** The verdict's reason, in a sentence. */
  summary: Words;
  /** The numbers of ranks that were to be checked. */
  ranks: number[];
  error: Failure | null;
  /** The first failing case, or else the scored one. */
  case: Examination | null;
  standings: ParResult[];
  /** The requirements that are missed, each with the first number of ranks that misses it. */
  missed: { requirement: Requirement; ranks: number }[];
  /** What a Python program gets away with here and should not rely on. `why` has no line, capital or full stop. */
  warnings: { line: number | null; why: Words }[];
  /** The number of ranks of the run that failed or was scored, and what it printed. */
  printed: { ranks: number; lines: Words[] };
  /** Where the challenge names one, and the submission is correct. It changes no verdict and no points. */
  record?: ChallengeRecord;
  /** What it earns and what it could, where the challenge has points. */
  points?: number;
  maxPoints?: number;
}

/** What a file holds, if its name says. */
export function kindOfFile(name: string): Submission["kind"] | undefined {
  if (/\.py$/i.test(name)) return "python";
  if (/\.m?js$/i.test(name)) return "program";
  return /\.(json|xml)$/i.test(name) ? "schedule" : undefined;
}

/** Its file's name decides. Else a text is a schedule if it starts as JSON or XML does, perhaps in a Markdown fence. */
export function submissionOf(text: string, name = ""): Submission {
  const kind = /^\s*(```\w*\s+)?(\{\s*"|<)/.test(text)
    ? "schedule"
    : KIND_OF[languageOf(text) ?? "javascript"];
  return { kind: kindOfFile(name) ?? kind, text };
}
