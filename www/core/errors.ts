import { english, joined, msg, type Words } from "./msg.js";
import type { Code } from "./types.js";

/** The core's codes for bad input, and those of things that go wrong around it. */
export type ErrorCode =
  Code | "wasm-unavailable" | "part-unavailable" | "worker-failed" | "timeout" | "internal";

/** An error as plain data, which can cross between threads. */
export interface Failure {
  code: ErrorCode;
  key: string | null;
  rank?: number | null;
  line?: number | null;
  message: Words;
  /** The message without the key that leads it. */
  reason: Words;
}

/** What every call rejects with. `code` is stable; `key` is the scenario key to correct, if one is at fault. */
export class AllreduceError extends Error {
  override readonly name = "AllreduceError";
  readonly code: ErrorCode;
  readonly key: string | null;
  /** The rank at fault, where one is. */
  rank: number | null = null;
  /** The line of a program that is at fault, where one is. */
  line: number | null = null;
  /** After a failed run, the ranks that were told of it and have ended with this same error. */
  survivors: number[] = [];
  readonly #words: Words;
  readonly #reason: Words;

  constructor(code: ErrorCode, message: Words, key: string | null = null, reason: Words = message) {
    super(english(message));
    this.code = code;
    this.key = key;
    this.#words = message;
    this.#reason = reason;
  }

  /** An error whose message starts with the key to correct. */
  static at(code: ErrorCode, key: string, reason: Words): AllreduceError {
    return new AllreduceError(code, joined([key, reason], ": "), key, reason);
  }

  /** The message, for showing in any language. */
  get words(): Words {
    return this.#words;
  }

  /** The message without the key that leads it, for a place that already says what it is about. */
  get reason(): Words {
    return this.#reason;
  }
}

let panic: AllreduceError | undefined;

/** Hears a panic of a wasm module. The trap that follows says nothing, and is reported as this. */
export function notePanic(place: string, cause: string): void {
  panic = new AllreduceError(
    "internal",
    msg`The playground has a bug at ${place} (${cause}). Please report it with this scenario, and reload.`,
  );
}

/** Whatever was thrown, by the core or anything else, as an error with a code. */
export function toError(thrown: unknown): AllreduceError {
  if (thrown instanceof AllreduceError) return thrown;
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "key" in thrown) {
    const { code, message, reason, key, rank = null, line = null } = thrown as Failure;
    return Object.assign(new AllreduceError(code, message, key, reason), { rank, line });
  }
  const noted = panic;
  panic = undefined;
  if (noted) return noted;
  const cause = thrown instanceof Error ? thrown.message : String(thrown);
  return new AllreduceError(
    "internal",
    msg`Something went wrong (${cause}). Try a smaller scenario, or reload.`,
  );
}

export function toFailure(thrown: unknown): Failure {
  const { code, key, rank, line, words, reason } = toError(thrown);
  return { code, key, rank, line, message: words, reason };
}

export function cancelled(): AllreduceError {
  return new AllreduceError("cancelled", msg`It was cancelled.`);
}
