import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as api from "../../dist/api.js";
import { onPath, root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";
import { examples, manual } from "../support/manual.js";

test("each script in the manual prints what its comments say", () => {
  assert.ok(examples("js").length > 0);
  for (const code of examples("js")) {
    const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", code], {
      cwd: root,
      encoding: "utf8",
    });
    assert.deepEqual(
      printed.trimEnd().split("\n"),
      [...code.matchAll(/; \/\/ (.*)$/gm)].map(([, said]) => said),
    );
  }
});

test("each command in the manual succeeds", () => {
  const commands = examples("sh").flatMap((block) => block.match(/(?<=^npx allreduce ).*/gm) ?? []);
  assert.ok(commands.length > 0);
  for (const command of new Set(commands)) {
    const { status, stdout, stderr } = allreduce(
      command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', "")),
    );
    // Grading reports its progress there, and so does any command on a slow machine.
    assert.deepEqual(
      [status, stderr.replace(/^(\[\d+\/\d+\].*|[\w-]+: .* s so far)\n/gm, ""), stdout.length > 0],
      [0, "", true],
      command,
    );
  }
});

test("the manual's Python writes a schedule that is proved", { skip: !onPath(["python3"]) }, async () => {
  const code = examples("python").find((each) => each.includes("allreduce-schedule"));
  const { correct, messages } = await api.prove({
    schedule: execFileSync("python3", ["-c", code], { encoding: "utf8" }),
  });
  assert.deepEqual([correct, messages], [true, 40]);
});

test("the manual names every key and call, and the options of each algorithm in its table", async () => {
  const { keys, algorithms } = await api.catalogue();
  const table = /Start-ups.*?\n\n/s.exec(manual)[0];
  const options = [...table.matchAll(/^\| `([\w-]+)`/gm)].flatMap(([, listed]) => {
    const algorithm = algorithms.find(({ name }) => name === listed);
    assert.ok(algorithm, `There is no algorithm ${listed}.`);
    return algorithm.options;
  });
  assert.ok(options.length > 0);
  const names = [...[...keys, ...options].map(({ name }) => name), ...Object.keys(api)];
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\`${name}[\`:(]`).test(manual)),
    [],
  );
});
