import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { cost, simulate } from "../../dist/api.js";
import { allreduce, CLI } from "../support/command.js";
import { source } from "../support/source.js";

test("it prints for people, or the API's result as JSON", async () => {
  assert.match(
    allreduce(["cost", "--ranks", "8", "--bytes", "64MiB"]).stdout,
    /^ring on 8 ranks, 64 MiB each: 4\.445 ms/,
  );
  assert.deepEqual(JSON.parse(allreduce(["cost", "--ranks=8", "--json"]).stdout), await cost({ ranks: 8 }));
  assert.match(allreduce(["run"]).stdout, /rank 3 {2}1111, 2222, 3333, 4444 {2}equals the exact result/);
  assert.match(allreduce(["catalogue"]).stdout, /halving-doubling/);
  assert.match(allreduce(["--help"]).stdout, /--bandwidth/);
});

test("JSON loses no value", () => {
  const { outputs } = JSON.parse(allreduce(["run", "--inputs", "-0 nan inf", "--json"]).stdout);
  assert.deepEqual(outputs, [[-0, "NaN", "Infinity"]]);
});

test("inputs come from a file, also in UTF-16, or from standard input", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "allreduce-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "rows.csv"), "\ufeff1,2\r\n3,4\r\n", "utf16le");
  for (const [source, options] of [
    ["rows.csv", { cwd: folder }],
    ["-", { input: "1 2\n3 4" }],
  ]) {
    assert.deepEqual(
      JSON.parse(allreduce(["run", "--json", "--inputs", source], options).stdout).outputs[0],
      [4, 6],
    );
  }
});

test("bad input exits 2 with one line on standard error", () => {
  const cases = [
    [["cost", "--ranks", "-1"], /ranks/],
    [["cost", "--rnaks", "8"], /Did you mean ranks/],
    [["cost", "--ranks"], /needs a value/],
    [["cost", "--alpha", "5", "us"], /quote values with spaces/],
    [["run", "--inputs", "missing.csv"], /does not exist/],
    [["dance"], /not a command/],
    [["simlate"], /Did you mean simulate/],
    [["prove", "--csv"], /not a flag of prove\. It is for cost/],
    [["cost", "--csv", "--json"], /not both/],
    [["key", "Ada", "--rooster", "x"], /Did you mean roster/],
    [["serve", "--port", "x"], /port/],
  ];
  for (const [args, cause] of cases) {
    const { status, stdout, stderr } = allreduce(args);
    assert.deepEqual([status, stdout, stderr.trimEnd().split("\n").length], [2, "", 1], args.join(" "));
    assert.match(stderr, cause);
  }
});

test("serve gives the playground on loopback", async (context) => {
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0"]);
  context.after(() => server.kill());
  const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec((await once(server.stdout, "data"))[0]);
  assert.match(await (await fetch(url)).text(), /<allreduce-playground/);
  assert.equal((await fetch(`${url}allreduce-playground.js`)).status, 200);
  assert.equal((await fetch(`${url}..%2fpackage.json`)).status, 404);
});

test("a failed proof or run exits 1", () => {
  assert.equal(allreduce(["prove", "--algorithm", "swing", "--ranks", "7"]).status, 0);
  const proof = allreduce(["prove", "--flaw", "double"]);
  assert.deepEqual([proof.status, /rank 0 is counted twice/.test(proof.stdout)], [1, true]);
  assert.deepEqual(
    ["double", "lose"].map((flaw) => allreduce(["run", "--flaw", flaw]).status),
    [1, 1],
  );
});

test("each command has its own help, with an example of itself and only the flags that it takes", async () => {
  const [grade, costed] = [allreduce(["grade", "--help"]).stdout, allreduce(["help", "cost"]).stdout];
  assert.match(grade, /^Usage: allreduce grade CHALLENGE.*Example: allreduce grade.*--format/s);
  assert.match(costed, /^Usage: allreduce cost.*--csv.*--bandwidth/s);
  assert.doesNotMatch(grade, /--bandwidth/);
  assert.doesNotMatch(costed, /--format/);
});

