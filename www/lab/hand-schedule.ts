// The core's reader and writer of schedules that are built by hand. They run in this thread, so that the board answers at once.
import { type AllreduceError, toError } from "../core/errors.js";
import type { HandSchedule } from "../core/types.js";
import type { IMMEDIATE } from "../tools/client.js";

/** The most ranks, and the most chunks, on the board. */
export const MOST = 8;

export class HandFormat {
  error: AllreduceError | undefined;
  isLoading = false;
  #core: typeof IMMEDIATE | undefined;
  #last: { text: string; schedule: HandSchedule | undefined } | undefined;

  get isLoaded(): boolean {
    return this.#core !== undefined;
  }

  async load(): Promise<void> {
    [this.isLoading, this.error] = [!this.#core, undefined];
    try {
      this.#core ??= await (await import("../tools/client.js")).inThisThread();
    } catch (thrown) {
      this.error = toError(thrown);
    }
    this.isLoading = false;
  }

  /** The schedule in a text, if the board can show all that it says. */
  read(text: string): HandSchedule | undefined {
    if (this.#core && this.#last?.text !== text)
      this.#last = { text, schedule: this.#core.readHandSchedule(text, MOST) };
    return this.#last?.schedule;
  }

  write(schedule: HandSchedule): string {
    return this.#core?.writeHandSchedule(schedule) ?? "";
  }
}
