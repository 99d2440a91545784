import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as api from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";
import { sample } from "../support/soak.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const student = (name) => read(`tests/data/python/${name}`);
const challenge = (header) => `---\nversion: 1\ntitle: Any\n${header}\n---\nWrite one.`;
const program = (body) =>
  `import numpy as np\nfrom mpi4py import MPI\ndef allreduce(comm, data):\n    r, P = comm.rank, comm.size\n${body.replace(/^/gm, "    ")}\n`;
const kinds = async (scenario) => (await api.prove(scenario)).problems.map(({ kind }) => kind);
const RING = read("course/examples/ring.py");

for (const [name, { ranks }] of Object.entries(JSON.parse(student("expected.json"))))
  test(`${name} does what it did on Open MPI or Gloo`, async () => {
    for (const [size, { correct, traffic, deadlock, unbufferedDeadlock }] of sample(
      Object.entries(ranks),
      2,
    )) {
      const scenario = { python: student(name), ranks: size, count: 13 };
      const found = await kinds(scenario);
      assert.deepEqual([found.length === 0, found.includes("deadlock")], [correct, Boolean(deadlock)], size);
      if (!correct) continue;
      const run = await api.run({ ...scenario, engine: "single-thread" });
      assert.deepEqual(new Set(run.checks), new Set(["equal"]), size);
      if (traffic) assert.deepEqual(run.traffic, traffic, size);
      assert.deepEqual(
        await kinds({ ...scenario, buffered: 0 }),
        unbufferedDeadlock ? ["deadlock"] : [],
        size,
      );
    }
  });

test("without a count, a program costs what its algorithm does", async () => {
  for (const [python, algorithm, ranks] of [
    [RING, "ring", 6],
    [student("gradient_ring.py"), "ring", 7],
    [read("tests/data/solutions/halving-doubling.py"), "halving-doubling", 8],
  ])
    for (const call of [api.cost, api.simulate]) {
      const [own, known] = [await call({ python, ranks }), await call({ algorithm, ranks })];
      assert.ok(Math.abs(own.seconds / known.seconds - 1) < 1e-6, `${algorithm}: ${own.seconds}`);
    }
  // Six ranks fold into four, which halve the vector twice.
  const { volume } = await api.cost({ python: student("bisect_ranks.py"), ranks: 6, bytes: 1200 });
  assert.equal(volume.bytes, 4 * 1800 + 4 * 1200);
});

test("Workers, the exports and the curves take a program with padding", async () => {
  const scenario = { python: student("gradient_ring.py"), ranks: 3, count: 13 };
  const own = await api.run({ ...scenario, engine: "workers" });
  const schedule = await api.exportAs("json", scenario);
  const again = await api.run({ schedule });
  assert.deepEqual(
    [JSON.parse(schedule).version, again.outputs, again.traffic],
    [2, own.outputs, own.traffic],
  );
  for (const [format, start] of Object.entries({
    mpi: /MPI_Isend/,
    msccl: /<algo /,
    goal: /send 20b/,
    svg: /<svg/,
  }))
    assert.match(await api.exportAs(format, scenario), start);
  assert.match(JSON.stringify(await api.curves(scenario)), /"program"/);
});

test("a message that carries several vectors stays one message", async () => {
  const python = program(`have = {r: data}
bit = 1
while bit < P:
    have.update(comm.sendrecv(have, r ^ bit, source=r ^ bit))
    bit *= 2
return sum(have[k] for k in sorted(have))`);
  const scenario = { python, ranks: 4, count: 5 };
  const [{ traffic, checks }, proof] = [await api.run(scenario), await api.prove(scenario)];
  assert.deepEqual(traffic.slice(0, 2), [
    [0, 1, 1, 20],
    [0, 2, 1, 40],
  ]);
  assert.deepEqual([checks[0], proof.correct, proof.ordered], ["equal", true, true]);
});

test("a program deadlocks exactly if MPI would, however it waits", async () => {
  const swap = (lines) => program(`other, peer = np.empty_like(data), 1 - r\n${lines}\nreturn data + other`);
  const [send, receive] = ["comm.Send(data, peer)", "comm.Recv(other, peer)"];
  for (const [lines, buffered, unbuffered] of [
    [`${receive}\n${send}`, false, false],
    [`comm.Ssend(data, peer)\n${receive}`, false, false],
    [`pending = comm.Irecv(other, peer)\n${send}\npending.Wait()`, true, true],
    [
      `pending = comm.Irecv(other, peer)\ncomm.Barrier()\n${send}\ncomm.Barrier()\npending.Wait()`,
      true,
      true,
    ],
    [`pending = comm.Isend(data, peer)\ncomm.Barrier()\n${receive}\npending.Wait()`, true, true],
    [`comm.Isend(data, peer).Wait()\n${receive}`, true, false],
    [`if r: ${send}\ncomm.Barrier()\n${receive}\nif not r: ${send}`, true, false],
    [`if r: ${receive}\ncomm.Barrier()\n${send}\nif not r: ${receive}`, false, false],
  ])
    for (const [limit, ends] of [
      ["inf", buffered],
      [0, unbuffered],
    ])
      assert.deepEqual(
        await kinds({ python: swap(lines), ranks: 2, buffered: limit }),
        ends ? [] : ["deadlock"],
        `${lines} at ${limit}`,
      );
});

