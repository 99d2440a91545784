// A training step through the API and the command. The core's own tests check its figures at length.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { cost, exportAs, trainingCharts, trainingStep } from "../../dist/api.js";
import { allreduce } from "../support/command.js";

const EIGHT = { model: "8 x 25M", tokens: 1000, flops: "10T", ranks: 8, alpha: 0, bandwidth: "25GB/s" };
const CONFIG = {
  model_type: "gpt2",
  n_embd: 768,
  n_layer: 12,
  n_head: 12,
  n_positions: 1024,
  vocab_size: 50257,
};
const GPT2 = 124_439_808;

const train = (scenario, flags = [], options = {}) =>
  allreduce(
    ["train", ...Object.entries(scenario).map(([key, value]) => `--${key}=${value}`), ...flags],
    options,
  );
const near = (found, expected) => assert.ok(Math.abs(found / expected - 1) < 1e-9, `${found} ${expected}`);

test("eight equal tensors take 127 ms, 176 ms without overlap and 190 ms on slower links", async () => {
  for (const [changes, ms] of [
    [{}, 127],
    [{ parallel: "ddp:overlap=off" }, 176],
    [{ bandwidth: "10GB/s" }, 190],
  ]) {
    const { seconds, compute, exposed } = await trainingStep({ ...EIGHT, ...changes });
    near(seconds, ms / 1e3);
    near(compute, 0.12);
    near(exposed, seconds - compute);
    assert.ok(train({ ...EIGHT, ...changes }).stdout.startsWith(`${ms - 120} ms of a ${ms} ms step`));
  }
});

test("the command's text has the calls, the memory and the flags that would help", () => {
  assert.match(
    train({ ...EIGHT, late: "3:50ms" }).stdout,
    /8 × allreduce +100 MB +8 +7 ms +56 ms.*activations: 3\.2 GB.*127 ms +without --late\n.*Left out: /s,
  );
});

test("a model is a name, a count, a list or a config, in any of JavaScript's forms", async () => {
  const text = JSON.stringify(CONFIG);
  for (const [models, parameters] of [
    [["gpt2", CONFIG, text, Buffer.from(`\ufeff${text}`, "utf16le")], GPT2],
    [[7e9, "7B", 7_000_000_000n], 7e9],
    [[[1e6, "2M"], Uint32Array.of(1e6, 2e6), BigInt64Array.of(3_000_000n), "1e6\n2e6"], 3e6],
  ])
    for (const model of models) assert.equal((await trainingStep({ model })).parameters, parameters);
  assert.deepEqual(await trainingStep({ ...EIGHT, tokens: "1000", flops: 1e13 }), await trainingStep(EIGHT));
  assert.equal((await cost({ model: CONFIG })).seconds, (await cost()).seconds);
});

test("timing chooses what times the collectives, and the charts pass through the step", async () => {
  const slowed = { ...EIGHT, slow: "h3>sw:10" };
  near((await trainingStep({ ...slowed, timing: "textbook" })).seconds, 0.127);
  const { seconds, timedBy } = await trainingStep({ ...slowed, timing: "auto" });
  assert.ok(seconds > 0.5 && timedBy === "network");
  const { curves } = await trainingCharts(slowed);
  assert.deepEqual(curves.map(({ axis }) => axis).sort(), ["bucket", "ranks", "tokens"]);
  for (const { points, current } of curves) near(points[current].seconds, seconds);
});

test("bad input is refused with its key, and a call can be cancelled", async () => {
  const circular = {};
  circular.self = circular;
  for (const scenario of [
    { model: { model_type: "mamba" } },
    { model: circular },
    { model: [] },
    { tokens: -1 },
    { flops: "fast" },
    { parallel: "pipeline" },
    { timing: "soon" },
  ])
    await assert.rejects(trainingStep(scenario), { code: "invalid-value", key: Object.keys(scenario)[0] });
  await assert.rejects(trainingStep(null), { code: "invalid-value" });
  await assert.rejects(trainingStep({}, { signal: AbortSignal.abort() }), { code: "cancelled" });
});

test("the command prints the API's result as JSON, and the transfers as CSV", async () => {
  const scenario = { ...EIGHT, parallel: "fsdp", timing: "network" };
  const step = await trainingStep(scenario);
  assert.deepEqual(JSON.parse(train(scenario, ["--json"]).stdout), step);
  const [columns, ...rows] = train(scenario, ["--csv"])
    .stdout.trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  assert.deepEqual(columns.slice(0, 5), ["collective", "bytes", "ready", "start", "end"]);
  assert.deepEqual(
    rows,
    step.transfers.map((transfer) => columns.map((column) => String(transfer[column]))),
  );
});

test("--model reads a file as it was saved, a model's folder or standard input", (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "allreduce-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const saved = `\ufeff${JSON.stringify({ ...CONFIG, n_positions: 1025 }, null, 2).replaceAll("\n", "\r\n")}`;
  mkdirSync(join(cwd, "gpt2"));
  writeFileSync(join(cwd, "gpt2/config.json"), saved, "utf16le");
  const parameters = (model, input) =>
    JSON.parse(train({ model }, ["--json"], { cwd, input }).stdout).parameters;
  assert.deepEqual(
    [parameters("./gpt2"), parameters("-", saved), parameters("gpt2"), parameters("1.5B")],
    [GPT2 + 768, GPT2 + 768, GPT2, 1.5e9],
  );
  const { status, stderr } = train({ model: "confg.json" }, [], { cwd });
  assert.deepEqual([status, stderr], [2, 'allreduce: model: the file "confg.json" does not exist.\n']);
});

test("only train's help has training's flags, and a flag without effect is reported", () => {
  assert.match(allreduce(["train", "--help"]).stdout, /--tokens.*llama-3-70b.*hsdp.*shard=/s);
  assert.doesNotMatch(allreduce(["cost", "--help"]).stdout, /--tokens/);
  assert.match(
    allreduce(["cost", "--tokens", "8"]).stderr,
    /--tokens has no effect on cost\. It is for train/,
  );
  assert.match(train({ bytes: "1MB" }, ["--csv"]).stderr, /--bytes has no effect on train/);
});

test("an exported step is in the units that are asked for, and a verdict is not exported as a run", async () => {
  const step = (units) => exportAs("svg", { model: "gpt2", ranks: 8, bandwidth: "10GiB/s", units });
  assert.match(await step("binary"), /10 GiB\/s/);
  assert.doesNotMatch(await step("decimal"), /GiB\/s/);
  await assert.rejects(exportAs("svg", { view: "cluster" }), { code: "conflict", key: "view" });
});