test("cost and simulate print the API's figures as a row of CSV", async () => {
  for (const [verb, call] of Object.entries({ cost, simulate })) {
    const lines = allreduce([verb, "--ranks", "8", "--csv"]).stdout.trimEnd().split("\n");
    const [names, values] = lines.map((line) => line.split(","));
    const result = await call({ ranks: 8 });
    assert.equal(lines.length, 2);
    for (const name of ["algorithm", "seconds", "busbw"])
      assert.equal(values[names.indexOf(name)], String(result[name]));
  }
});

test("a list's flags add up, and a flag that has no effect is named", async () => {
  const flags = ["--late", "1:9ms", "--late", "2:1ms", "--ranks", "3", "--ranks", "4", "--units", "binary"];
  const { stdout, stderr } = allreduce(["simulate", ...flags, "--json"]);
  assert.equal(JSON.parse(stdout).seconds, (await simulate({ late: "1:9ms,2:1ms" })).seconds);
  assert.match(stderr, /--ranks is given more than once.*--units has no effect/s);
  const picture = allreduce(["export", "svg", "--step", "1", "--measure", "busbw", "--speed", "2"]);
  assert.equal(picture.status, 0);
  assert.deepEqual(picture.stderr.match(/--\w+(?= has no effect)/g), ["--measure", "--speed"]);
});

test("two topology files describe one network, and of two generators the last counts", () => {
  const file = (name) => fileURLToPath(new URL(`../data/diagnosis/${name}`, import.meta.url));
  const given = (...topologies) =>
    allreduce(["simulate", ...topologies.flatMap((each) => ["--topology", each])]);
  const both = given(file("slurm-hosts-a.conf"), file("sick-a.smi"));
  assert.match(both.stdout, /Each node was given 8 GPUs, 4 NICs and 300 GB\/s inside/);
  assert.equal(both.stderr, "");
  assert.match(given("ring", "switch").stderr, /the last one counts/);
});

test("a failed write is an error", { skip: !existsSync("/dev/full") }, (context) => {
  const full = openSync("/dev/full", "w");
  context.after(() => closeSync(full));
  const solution = new URL("../data/solutions/fix-this-ring.js", import.meta.url).pathname;
  for (const args of [
    ["grade", "fix-this-ring", solution, "--csv"],
    ["--version"],
    ["serve", "--port", "0"],
  ]) {
    const { status, stderr } = allreduce(args, { stdio: ["ignore", full, "pipe"] });
    assert.equal(status, 1, args[0]);
    assert.match(stderr, /could not be written \(ENOSPC/);
  }
});

test("a closed pipe is no error, and keeps the verdict", async () => {
  const ended = [[], ["--flaw", "double"]].map(async (flags) => {
    const child = spawn(process.execPath, [CLI, "prove", ...flags]);
    child.stdout.destroy();
    const [said, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    return [status, said.join("")];
  });
  assert.deepEqual(await Promise.all(ended), [
    [0, ""],
    [1, ""],
  ]);
});

test("long work shows progress, often on a terminal and seldom in a log", async (context) => {
  const { withProgress } = await source("www/cli/output.ts");
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const timer = context.mock.method(globalThis, "setInterval");
  const shown = async (isTTY, times) => {
    const written = [];
    const stream = { isTTY, write: (text) => written.push(text) };
    const getter = context.mock.getter(process, "stderr", () => stream);
    now = 0;
    await withProgress("prove", async () => {
      for (now of times) timer.mock.calls.at(-1).arguments[0]();
    });
    getter.mock.restore();
    return written;
  };
  assert.deepEqual(await shown(true, [100]), []);
  assert.deepEqual(await shown(true, [100, 600]), ["\r\x1b[Kprove: 0.6 s so far", "\r\x1b[K"]);
  assert.deepEqual(await shown(false, [600, 5000, 6000]), ["prove: 5.0 s so far\n"]);
});

test("an uncaught error of the API prints its message and little else", () => {
  const api = JSON.stringify(new URL("../../dist/api.js", import.meta.url));
  const program = `import { cost } from ${api}; await cost({ ranks: 0 });`;
  const { stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    encoding: "utf8",
  });
  assert.match(stderr, /ranks: there must be at least 1/);
  assert.ok(stderr.length < 3000, `${stderr.length} characters`);
});
