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
  message: string;
}

/** What every call rejects with. `code` is stable; `key` is the scenario key to correct, if one is at fault. */
export class AllreduceError extends Error implements Failure {
  override readonly name = "AllreduceError";
  readonly code: ErrorCode;
  readonly key: string | null;
  /** The rank at fault, where one is. */
  rank: number | null = null;
  /** The line of a program that is at fault, where one is. */
  line: number | null = null;
  /** After a failed run, the ranks that were told of it and have ended with this same error. */
  survivors: number[] = [];

  constructor(code: ErrorCode, message: string, key: string | null = null) {
    super(message);
    this.code = code;
    this.key = key;
  }
}

/** Whatever was thrown, by the core or anything else, as an error with a code. */
export function toError(thrown: unknown): AllreduceError {
  if (thrown instanceof AllreduceError) return thrown;
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "key" in thrown) {
    const { code, message, key, rank = null, line = null } = thrown as Failure;
    return Object.assign(new AllreduceError(code, message, key), { rank, line });
  }
  const cause = thrown instanceof Error ? thrown.message : String(thrown);
  return new AllreduceError(
    "internal",
    `Something went wrong (${cause}). Try a smaller scenario, or reload.`,
  );
}

export function toFailure(thrown: unknown): Failure {
  const { code, key, rank, line, message } = toError(thrown);
  return { code, key, rank, line, message };
}

/** An error's message without the key that leads it, for a place that already says what it is about. */
export function reasonOf({ key, message }: Failure): string {
  return message.startsWith(`${key}: `) ? message.slice(`${key}: `.length) : message;
}
