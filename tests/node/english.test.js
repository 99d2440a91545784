// The core marks its text for translation. None of that may show in what the API and the command give.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as exported from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";

const api = { ...exported };
const MARKED = /msgid|\[object Object\]/;
const sample = (name) => join(root, "tests/data/files", name);
const text = (name) => readFileSync(sample(name), "utf8");

/** Its algorithm falls back to another, which every result notes. */
const NOTED = { algorithm: "halving-doubling", library: "mpich", ranks: 6, count: 2 };
const FLOWS = {
  links: [{ bandwidth: 1 }],
  routes: [{ src: 0, dst: 1, links: [0] }],
  messages: [{ src: 0, dst: 1, bytes: 1 }],
};

test("every call of the API gives plain text", async () => {
  const { series } = await api.read(text("osu.txt"));
  const calls = {
    catalogue: [[]],
    challenges: [[]],
    cost: [[NOTED], [{ algorithm: "hierarchical", ranks: 8 }]],
    curves: [[NOTED]],
    diagnose: [[series, { ranks: 4, bandwidth: "100Gb/s" }]],
    exportAs: ["svg", "csv", "json", "mpi", "msccl", "goal", "trace"].map((format) => [format]),
    fit: [[{ ...series[0], ranksHint: 4 }]],
    grade: ["function allreduce() {}", "(", ""].map((program) => ["fold", program]),
    lowerBound: [[{ topology: "line" }]],
    measure: [[{ ranks: 2, engine: "single-thread", repeat: 1 }]],
    ncclEstimate: [[{ ranks: 8 }]],
    network: [[{ topology: "cluster", ranks: 16 }]],
    predict: [[{ gpu: "mi300x", ranks: 16 }]],
    prove: [[{ flaw: "double:rank=1,step=2" }]],
    read: ["osu.txt", "topology.conf"].map((name) => [text(name)]),
    rounding: [[{ ranks: 6, dtype: "f16" }]],
    run: [[{ ...NOTED, engine: "single-thread" }]],
    simulate: [[{ ...NOTED, topology: "ring" }]],
    simulateFlows: [[FLOWS]],
    synthesize: [[{ topology: "mesh", ranks: 6 }]],
    trainingCharts: [[{ ranks: 8 }]],
    trainingStep: [[{ gpu: "h100", ranks: 16, parallel: "fsdp:bucket=1MB" }]],
    without: [[{}, 1]],
  };
  assert.deepEqual(["AllreduceError", ...Object.keys(calls)], Object.keys(api));
  for (const [name, cases] of Object.entries(calls))
    for (const args of cases) assert.doesNotMatch(JSON.stringify(await api[name](...args)), MARKED, name);

  const error = await api.cost({ ranks: 0 }).catch((thrown) => thrown);
  assert.doesNotMatch(JSON.stringify([error, error.message]), MARKED);
});

test("results have none of the fields that only the page needs", async () => {
  assert.equal("ranksWarning" in (await api.read(text("osu.txt"))), false);
  const { formula } = await api.cost();
  assert.deepEqual(Object.keys(formula.startup), ["text", "factor", "seconds"]);
  const { error } = await api.grade("fold", "(");
  assert.deepEqual(Object.keys(error).sort(), ["code", "key", "line", "message", "rank"]);
});

test("every command prints plain text", () => {
  const noted = Object.entries(NOTED).map(([key, value]) => `--${key}=${value}`);
  for (const args of [
    ["run", ...noted, "--engine=single-thread"],
    ["cost", ...noted],
    ["cost", ...noted, "--csv"],
    ["cost", ...noted, "--json"],
    ["prove", "--flaw=double:rank=1,step=2"],
    ["simulate", ...noted, "--topology=ring"],
    ["simulate", ...noted, "--csv"],
    ["train", "--gpu=h100", "--ranks=16"],
    ["catalogue"],
    ["--help"],
    ["read", sample("topology.conf")],
    ["fit", sample("osu.txt"), "--ranks=4"],
    ["diagnose", sample("nccl.txt"), "--bandwidth=100Gb/s"],
    ["grade", "fold", join(root, "tests/data/solutions/fold.js")],
    ["key", "Ada"],
    ["key", "Ada", "--csv"],
    ["lesson", "benchmark"],
  ]) {
    const { stdout, stderr } = allreduce(args);
    assert.ok(stdout, stderr);
    assert.doesNotMatch(stdout + stderr, MARKED, args.join(" "));
  }
});
