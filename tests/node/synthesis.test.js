import assert from "node:assert/strict";
import { test } from "node:test";
import { exportAs, grade, lowerBound, prove, run, simulate, synthesize } from "../../dist/api.js";
import { allreduce } from "../support/command.js";
import { RING, solution, solutionPath } from "../support/programs.js";
import { sample } from "../support/soak.js";

const NETWORK = { topology: "torus:3x3", ranks: 9, cut: "h0>h1", bytes: "1GB" };
const SYNTHESIZED = { ...NETWORK, algorithm: "synthesized" };
const LARGE = { topology: "torus:16x16", ranks: 256, cut: "h0>h1", bytes: "1GB" };

const flagsOf = (scenario) => Object.entries(scenario).map(([key, value]) => `--${key}=${value}`);

function printed(args, scenario) {
  const { status, stdout, stderr } = allreduce([...args, ...flagsOf(scenario)]);
  assert.equal(status, 0, stderr);
  return stdout;
}

test("each synthesized collective gives the ring's results on Workers, in less time", async () => {
  for (const collective of ["allreduce", "allgather", "reduce-scatter"]) {
    const scenario = { ...NETWORK, collective, dtype: "i32", inputs: "random", count: 2003 };
    const own = await run({ ...scenario, algorithm: "synthesized" });
    const ring = await run({ ...scenario, engine: "single-thread" });
    assert.deepEqual([own.algorithm, own.engine], ["synthesized", "workers"], collective);
    assert.deepEqual(new Set(own.checks), new Set(["equal"]), collective);
    assert.deepEqual(own.outputs, ring.outputs, collective);
    const [fast, slow] = [await simulate({ ...SYNTHESIZED, collective }), await simulate(scenario)];
    assert.ok(fast.lowerBound <= fast.seconds && fast.seconds < slow.seconds, collective);
  }
});

test("its JSON export reads back as a correct schedule with the same time", async () => {
  const written = { ...NETWORK, schedule: await exportAs("json", SYNTHESIZED) };
  const [own, read] = [await simulate(SYNTHESIZED), await simulate(written)];
  assert.deepEqual([read.seconds, read.messages], [own.seconds, own.messages]);
  assert.equal((await prove(written)).correct, true);
});

test("it can be cancelled while it reports progress, and works again afterwards", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(synthesize(LARGE, options), { code: "cancelled" });
  assert.ok((await synthesize(NETWORK)).full.trees.length > 1);
});

test("too many ranks, a network in two parts and another collective are refused", async () => {
  for (const [scenario, code, message] of [
    [{ ranks: 257 }, "limit", /256/],
    [{ topology: "line", ranks: 4, cut: "h1>h2" }, "conflict", /cut/],
    [{ collective: "alltoall" }, "conflict", /alltoall/],
  ]) {
    await assert.rejects(synthesize(scenario), { code, message });
    await assert.rejects(simulate({ ...scenario, algorithm: "synthesized" }), { code, message });
  }
  assert.equal(allreduce(["synthesize", "--ranks", "257"]).status, 2);
});

test("the command synthesizes as the API does, and says why nothing is faster", async () => {
  const [synthesis, bound] = [await synthesize(NETWORK), await lowerBound(NETWORK)];
  assert.deepEqual(JSON.parse(printed(["synthesize", "--json"], NETWORK)), { ...synthesis, bound });
  const text = printed(["synthesize"], NETWORK);
  assert.ok(text.startsWith(synthesis.summary) && text.includes(bound.reason), text);
  assert.match(text, /small version +[\d.]+ ms +[\d.]+ times the bound/);
  for (const args of [["catalogue"], ["--help"]]) assert.match(printed(args, {}), /[ ,] ?synthesized\n/);
});

test("the other commands take it as an algorithm", () => {
  const cases = [
    [["run"], /^synthesized on 9 ranks/],
    [["cost"], /^synthesized on 9 ranks/],
    [["simulate"], /^synthesized, .*this takes 1\.\d\d times the bound/s],
    [["prove"], /^synthesized: .*✓/s],
    [["export", "mpi"], /MPI_Isend/],
    [["export", "svg", "--view=network"], /^<svg/m],
  ];
  for (const [args, said] of sample(cases, 2)) assert.match(printed(args, SYNTHESIZED), said);
});

test("simulate gives no ratio to the bound where switches combine", () => {
  assert.match(
    printed(["simulate"], { ranks: 8 }),
    /lower bound +[\d.]+ ms; this takes 1\.0\d times the bound/,
  );
  const text = printed(["simulate"], { ranks: 8, algorithm: "in-network" });
  assert.match(text, /lower bound .* if only ranks combine/);
  assert.doesNotMatch(text, /times the bound/);
});

test("a challenge's record is its algorithm's time, in the API and in the command", async () => {
  const torus = { ...SYNTHESIZED, topology: "torus:4x4", ranks: 16, bandwidth: "25GB/s", alpha: "1us" };
  const best = await simulate(torus);
  const { verdict, summary, record } = await grade("broken-torus", solution("broken-torus"));
  assert.equal(verdict, "passed");
  assert.deepEqual(record, { algorithm: "synthesized", seconds: best.seconds, lowerBound: best.lowerBound });
  const table = printed(["grade", "broken-torus", solutionPath("broken-torus")], {});
  assert.match(summary, /It takes 1\.\d+ times as long as the record\.$/);
  assert.ok(table.includes(summary), table);
  assert.match(table, /Ring +75\.03 ms\n +Record \(synthesized\) +[\d.]+ ms\n +Lower bound +19\.3\d ms/);
});

test("any algorithm can be the record, and one that cannot be timed is the challenge's fault", async () => {
  const graded = (record, text = RING) =>
    grade(`---\nversion: 1\ntitle: T\ncheck: 8\nrecord: ${record}\n---\n`, text);
  assert.match((await graded("ring")).summary, /It equals the record\.$/);
  assert.match((await graded("binomial")).summary, /It beats the record\.$/);
  assert.equal((await graded("ring", RING.replace("comm.add", "comm.recv"))).record, undefined);
  await assert.rejects(graded("rnig"), { key: "challenge", message: /record.*rnig/ });
  await assert.rejects(graded("[ring]"), { key: "challenge", message: /line 5: record takes an algorithm/ });
});