test("a race between receives from any source is found, and arrival order is no rank order", async () => {
  const python = program(`other, bit = np.empty_like(data), 1
while bit < P:
    comm.Sendrecv(data, r ^ bit, recvbuf=other)
    data += other
    bit *= 2`);
  assert.equal((await api.prove({ python, ranks: 2 })).correct, true);
  assert.equal((await api.prove({ python, ranks: 4 })).correct, false);
  const funnel = program(
    `if r: comm.send(data, 0)\nelse:\n    for _ in range(P - 1): data = data + comm.recv()\nreturn comm.bcast(data)`,
  );
  const { correct, ordered } = await api.prove({ python: funnel, ranks: 4 });
  assert.deepEqual([correct, ordered], [true, false]);
});

test("a check tries uneven counts, and points at the line and the step", async () => {
  const { verdict, case: found } = await api.grade(challenge(""), student("ring_blocks.py"));
  assert.deepEqual([verdict, found.ranks, found.count], ["wrong", 2, 5]);
  assert.equal(
    (await api.grade(challenge("check: 1-5\ncounts: 2P"), student("ring_blocks.py"))).verdict,
    "passed",
  );
  const [{ line, problem }] = (await api.grade(challenge(""), student("ping_pong_ring.py"))).case.findings;
  assert.deepEqual([line, problem.step, problem.kind], [15, 2, "duplicate"]);
});

test("a check says what a program relies on", async () => {
  for (const [name, verdict, line, why] of [
    ["pass_along.py", "passed", 15, /only if the library buffers it/],
    ["ring_blocks.py", "wrong", null, /right with 2 elements.*remainder/],
    ["cube.py", "wrong", null, /right for P = 1, 2, 4, so it seems to assume a power of two/],
  ]) {
    const report = await api.grade(challenge("check: 1-5"), student(name));
    assert.deepEqual([report.verdict, ...report.warnings.map((each) => each.line)], [verdict, line]);
    assert.match(report.warnings[0].why, why);
  }
  assert.deepEqual((await api.grade(challenge("check: 1-5"), RING)).warnings, []);
  assert.equal((await api.prove({ python: student("ring_blocks.py") })).count, 9);
});

test("the library's allreduce, or one between groups, is no answer to a challenge", async () => {
  const cheat = await api.grade(challenge("check: 2-3"), program("return comm.allreduce(data)"));
  assert.deepEqual([cheat.verdict, cheat.missed], ["correct", [{ requirement: "ownAllreduce", ranks: 2 }]]);
  const checksum = program("print(comm.allreduce(data.sum()))\nreturn comm.bcast(comm.reduce(data))");
  assert.equal((await api.grade(challenge("check: 2-3"), checksum)).verdict, "passed");
  const between = await api.grade(challenge("check: 1-5"), student("two_teams.py"));
  assert.deepEqual([between.verdict, between.ranks], ["passed", [2, 3, 4, 5]]);
  assert.match(
    (await api.grade("any-p-tree", student("two_teams.py"))).summary,
    /asks for allreduce\(comm, data\)/,
  );
});

test("errors name their key, line and rank", async () => {
  await assert.rejects(api.prove({ python: program("if r == 2:\n    data[99] = 0") }), {
    key: "python",
    line: 6,
    rank: 2,
  });
  await assert.rejects(api.run({ python: "" }), { key: "python" });
  await assert.rejects(api.run({ python: RING, program: "function allreduce() {}" }), { code: "conflict" });
  await assert.rejects(api.run({ python: RING, collective: "broadcast" }), { key: "collective" });
  for (const large of [{ ranks: 257 }, { count: 1e6 }])
    await assert.rejects(api.run({ python: RING, ...large }), { code: "limit" });
});

test("the command takes a file", () => {
  const { status, stdout } = allreduce([
    "prove",
    "--python",
    "tests/data/python/cube.py",
    "--ranks",
    "3",
    "--json",
  ]);
  assert.deepEqual([status, JSON.parse(stdout).problems[0].kind], [1, "missing"]);
});
