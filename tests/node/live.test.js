import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../dist/api.js";
import { allreduce } from "../support/command.js";
import { faultyRuns } from "../support/faulty-runs.js";
import { sample, sized } from "../support/soak.js";

const { catalogue, measure, run, without } = api;

test("random faults end with the right result, or with the right rank blamed", async () => {
  assert.deepEqual(await faultyRuns(api, sized(6, 60)), []);
});

test("results and problems name ids as well as ranks", async () => {
  const ids = [40, 7, 12];
  assert.deepEqual((await run({ ids })).ids, ["7", "12", "40"]);
  const { problems } = await api.prove({ ids, flaw: "drop" });
  assert.equal(problems[1].message, "rank 1 (id 12), chunk 0: rank 0 (id 7) is missing");
});

test("a failed run leaves its inputs alone, and can be run again without the rank", async () => {
  const scenario = {
    algorithm: "tree",
    ids: [30, 10, 20],
    inputs: [
      [1, 2],
      [10, 20],
      [100, 200],
    ].map((row) => Float32Array.from(row)),
    fault: "kill:rank=1",
    timeout: 0.2,
  };
  const error = await run(scenario).catch((thrown) => thrown);
  assert.deepEqual([error.code, error.rank, error.survivors], ["peer-lost", 1, [0, 2]]);
  assert.match(error.message, /^Rank 1 \(id 20\) is lost/);
  assert.deepEqual([...scenario.inputs[0]], [1, 2]);
  const again = await without(scenario, error.rank);
  assert.deepEqual(
    [again.ids, (await run(again)).outputs],
    [
      "10,30",
      [
        [101, 202],
        [101, 202],
      ],
    ],
  );
});

test("faults work where ranks share a thread", async () => {
  const kinds = ["kill", "pause"];
  // Each failure on 100 ranks starts 64 Workers anew.
  for (const [scenario, tried] of [
    [{ engine: "single-thread" }, kinds],
    [{ ranks: 100, algorithm: "binomial" }, sample(kinds, 1)],
  ]) {
    for (const kind of tried)
      await assert.rejects(run({ ...scenario, fault: `${kind}:rank=2,step=2`, timeout: 0.3 }), {
        code: "peer-lost",
        rank: 2,
      });
  }
});

test("ranks whose counts differ give no result", async () => {
  const rows = [8, 6, 6, 6].map((count) => Array(count).fill(1));
  for (const scenario of [{ inputs: rows }, { count: 6, fault: "shape:rank=0,shape=8" }])
    await assert.rejects(run(scenario), {
      code: "incoherent-tensor",
      rank: 0,
      message: /[Rr]ank 0 .*8 .* 6/,
    });
  const { status, stderr } = allreduce(["run", "--shape", "2x3", "--fault", "shape:rank=1,shape=3x2"]);
  assert.deepEqual([status, /Rank 1 holds 3×2 f32, but the others hold 2×3 f32/.test(stderr)], [1, true]);
});

test("successive calls do not share messages, even after one is cancelled or has failed", async () => {
  const [a, b] = [
    [
      [1, 2],
      [3, 4],
    ],
    [
      [10, 20],
      [30, 40],
    ],
  ].map((inputs) => ({ inputs, dtype: "i32" }));
  const ends = await Promise.allSettled([
    run({ ...a, jitter: "1s", combine: "1s" }, { signal: AbortSignal.timeout(300) }),
    run(b),
    run({ ...a, fault: "drop:rank=1", timeout: 0.2 }),
    run(b),
    run(a),
  ]);
  assert.deepEqual(
    ends.map(({ value, reason }) => value?.outputs[0] ?? reason.code),
    ["cancelled", [40, 60], "peer-lost", [40, 60], [4, 6]],
  );
});

test("a slow combine and emulated links hold the ranks for at least what is on their path", async () => {
  for (const [algorithm, combines] of [
    ["intercomm-serial", 4],
    ["intercomm-exchange", 2],
  ]) {
    const { rankSeconds } = await run({ algorithm, ranks: 8, combine: "50ms", repeat: 2 });
    assert.equal(rankSeconds.length, 8);
    assert.ok(
      rankSeconds.every(({ min, max }) => min >= combines * 0.049 && max >= min),
      algorithm,
    );
  }
  assert.ok((await run({ emulate: 50 })).seconds >= 49 * (await api.cost({})).seconds);
});

test("children added as they arrive give other floats when one is late", async () => {
  const sum = async (order, fault) =>
    (await run({ algorithm: `tree:arity=3,order=${order}`, inputs: "1e8; 1; -1e8; 1", fault })).outputs[0][0];
  const [lateOne, lateOnes] = ["delay:rank=2,by=0.3s", "delay:rank=1,by=0.3s delay:rank=3,by=0.3s"];
  assert.deepEqual(
    [await sum("arrival", lateOne), await sum("arrival", lateOnes), await sum("rank", lateOnes)],
    [0, 2, 1],
  );
});

test("algorithms give the one-thread driver's bits where ranks share Workers", async () => {
  for (const { name, collectives } of sample((await catalogue()).algorithms, 4)) {
    const scenario = {
      algorithm: name,
      collective: collectives[0],
      ranks: 66,
      count: 70,
      inputs: "random",
      bytes: 280,
    };
    const [shared, alone] = [await run(scenario), await run({ ...scenario, engine: "single-thread" })];
    assert.deepEqual(
      [shared.threads, shared.outputs, shared.traffic],
      [64, alone.outputs, alone.traffic],
      name,
    );
  }
});

test("measuring sweeps the sizes and fits the formula to them", async () => {
  const shares = [];
  const { measured, predicted, residuals, alpha, threads } = await measure(
    { ranks: 2 },
    { onProgress: (share) => shares.push(share) },
  );
  assert.deepEqual([measured.points.length, shares.length, threads], [8, 8, 2]);
  assert.ok(alpha > 0 && Math.abs(measured.points[3][1] / predicted.points[3][1] - 1 - residuals[3]) < 1e-9);
  await assert.rejects(measure({ ranks: 1 }), { code: "limit" });
});
