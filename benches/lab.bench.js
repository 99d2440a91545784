// Checking a ring program for P = 1 to 17, beside proving the built-in ring for the same cases.
import { grade, prove } from "../dist/api.js";
import { RING } from "../tests/support/programs.js";
import { median, row } from "./report.js";

async function timed(work) {
  const times = [];
  for (let round = 0; round < 7; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return [times[0], median(times.slice(1))];
}

const [, builtIn] = await timed(async () => {
  for (let ranks = 1; ranks <= 17; ranks++)
    for (const count of new Set([ranks, 0, 1, ranks - 1, ranks + 1, 3 * ranks - 1]))
      await prove({ ranks, count });
});
const [first, own] = await timed(() => grade("fix-this-ring", RING));
console.log("\nChecking a ring for P = 1 to 17, at six counts each");
row("proving the built-in ring", `${builtIn.toFixed(0)} ms`);
row(
  "recording, proving and scoring a program",
  `${own.toFixed(0)} ms`,
  `${(own / builtIn).toFixed(1)}× as long`,
);
row("the first time, with loading", `${first.toFixed(0)} ms`);
