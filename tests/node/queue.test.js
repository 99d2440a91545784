import assert from "node:assert/strict";
import { test } from "node:test";
import { cost, grade, network, prove, read, run, simulate } from "../../dist/api.js";

const LONG = {
  prove: (options) => prove({ ranks: 2400 }, options),
  simulate: (options) => simulate({ ranks: 4900, topology: "torus" }, options),
  run: (options) => run({ ranks: 2, combine: "50s", timeout: "60s" }, options),
};

/** All of these need a Worker. */
const QUICK = [
  () => prove(),
  () => cost({ ranks: 200 }),
  () => simulate({ ranks: 300 }),
  () => run({ ranks: 2 }),
  () => read("bytes,time (us)\n8,5\n16,6\n"),
  () => grade("fix-this-ring", "function allreduce() {}"),
  () => network({ ranks: 2000 }),
];

/** Starts some calls, and gives a function that cancels them and says how each ended. */
function started(calls) {
  const stops = calls.map(() => new AbortController());
  const ends = calls.map((call, at) =>
    call({ signal: stops[at].signal }).then(
      () => "done",
      ({ code }) => code,
    ),
  );
  return () => {
    for (const stop of stops) stop.abort();
    return Promise.all(ends);
  };
}

test("quick calls are answered while long ones of every kind go on, however many", async () => {
  const long = [...Object.values(LONG), ...Array(3).fill(LONG.run)];
  const cancel = started(long);
  for (const quick of QUICK) await quick();
  assert.deepEqual(await cancel(), Array(long.length).fill("cancelled"));
});

test("long calls that gave way to a quick one still end with their own results", async () => {
  const slow = [1, 2, 3, 4, 5].map((first) =>
    run({ inputs: [[first], [10]], combine: "0.9s", timeout: "60s" }),
  );
  const outcomes = await Promise.all([...slow, run({ inputs: [[6], [10]] })]);
  assert.deepEqual(
    outcomes.map(({ outputs }) => outputs[1][0]),
    [11, 12, 13, 14, 15, 16],
  );
});

test("a call that is cancelled in the queue rejects before the one ahead has ended", async () => {
  const [ahead, queued] = [started([LONG.run]), started([LONG.run, LONG.prove])];
  await new Promise((resolve) => setImmediate(resolve));
  assert.deepEqual(await queued(), ["cancelled", "cancelled"]);
  assert.deepEqual(await ahead(), ["cancelled"]);
});
