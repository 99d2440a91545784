import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { nodeTool, root } from "../../scripts/lib/shell.js";
import { source } from "../support/source.js";

const MODULES = ["core", "tools"];
const read = (file) => readFileSync(join(root, "pkg", file));

test("no export of the wasm modules takes or returns an untyped value", () => {
  for (const name of MODULES) {
    // What follows is wasm-bindgen's own.
    const [ours] = String(read(`${name}.d.ts`)).split("export type InitInput");
    const lines = ours.split("\n").filter((line) => !/^\s*(\/\*|\*)/.test(line));
    assert.ok(lines.some((line) => line.startsWith("export function")));
    assert.deepEqual(
      lines.filter((line) => /\b(any|Function)\b/.test(line)),
      [],
    );
  }
});

test("every type that they name exists", () => {
  // The project's own check skips declaration files, in which an unknown name is silently `any`.
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--lib", "esnext,dom"];
  const files = MODULES.map((name) => `pkg/${name}.d.ts`);
  const { status, stdout } = spawnSync(...nodeTool("typescript/bin/tsc", [...options, ...files]), {
    cwd: root,
  });
  assert.equal(status, 0, String(stdout));
});

test("the modules name no folder of the machine that built them", () => {
  for (const name of MODULES)
    for (const folder of [root, join(homedir(), "."), process.env.CARGO_HOME, process.env.RUSTUP_HOME])
      if (folder?.length > 1)
        assert.ok(!read(`${name}.wasm`).includes(`${join(folder, "/")}`), `${name}: ${folder}`);
});

test("a panic is an internal error that says where it arose, each time", async () => {
  const { notePanic, toError } = await source("www/core/errors.ts");
  const core = await import("../../pkg/core.js");
  core.initSync({ module: read("core.wasm") });
  core.onPanic(notePanic);
  for (const host of [7, 8]) {
    // The hub never names a host that there is not.
    const mistake = () => new core.Coordinator({ fields: [] }).supervise(1).hear(host, 0, true);
    assert.throws(mistake, (thrown) => {
      const { code, message } = toError(thrown);
      assert.equal(code, "internal");
      assert.match(message, new RegExp(`bug at src/[\\w/]+\\.rs:\\d+ \\(index out of bounds.* ${host}\\)`));
      assert.doesNotMatch(message, /smaller scenario/);
      return true;
    });
  }
});
