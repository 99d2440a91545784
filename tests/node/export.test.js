import assert from "node:assert/strict";
import { test } from "node:test";
import { cost, exportAs, simulate } from "../../dist/api.js";

test("the stage at a step is an SVG that stands alone", async () => {
  const picture = await exportAs("svg", { topology: "ring", step: 2 });
  assert.match(picture, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  assert.match(picture, />3303<.*Reduce-scatter: /s);
  assert.doesNotMatch(picture, /var\(|undefined|NaN|\[object/);
  assert.match(await exportAs("svg", { view: "cost", ranks: 8 }), /overtakes Binomial tree at 247 KiB/);
});

test("a user's text stays text", async () => {
  const picture = await exportAs("svg", { ids: ["<a>", "&b"] });
  assert.match(picture, /id &lt;a&gt;/);
  assert.match(picture, /id &amp;b/);
});

test("the CSV holds what cost gives", async () => {
  const [heading, ...rows] = (await exportAs("csv", { axis: "ranks", rivals: "tree:arity=3" }))
    .trimEnd()
    .split("\n");
  assert.equal(heading, "ranks,ring (s),tree:arity=3 (s),lower bound (s)");
  const [ring, tree] = await Promise.all([cost({ ranks: 9 }), cost({ ranks: 9, algorithm: "tree:arity=3" })]);
  assert.ok(rows.includes(`9,${ring.seconds},${tree.seconds},${ring.lowerBound}`));
});

test("the CSV holds the measure, the measurements and NCCL's estimate that the chart shows", async () => {
  const measured = "# ranks: 8\nbytes time(us)\n1000 20\n1000000 100";
  const keys = { ranks: 8, rivals: "binomial", measure: "busbw", nccl: "hopper", measured };
  const [heading, ...rows] = (await exportAs("csv", keys)).trimEnd().split("\n");
  assert.deepEqual(heading.split(","), [
    "bytes",
    ...["ring", "binomial", "NCCL's estimate", "measured"].map((name) => `${name} (busbw in B/s)`),
  ]);
  const busbw = Number(
    rows
      .find((row) => row.startsWith("1000000,"))
      .split(",")
      .at(-1),
  );
  assert.ok(Math.abs(busbw / ((1e6 / 100e-6) * 1.75) - 1) < 1e-9);
  assert.match(await exportAs("svg", { ...keys, view: "cost" }), /\.mark\.measured\s*\{/);
});

test("a chart, a race and a fault are exported as the page shows them", async () => {
  const scenario = { topology: "cluster", ranks: 8, algorithm: "hierarchical" };
  const network = await simulate(scenario);
  const [, ...rows] = (await exportAs("csv", scenario)).trimEnd().split("\n");
  assert.ok(rows.some((row) => row.startsWith(`67108864,${network.seconds},`)));
  assert.match(
    await exportAs("svg", { compare: "naive", step: 6 }),
    /at 3.78 ms in the textbook model.*finishes first/s,
  );
  const failed = await exportAs("svg", { fault: "kill:rank=1,step=2", timeout: "0.1s", step: 6 });
  assert.match(failed, />killed</);
  assert.doesNotMatch(failed, /✓/);
});

test("what cannot be exported is refused with the reason", async () => {
  await assert.rejects(exportAs("pdf"), { code: "invalid-value", message: /svg, csv/ });
  await assert.rejects(exportAs("svg", { ranks: 33 }), { code: "limit" });
  await assert.rejects(exportAs("svg", { step: -1 }), { code: "invalid-value", key: "step" });
});

test("the pattern exports for print, with a trace and without a playhead", async () => {
  const keys = { view: "pattern", algorithm: "binomial", ids: ["<a>", "b", "c", "d"], step: 1 };
  const picture = await exportAs("svg", { ...keys, trace: "rank=3,step=4" });
  assert.match(picture, /Binomial tree: allreduce.*4 ranks, 4 steps, 6 messages/s);
  assert.match(picture, /id &lt;a&gt;/);
  assert.match(picture, /class="arrows before"/);
  assert.doesNotMatch(picture, /class="(marker|to-be)"|var\(--|NaN/);
  await assert.rejects(exportAs("svg", { view: "pattern", ranks: 257 }), { code: "limit" });
});
