// How Python comes to a caller: from beside the script, once, with progress, and again after a failure.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/lib/shell.js";
import { RING } from "../support/programs.js";

const dist = join(root, "dist");
const folder = mkdtempSync(join(tmpdir(), "allreduce-"));
after(() => rmSync(folder, { recursive: true }));
const copy = (file, to = join(folder, file)) => cpSync(join(dist, file), to);
copy("api.js");
copy("../package.json", join(folder, "package.json"));
const { grade } = await import(pathToFileURL(join(folder, "api.js")));

const [last, ...others] = readdirSync(dist).filter((file) => /playground-python-\d+\.js$/.test(file));
const CHALLENGE = "---\nversion: 1\ntitle: Two\nscenario:\n  ranks: 2\ncheck: 2\n---\n";
const SWAP = "def allreduce(comm, data):\n    return data + comm.sendrecv(data, 1 - comm.rank)\n";

function graded(text, signal) {
  const shares = [];
  return { shares, report: grade(CHALLENGE, text, { signal, onProgress: (share) => shares.push(share) }) };
}

test("api.js checks JavaScript without Python's scripts, and says which one Python lacks", async () => {
  assert.equal((await grade(CHALLENGE, RING)).verdict, "passed");
  for (const file of others) copy(file);
  const { shares, report } = graded(SWAP);
  await assert.rejects(report, { code: "part-unavailable", message: new RegExp(last) });
  assert.ok(shares.length > 1 && shares.every((share) => share < 1));
});

test("a later call loads the rest, and each call that is still wanted hears the progress", async () => {
  copy(last);
  for (const file of others) rmSync(join(folder, file));
  const stop = new AbortController();
  const [first, dropped, joining] = [graded(SWAP), graded(SWAP, stop.signal), graded(SWAP)];
  await new Promise(setImmediate);
  stop.abort();
  await assert.rejects(dropped.report, { code: "cancelled" });
  assert.ok(!first.shares.includes(1), "the abort did not wait for the load");
  for (const { shares, report } of [first, joining]) {
    assert.equal((await report).verdict, "passed");
    assert.deepEqual(shares, [...new Set(shares)].toSorted());
    assert.ok(shares[0] < 1 && shares.at(-1) === 1);
  }
  assert.ok(!dropped.shares.includes(1));
});

test("an abort rejects a running call and a waiting one, and the next loads nothing", async () => {
  const [running, waiting] = [new AbortController(), new AbortController()];
  const calls = [running, waiting].map(({ signal }) => graded(`while True: pass\n${SWAP}`, signal).report);
  await new Promise((resolve) => setTimeout(resolve, 50));
  waiting.abort();
  await assert.rejects(calls[1], { code: "cancelled" });
  running.abort();
  await assert.rejects(calls[0], { code: "cancelled" });
  const { shares, report } = graded(SWAP);
  assert.equal((await report).verdict, "passed");
  assert.deepEqual(shares, [1]);
});

test("the notices name what Python brings, and the packages that others bring", () => {
  const notices = readFileSync(join(dist, "THIRD-PARTY.txt"), "utf8");
  for (const name of [
    "Pyodide",
    "PYTHON SOFTWARE FOUNDATION LICENSE",
    "NumPy Developers",
    "@lezer/python",
    "walloc",
  ])
    assert.ok(notices.includes(name), name);
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert.ok(notices.includes(`Pyodide ${devDependencies.pyodide}`));
});
