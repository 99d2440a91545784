// Predictions and verdicts through the API and the command. tests/core/diagnoses.rs has the cases themselves.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diagnose, fit, predict, read } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";

const sample = (name) => join(root, "tests/data/diagnosis", name);
const real = (name) => join(process.env.REAL_FILES ?? join(root, "../shared/data/files"), name);
const skip = !existsSync(real("expected.json")) && "the folder of real files is not here";

test("a series of ranks and points is held against what predict gives", async () => {
  const machine = { gpu: "h100", fabric: "efa", topology: "cluster:nics=32", bandwidth: "100Gb/s" };
  const { seconds, low, high } = await predict({ ...machine, ranks: 16, bytes: "1GiB" });
  const judged = (time) => diagnose({ ranks: 16, points: [[2 ** 30, time]] }, machine);
  assert.deepEqual((await judged(seconds)).expected, [[2 ** 30, seconds, low, high]]);
  assert.equal((await judged(high * 0.99)).verdict, "healthy");
  assert.equal((await judged(high * 1.01)).verdict, "slow");
});

test("the command leads with the verdict, names the flags that would settle one, and prints a report", () => {
  const printed = (...flags) =>
    allreduce(["diagnose", sample("sick-a.log"), "--bandwidth=200Gb/s", ...flags]).stdout;
  assert.match(
    printed("--nics=4"),
    /^Slow.*\n.*30 GB\/s.*\n\n1\. GPUDirect RDMA is off\n.*\n {2}\$ NCCL_DEBUG/,
  );
  assert.match(printed(), /^Not enough.*\$ nvidia-smi topo -m\n.*--nics\./s);
  assert.match(printed("--nics=4", "--report"), /^<!doctype html>.*GPUDirect RDMA is off/is);
});

test("fit takes an MPI log as a library would run it, unless an algorithm is named", async () => {
  const [series] = (await read(readFileSync(sample("mpi-ring-a.log")))).series;
  const microseconds = async (more) => ((await fit(series, { ranks: 128, ...more })).alpha * 1e6).toFixed(2);
  assert.deepEqual([await microseconds(), await microseconds({ algorithm: "ring" })], ["1.00", "0.06"]);
});

test("no real log is called slow on what it says alone", { skip }, async () => {
  for (const [name, verdict] of Object.entries({
    "old-layout-size0-a100x8.log": "healthy",
    "mpirun-tagged-info-a100x16.log": "healthy",
    "v2.17-indented-gh200x8.txt": "healthy",
    "rccl-then-alltoall-mi355x8.txt": "healthy",
    "new-layout-na-k80x2.txt": "unknown",
    "25-runs-half-rows-rtx3090x32.txt": "unknown",
  })) {
    const { series } = await read(readFileSync(real(`nccl-tests/${name}`)));
    assert.equal((await diagnose(series[0])).verdict, verdict, name);
  }
});
