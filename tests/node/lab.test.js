import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { challenges, cost, curves, exportAs, grade, prove, run, simulate } from "../../dist/api.js";
import { allreduce } from "../support/command.js";
import { examples } from "../support/manual.js";
import { program, RING, solution, solutionPath } from "../support/programs.js";

const ANY = "---\nversion: 1\ntitle: Anything correct\n---\n";

test("a ring program runs, proves, costs and simulates as the built-in ring does", async () => {
  for (const scenario of [
    { ranks: 1 },
    { ranks: 4, count: 5 },
    { ranks: 7, count: 3, inputs: "random" },
    { ranks: 6, topology: "line" },
  ]) {
    const both = (call) => Promise.all([call({ ...scenario, program: RING }), call(scenario)]);
    const [own, builtIn] = await both(run);
    assert.deepEqual([own.outputs, own.traffic, own.engine], [builtIn.outputs, builtIn.traffic, "workers"]);
    assert.equal(own.algorithm, "program");
    assert.equal((await prove({ ...scenario, program: RING })).correct, true);
    assert.equal(...(await both(cost)).map(({ exact }) => exact));
    assert.equal(...(await both(simulate)).map(({ seconds }) => seconds));
  }
  assert.deepEqual(
    (await cost({ program: RING })).phases.map(({ name }) => name),
    ["reduce-scatter", "allgather"],
  );
  assert.equal((await curves({ program: RING })).byRanks.series[0].points.length, 15);
});

test("every challenge has a solution that meets par, and a starter that does not", async () => {
  const all = await challenges();
  assert.ok(all.length >= 8);
  for (const { name, starter, hints, rules } of all) {
    assert.ok(hints.length > 0 && Object.keys(rules.par).length > 0, name);
    assert.equal((await grade(name, solution(name))).verdict, "passed", name);
    assert.notEqual((await grade(name, starter.text)).verdict, "passed", name);
  }
});

test("a problem names the smallest failing case, its line and its step", async () => {
  const found = async (text) => {
    const { case: wrong } = await grade(ANY, text);
    const [{ problem, line }] = wrong.findings;
    return [wrong.ranks, wrong.count, problem.kind, line, problem.step];
  };
  assert.deepEqual(await found(RING.replace("comm.add", "comm.recv")), [2, null, "missing", 10, 1]);
  assert.deepEqual(await found(RING.replace("comm.recv", "comm.add")), [2, null, "duplicate", 15, 2]);
  assert.deepEqual(await found(RING.replace("s < size - 1", "s < Math.min(size - 1, 9)")), [
    11,
    null,
    "missing",
    15,
    10,
  ]);
  const circle =
    "const { rank, size, data } = comm;\nif (size > 2) {\ncomm.add((rank + 1) % size, data);\ncomm.send((rank + size - 1) % size, data);\n}";
  assert.deepEqual(
    await found(
      program(`${circle} else if (size > 1) comm.step(comm.send(1 - rank, data), comm.add(1 - rank, data));`),
    ),
    [3, null, "deadlock", 4, 1],
  );
  // Right while both halves are as long, and wrong for a single element.
  const viaOtherHalf = `if (comm.size < 2) return;
    const [data, spare, peer] = [comm.split(2), comm.scratch().split(2).reverse(), 1 - comm.rank];
    for (const at of [0, 1]) { comm.step(comm.send(peer, data[at]), comm.recv(peer, spare[at])); comm.combine(spare[at], data[at]); }`;
  assert.deepEqual((await found(program(viaOtherHalf))).slice(0, 3), [2, 1, "unmatched"]);
});

test("a program's own errors give their line", async () => {
  for (const [body, line, said] of [
    ["let x = ;", 2, /unexpected token/],
    ["\nif (true) {", 5, /missing bracket/],
    ["comm.send(-1, comm.data);", 2, /peer of send is -1/],
    ["\ncomm.add((comm.rank + 1) % comm.size, comm.split(2)[2]);", 3, /undefined is not a chunk/],
    ["}\n\n", 5, /unexpected token.*}/],
    ["comm.receive(0);", 2, /comm has no receive/],
    ["comm.send(1, ...comm.split(2));", 2, /in an array/],
    ["comm.step(1);", 2, /step takes/],
    ["return Promise.resolve();", null, /nothing is awaited/],
  ])
    await assert.rejects(prove({ program: program(body) }), {
      code: "invalid-value",
      key: "program",
      line,
      message: said,
    });
  for (const text of ["let x;", " "]) await assert.rejects(prove({ program: text }), /no function allreduce/);
});

test("a program is accepted as people paste it, and keeps its line numbers", async () => {
  const arrow = RING.replace("function allreduce(comm)", "(comm) =>");
  const forms = (named, bare) => [
    `export default ${named}`,
    `export default ${named.replace("allreduce", "ring")}`,
    `export default ${bare}`,
    `${named}\nexport default allreduce;`,
    `${named}\nexport { allreduce };`,
    `${named}\nmodule.exports = { allreduce };`,
    `module.exports = ${bare}`,
    `exports.allreduce = ${bare}`,
  ];
  const fenced = (text) => `Here is mine:\n\`\`\`js\n${text}\`\`\`\nIt's a ring.`;
  for (const text of [...forms(RING, arrow), fenced(RING), `${RING}\`\`\``, `const module = 1;\n${RING}`])
    assert.equal((await prove({ program: text })).correct, true, text);
  await assert.rejects(prove({ program: fenced(program("comm.step(1);")) }), { line: 4 });
});

