import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { cost } from "../../dist/api.js";
import { allreduce, CLI } from "../support/command.js";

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
