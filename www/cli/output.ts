// The command's two streams: results on standard output, and remarks and progress on standard error.
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { promisify } from "node:util";
import { AllreduceError } from "../core/errors.js";
import { printable } from "./print.js";

const QUIET_MS = 500;
const REDRAW_MS = 100;
/** A log or a pipe keeps every line, so it gets few. */
const LOG_MS = 5000;
const WRITTEN_AT_ONCE = 2 ** 16;

/** A reader such as `head` may close its pipe early, which is no fault. */
const isFault = (error: unknown): boolean => (error as NodeJS.ErrnoException).code !== "EPIPE";

// `print` hears of its own failures.
process.stdout.on("error", () => {});
process.stderr.on("error", (error) => {
  if (isFault(error)) process.exitCode ||= 1;
});

let isProgressShown = false;

/** Rewrites the last line of a terminal, or adds one to a log. */
function showProgress(text: string): void {
  const { isTTY } = process.stderr;
  if (text || (isTTY && isProgressShown)) process.stderr.write(isTTY ? `\r\x1b[K${text}` : `${text}\n`);
  isProgressShown = text !== "";
}

async function write(text: string): Promise<void> {
  const stream: NodeJS.WritableStream = process.stdout;
  if (stream instanceof Socket) await promisify<string, void>(stream.write.bind(stream))(text);
  // Node's stream for a file takes a short write, as on a disk that fills up, for a whole one.
  else writeFileSync(process.stdout.fd, text);
}

/** Writes all of a result, whole or in pieces, or rejects. */
export async function print(result: string | Iterable<string>): Promise<void> {
  let text = "";
  try {
    for (const piece of typeof result === "string" ? [result] : result) {
      text += piece;
      if (text.length < WRITTEN_AT_ONCE) continue;
      await write(text);
      text = "";
    }
    await write(`${text}\n`);
  } catch (error) {
    if (isFault(error))
      throw new AllreduceError("internal", `The output could not be written (${(error as Error).message}).`);
  }
}

export function remark(text: string): void {
  showProgress("");
  process.stderr.write(`${printable(text)}\n`);
}

/** Shows how long the work has taken, and the share that is done if it reports one. */
export async function withProgress<T>(
  name: string,
  work: (onProgress: (share: number) => void) => Promise<T>,
): Promise<T> {
  const start = performance.now();
  const [quiet, pause] = process.stderr.isTTY ? [QUIET_MS, REDRAW_MS] : [LOG_MS, LOG_MS];
  let [done, due] = ["", start + quiet];
  const draw = (): void => {
    const now = performance.now();
    if (now < due) return;
    due = now + pause;
    showProgress(`${name}: ${done}${((now - start) / 1000).toFixed(1)} s so far`);
  };
  const timer = setInterval(draw, REDRAW_MS).unref();
  try {
    // Work in this thread keeps the timer from firing, so a report draws too.
    return await work((share) => {
      done = `${Math.floor(share * 100)}%, `;
      draw();
    });
  } finally {
    clearInterval(timer);
    showProgress("");
  }
}