test("a mistake says whether it is one of the text or of a number of ranks", async () => {
  for (const [text, said] of [
    [RING.replace("s < size - 1", "s < size"), /^With 1 rank, line \d+: .*is the rank itself/],
    [program("await comm.recv(0, comm.data);"), /^Line 2: .*nothing is awaited/],
    [`async ${program("await comm.recv(1, comm.data);")}`, /^Line 1: .*nothing is awaited/],
    ["def allreduce(comm):\n    comm.send(1, comm.data)\n", /^Line 1: this looks like Python/],
    ["```python\n# A ring\ndef allreduce(comm):\n    pass\n```", /looks like Python/],
    ["for step in range(comm.size - 1):\n    comm.send(1, comm.data)\n", /looks like Python/],
    [program("comm.phase(“ring”);"), /^Line 2: .*curly quotes/],
    [`import { comm } from "lab";\n${RING}`, /^Line 1: .*import nothing/],
  ])
    assert.match((await grade(ANY, text, { language: "javascript" })).summary, said);
});

test("the check finds the one remainder at which two chunks differ in length", async () => {
  const detour = "const [own, spare] = [comm.split(64), comm.scratch().split(64)];";
  const text = program(`${detour}\ncomm.copy(own[30], spare[31]);\ncomm.copy(spare[31], own[30]);`);
  const { verdict, case: wrong } = await grade(ANY, text);
  assert.deepEqual([verdict, wrong.ranks, wrong.count], ["wrong", 1, 31]);
});

test("under concat, the check and a run agree on whether the bits are the same", async () => {
  const { starter } = (await challenges()).find(({ name }) => name === "rank-order");
  for (const [text, same] of [
    [starter.text, false],
    [solution("rank-order"), true],
  ]) {
    const { agree } = await run({ program: text, op: "concat" });
    assert.deepEqual([(await grade("rank-order", text)).case.sameBits, agree], [same, same]);
  }
});

test("a program sees no host, no clock and no other rank, and the same random numbers each time", async () => {
  const names = [
    "fetch",
    "process",
    "require",
    "Date",
    "performance",
    "setTimeout",
    "localStorage",
    "WebAssembly",
    "std",
    "os",
  ];
  const text = `let calls = 0;\n${program(`console.log(++calls, ${JSON.stringify(names)}.filter((name) => name in globalThis), Math.random());`)}`;
  const [first, second] = [await grade(ANY, text), await grade(ANY, text)].map(
    ({ printed }) => printed.lines,
  );
  assert.deepEqual(first, second);
  assert.match(first[0], /^rank 0: 1 \[\] 0\.\d+$/);
  assert.equal(first[1], first[0].replace("rank 0", "rank 1"));
});

test("runaway programs end at their limits, and the next one runs", async () => {
  for (const [body, said] of [
    ["for (;;) try { for (;;); } catch {}", /30 million calls/],
    ["const deeper = () => 1 + deeper(); deeper();", /nest too deeply/],
    ["const all = []; for (;;) all.push(new Uint8Array(2 ** 20));", /64 MiB/],
    ["const all = []; for (;;) all.push({});", /64 MiB/],
    ["for (;;) comm.send(1, comm.data);", /operations/],
  ])
    await assert.rejects(prove({ program: program(body) }), { code: "limit", message: said });
  assert.equal((await prove({ program: RING })).correct, true);
});

test("a program that doubles its sum again and again can still be drawn", async () => {
  const doubling = program(
    "for (let s = 0; s < 60; s++) comm.step(comm.send(comm.rank ^ 1, comm.data), comm.add(comm.rank ^ 1, comm.data));",
  );
  assert.match(await exportAs("svg", { program: doubling, step: 60 }), /slot doubled/);
});

test("a challenge file is read, or refused with the cause", async () => {
  const [own] = examples("md").filter((text) => text.includes("par:"));
  assert.equal((await grade(own.replaceAll("\n", "\r\n"), solution("any-p-tree"))).verdict, "passed");
  for (const [text, said] of [
    ["fix-ring", /not known/],
    [ANY.replace("1", "2"), /version 2/],
    [ANY.replace("title", "titel"), /"titel" is not known/],
    [ANY.replace("---\n", "---\npar:\n  steps: Q\n"), /gives no number/],
    [ANY.replace("---\n", "---\ncheck: 0-900\n"), /from 1 to 64/],
    [ANY.replace("---\n", "---\nscenario:\n  topology: torus:2x2\n"), /checks P = 5/],
    [ANY.replace("---\n", "---\npar: [\n"), /line \d/],
  ])
    await assert.rejects(grade(text, RING), { key: "challenge", message: said });
});

test("grade goes on after a bad submission, and gives a table, CSV or JSON", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "class-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const files = {
    "=a.js": program('throw new Error("=1+1, \\"b\\"");'),
    "b.js": Buffer.from(`\ufeff${RING.replaceAll("\n", "\r\n")}`, "utf16le"),
    "c.js": solution("through-rank-0"),
    "d.js": "",
    "e.js": program(""),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const graded = (...flags) =>
    allreduce(["grade", "fix-this-ring", ".", "gone.js", ...flags], { cwd: folder });
  const { stdout, stderr, status } = graded("--json");
  assert.deepEqual(
    JSON.parse(stdout).map(({ verdict }) => verdict),
    ["error", "passed", "correct", "error", "wrong", "error"],
  );
  assert.deepEqual([status, stderr.split("\n")[1]], [1, "[2/6] b.js: passed"]);
  assert.equal(graded("--csv").stdout.split("\n")[1], `'=a.js,error,,,,"With 1 rank, line 2: =1+1, ""b""."`);
  assert.match(graded().stdout, /^Fix this ring: 1 of 6 passed/);
  assert.equal(allreduce(["grade", "fold", solutionPath("fold")]).status, 0);
  assert.equal(allreduce(["grade", "unfold", solutionPath("fold")]).status, 2);
});
