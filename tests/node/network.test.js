import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { exportAs, network, simulate, simulateFlows } from "../../dist/api.js";
import { allreduce } from "../support/command.js";

const cases = readFileSync(new URL("../data/flows.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n");
const staggered = cases.find((line) => line.includes("hand-staggered"));

test("simulateFlows agrees with SimGrid on every recorded case", async () => {
  for (const flows of cases.map(JSON.parse)) {
    const { finish, seconds } = await simulateFlows(flows);
    const errors = [...flows.expected.finish, flows.expected.makespan].map((time, id) =>
      Math.abs((finish[id] ?? seconds) / time - 1),
    );
    assert.ok(Math.max(...errors) <= 1e-8, flows.name);
  }
});

test("a case that is not one is refused with the place", async () => {
  const flows = JSON.parse(staggered);
  for (const [given, message] of [
    [null, /no list of links/],
    ["{", /not JSON/],
    [{ ...flows, links: [{ bandwidth: "fast" }] }, /links: entry 0 needs a number as its bandwidth/],
    [{ ...flows, messages: [...flows.messages, null] }, /messages: entry 3 needs a number as its src/],
    [{ ...flows, routes: [{ src: 0, dst: 1, links: [7] }] }, /routes: entry 0 has 7 in links/],
  ])
    await assert.rejects(simulateFlows(given), { code: "invalid-value", message });
});

test("lists can be arrays", async () => {
  const scenario = { bytes: "1GB", bandwidth: "100GB/s", alpha: 0, placement: [7, 6, 5, 4, 3, 2, 1, 0] };
  const { seconds, bottleneckLink } = await simulate({
    ...scenario,
    slow: ["h3>sw:10", "h1>sw:2"],
    late: ["0:0"],
  });
  assert.deepEqual([seconds.toFixed(6), bottleneckLink.name], ["0.175000", "h3>sw"]);
  assert.equal((await network(scenario)).vertices[7].participant, 0);
});

test("a long simulation reports its progress, and can be cancelled", async () => {
  const stop = new AbortController();
  const onProgress = (share) => share > 0 && stop.abort();
  // Its chunks are unequal, so no step can be skipped.
  await assert.rejects(simulate({ ranks: 4095 }, { signal: stop.signal, onProgress }), { code: "cancelled" });
  assert.equal((await simulate({ ranks: 256 })).messages, 130_560);
});

test("the command simulates scenarios and cases", () => {
  const slowed = allreduce(["simulate", "--ranks", "8", "--slow", "h3>sw:10"]);
  assert.match(slowed.stdout, /Link h3>sw, slowed 10 times, is the bottleneck/);
  assert.deepEqual(
    JSON.parse(allreduce(["simulate-flows", "-", "--json"], { input: staggered }).stdout).finish,
    [7, 2, 5],
  );
  for (const [args, cause] of [
    [["simulate", "--topology", "line", "--cut", "h0>h1"], /disconnected/],
    [["simulate", "--topology", "dgx-1", "--ranks", "9"], /more ranks than endpoints/],
    [["simulateFlows", "absent"], /does not exist/],
  ]) {
    const { status, stderr } = allreduce(args);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});

test("the network, the timeline and the map export as pictures", async () => {
  const scenario = { topology: "line:8", ranks: 8, algorithm: "halving-doubling", late: "1:1ms" };
  assert.match(await exportAs("svg", { ...scenario, view: "network", step: 3 }), />×4</);
  assert.match(
    await exportAs("svg", { ...scenario, view: "timeline" }),
    /On the critical path: late 1 ms, .* contention/,
  );
  assert.match(await exportAs("svg", { ...scenario, view: "cost", axis: "map" }), /RD: Recursive doubling/);
});
