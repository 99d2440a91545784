// Ends a program that the count of instructions cannot: one that is stuck inside a built-in function.
import { AllreduceError } from "../core/errors.js";
import { msg } from "../core/msg.js";

const MOST_SECONDS = 60;

/** The seconds that this process has had a processor for, where that can be known. */
function secondsOfWork(): number | undefined {
  const usage = globalThis.process?.cpuUsage?.();
  return usage && (usage.user + usage.system) / 1e6;
}

/**
 * Calls `stop` after a minute's work, unless the function that it returns is called first. Time in which the
 * machine sleeps, or under Node runs other programs, does not count.
 */
export function backstop(stop: (why: AllreduceError) => void): () => void {
  let [spent, before] = [0, secondsOfWork()];
  const timer = setInterval(() => {
    const now = secondsOfWork();
    spent += now === undefined ? 1 : Math.min(1, now - (before ?? 0));
    before = now;
    if (spent < MOST_SECONDS) return;
    const why = msg`This machine did not finish the program in ${MOST_SECONDS} s, so there is no verdict on it. Try again, or on a faster machine.`;
    stop(new AllreduceError("timeout", why));
  }, 1000);
  return () => clearInterval(timer);
}
