// The system that Python runs on: a clock, entropy, and output that goes nowhere. Each does the same on any machine.
import { PAGE_BYTES } from "./image.js";

/** WASI's numbers for errors. */
const [NOT_ALLOWED, BAD_DESCRIPTOR] = [2, 8];
const UNKNOWN_HOST = -2;

const START_MS = Date.UTC(2026, 0, 1);
const DAY_MS = 86_400_000;

export const MOST_MIB = 256;

type Call = (...values: never[]) => unknown;

interface Machine {
  memory(): WebAssembly.Memory;
  /** Counts work against the sandbox's limit. */
  spend(turns: number): void;
  /** Called in place of growing past the limit. */
  onFull(): never;
}

/** What a call that is not in `system` answers, where C has a way to say no. Python then raises OSError. */
export function refusal(name: string): number | null | undefined {
  if (/^__syscall_|^_(mmap|munmap|msync|setitimer)_js$|^_emscripten_system$/.test(name)) return -NOT_ALLOWED;
  if (name.startsWith("fd_")) return BAD_DESCRIPTOR;
  if (name === "getaddrinfo" || name === "getnameinfo") return UNKNOWN_HOST;
  // Pyodide asks these before it makes the system call.
  if (name.startsWith("_maybe_")) return null;
  if (name.startsWith("_try_") || name === "getprotobyname") return 0;
  return undefined;
}

/** All that Python can do outside itself. */
export function system({ memory, spend, onFull }: Machine): Map<string, Call> {
  const view = (): DataView => new DataView(memory().buffer);
  let [now, entropy] = [START_MS, 1];
  const readClock = (): number => ++now;

  /** Fills C's `struct tm`. The time zone is UTC. */
  const writeDate = (date: Date, at: number): void => {
    const year = date.getUTCFullYear();
    const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
    const day = [date.getUTCDate(), date.getUTCMonth(), year - 1900, date.getUTCDay()];
    const dayOfYear = Math.floor((date.getTime() - Date.UTC(year, 0, 1)) / DAY_MS);
    for (const [index, value] of [...clock, ...day, dayOfYear, 0, 0].entries())
      view().setInt32(at + 4 * index, value, true);
  };
  const toDate = (seconds: bigint, at: number): void => writeDate(new Date(Number(seconds) * 1000), at);
  const toSeconds = (at: number): bigint => {
    const field = (index: number): number => view().getInt32(at + 4 * index, true);
    const time = Date.UTC(field(5) + 1900, field(4), field(3), field(2), field(1), field(0));
    writeDate(new Date(time), at);
    return BigInt(Number.isNaN(time) ? -1 : time / 1000);
  };
  const writeTime = (at: number, milliseconds: number): number => {
    view().setBigInt64(at, BigInt(milliseconds) * 1_000_000n, true);
    return 0;
  };

  const calls = {
    emscripten_get_heap_max: () => MOST_MIB * 2 ** 20,
    emscripten_resize_heap(bytes: number) {
      const [wanted, most, has] = [bytes >>> 0, MOST_MIB * 2 ** 20, memory().buffer.byteLength];
      if (wanted > most) onFull();
      memory().grow(Math.ceil((Math.min(most, Math.max(wanted, has * 1.25)) - has) / PAGE_BYTES));
      return 1;
    },
    emscripten_date_now: readClock,
    emscripten_get_now: readClock,
    clock_time_get: (_clock: number, _precision: bigint, at: number) => writeTime(at, readClock()),
    clock_res_get: (_clock: number, at: number) => writeTime(at, 1),
    _gmtime_js: toDate,
    _localtime_js: toDate,
    _timegm_js: toSeconds,
    _mktime_js: toSeconds,
    _tzset_js() {},
    random_get(at: number, length: number) {
      const bytes = new Uint8Array(memory().buffer, at, length);
      spend(length);
      for (let index = 0; index < length; index++) {
        entropy = Math.imul(entropy, 1664525) + 1013904223;
        bytes[index] = entropy >>> 24;
      }
      return 0;
    },
    /** The tracer takes what is printed before it gets here. */
    fd_write(descriptor: number, pieces: number, count: number, written: number) {
      if (descriptor !== 1 && descriptor !== 2) return BAD_DESCRIPTOR;
      let bytes = 0;
      for (let index = 0; index < count; index++) bytes += view().getUint32(pieces + 8 * index + 4, true);
      view().setUint32(written, bytes, true);
      return 0;
    },
    __syscall_getcwd(at: number) {
      view().setUint16(at, "/".charCodeAt(0), true);
      return 2;
    },
    __syscall_getuid32_js: () => 1,
  };
  return new Map<string, Call>(Object.entries(calls));
}
