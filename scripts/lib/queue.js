import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { root } from "./shell.js";

/** Runs programs a few at a time, in the order asked, and prints each one's output in one piece when it ends. */
export class Queue {
  /** @type {{ title: string, report: string }[]} */
  failed = [];
  // One more than there are cores, since a test also waits for frames and timers.
  #free = Math.min(availableParallelism() + 1, 6);
  /** @type {((value?: unknown) => void)[]} */
  #waiting = [];

  /**
   * Resolves to whether the program succeeded.
   * @param {string} title
   * @param {[string, string[]]} command
   * @param {{ env?: Record<string, string>, isUrgent?: boolean }} [options] An urgent one goes ahead of those that wait.
   * @returns {Promise<boolean>}
   */
  async run(title, [program, args], { env, isUrgent } = {}) {
    if (this.#free > 0) this.#free--;
    else await new Promise((resolve) => this.#waiting[isUrgent ? "unshift" : "push"](resolve));
    const start = performance.now();
    console.log(`-- ${title} has started`);
    const child = spawn(program, args, {
      cwd: root,
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    /** @type {Buffer[]} */
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => output.push(data));
    child.on("error", ({ message }) => output.push(Buffer.from(`${message}\n`)));
    const hasPassed = (await new Promise((resolve) => child.on("close", resolve))) === 0;
    const seconds = Math.round((performance.now() - start) / 1000);
    const report = `\n== ${title} ${hasPassed ? "passed" : "FAILED"} in ${seconds} s ==\n${Buffer.concat(output)}`;
    console.log(report);
    if (!hasPassed) this.failed.push({ title, report });
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
    return hasPassed;
  }
}
