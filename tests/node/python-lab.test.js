// The Python that the lab hands out: starters, examples and calling lines.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { challenges, grade, prove } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { STUDENTS, withOffer } from "../support/calling.js";
import { solution } from "../support/programs.js";
import { sample, sized } from "../support/soak.js";

test("every code challenge has a Python solution that meets par, and a starter that fails as JavaScript's does", async () => {
  const failure = ({ verdict, case: found, missed, standings }) => ({
    verdict,
    ranks: found?.ranks,
    kind: found?.findings[0]?.problem.kind,
    missed,
    pars: standings.map(({ isMet }) => isMet),
  });
  const coded = (await challenges()).filter(({ starter }) => starter.kind !== "schedule");
  assert.ok(coded.length >= 9);
  for (const { name, starters, hintsByKind } of sample(coded, 3)) {
    const solved = await grade(name, solution(name, "py"));
    assert.deepEqual([solved.verdict, solved.warnings], ["passed", []], `${name}: ${solved.summary}`);
    const [python, javascript] = [
      await grade(name, starters.python.text),
      await grade(name, starters.program.text),
    ];
    assert.deepEqual(failure(python), failure(javascript), name);
    assert.equal(hintsByKind.python.length, hintsByKind.program.length, name);
  }
});

test("the examples of free play are correct, without warnings", async () => {
  const folder = join(root, "course/examples");
  const any = `---\nversion: 1\ntitle: Anything correct\ncheck: 2-${sized(5, 17)}\n---\n`;
  for (const name of readdirSync(folder)) {
    const { verdict, warnings, summary } = await grade(any, readFileSync(join(folder, name), "utf8"));
    assert.deepEqual([verdict, warnings], ["passed", []], `${name}: ${summary}`);
  }
});

test("with the offered calling lines, each student's program gets the verdict that it got with its own", async () => {
  for (const { name, bare, expected } of STUDENTS) {
    const all = Object.keys(expected);
    // Wrong lines would not show where the program is wrong anyway.
    for (const ranks of sized([all.findLast((each) => expected[each].correct) ?? all[0]], all)) {
      const { correct } = await prove({ python: withOffer(bare), ranks, count: 13 });
      assert.equal(correct, expected[ranks].correct, `${name} on ${ranks} ranks`);
    }
  }
});

test("the lines offered for a function that averages are right under sum and mean, and not under max", async () => {
  const summing = solution("through-rank-0", "py");
  for (const [parameters, result] of [
    ["data, comm", "data / size"],
    ["data, comm, average=True", "data / size if average else data"],
  ]) {
    const own = summing.replace("(comm, data)", `(${parameters})`).replace("return data", `return ${result}`);
    const python = withOffer(own);
    for (const op of ["sum", "mean"]) assert.ok((await prove({ python, ranks: 3, op })).correct, op);
    await assert.rejects(prove({ python, ranks: 3, op: "max" }), /op is max/);
  }
});
