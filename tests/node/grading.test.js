// The command on Python, with the manual's own challenge and recipes. Each run of it starts Python.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { grade } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";
import { folderOf } from "../support/folders.js";
import { examples } from "../support/manual.js";
import { RING, solution } from "../support/programs.js";
import { isSoak } from "../support/soak.js";
import { source } from "../support/source.js";

const HOMEWORK = examples("md").find((each) => each.includes("title: Homework 3"));
const [, CALLING] = /```python calling\n(.*?)```/s.exec(HOMEWORK);
const POINTS =
  "---\nversion: 1\ntitle: T\npar:\n  bytes: 2 * S\npoints:\n  correct: 0.1\n  bytes: 0.2\n---\n";

const SHIFT = `import numpy as np

def shift(comm, block):
    got = np.empty_like(block)
    comm.Sendrecv(block, (comm.rank + 1) % comm.size, recvbuf=got, source=(comm.rank - 1) % comm.size)
    return got
`;
const RING_BODY = `def allreduce(send, recv, comm):
    recv[:] = send
    blocks = recv.reshape(comm.size, -1)
    for step in range(2 * comm.size - 2):
        got = shift(comm, blocks[(comm.rank - step) % comm.size])
        into = blocks[(comm.rank - step - 1) % comm.size]
        into[:] = into + got if step < comm.size - 1 else got
`;
const RECURSIVE = `${SHIFT}
def allreduce(send, recv, comm, turn=0):
    recv[:] = recv + send if turn else send
    if turn + 1 < comm.size:
        allreduce(shift(comm, send), recv, comm, turn + 1)
`;
const body = (line) => `def allreduce(send, recv, comm):\n    ${line}\n`;
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

test("a class of Python gets a row and points for each student, whatever the others hand in", (t) => {
  const students = {
    "ada/ring.py": [`from comm.shift import shift\n${RING_BODY}`, "passed", 10, /meets par/],
    "ben.py": [`${SHIFT}${RING_BODY}\n${CALLING}`, "passed", 10, /meets par/],
    "cy/ring.py": [RECURSIVE, "correct", 7, /through the busiest port, and par is/],
    "dee/ring.py": [body("comm.Allreduce(send, recv)"), "correct", 0, /library/],
    "eve/ring.py": [body("recv[:] = send"), "wrong", 0, /^Wrong with 2 ranks/],
    "fay/ring.py": [`from comm.shift import shift\n${RING_BODY}`, "error", 0, /line 6: .*comm\.shift/],
    "gus/ring.py": ["def allreduce(send, recv): pass\n", "error", 0, /^(?!.*line \d).*calling lines/i],
    "hal/ring.py": ["def allreduce(send, recv, comm):\n", "error", 0, /^Line 1: (?!.*calling lines)/],
    "ida/ring.py": ["", "error", 0, /is empty/],
    "ivy/ring.py": [
      "def ring(a, b, c): pass\n",
      "error",
      0,
      /^Define allreduce, .* allreduce\(data, result, comm\)\.$/,
    ],
    "jay/ring.py": [body("recv[:] = sent"), "error", 0, /line 2: .*NameError/],
    "jo.js": [RING, "error", 0, /only programs in Python/],
  };
  const files = Object.entries(students).map(([name, [text]]) => [name, text]);
  const folder = folderOf(t, { ...Object.fromEntries(files), "ada/comm/shift.py": SHIFT, "hw.md": HOMEWORK });
  const { stdout, status } = allreduce(["grade", "hw.md", ".", "--json"], { cwd: folder, timeout: 300_000 });
  const rows = JSON.parse(stdout);
  assert.deepEqual(
    [status, rows.length, rows[0].main, rows[0].warnings],
    [1, files.length, "ada/ring.py", []],
  );
  for (const [index, [name, [, verdict, points, said]]] of Object.entries(students).entries()) {
    const row = rows[index];
    assert.deepEqual(
      [row.file, row.verdict, row.points, row.maxPoints],
      [name.split("/")[0], verdict, points, 10],
      row.summary,
    );
    assert.match(row.summary, said);
  }
});

test("points are in the API's report, the table and the CSV", async (t) => {
  const earned = async (challenge, text) => {
    const { points, maxPoints } = await grade(challenge, text);
    return [points, maxPoints];
  };
  const [slow, whole] = [solution("through-rank-0"), POINTS.replace(/points:.*---/s, "points: 5\n---")];
  assert.deepEqual(await earned(POINTS, RING), [0.3, 0.3]);
  assert.deepEqual(await earned(POINTS, slow), [0.1, 0.3]);
  assert.deepEqual(await earned(whole, slow), [0, 5]);
  assert.deepEqual(await earned("fix-this-ring", RING), [undefined, undefined]);
  for (const [key, value] of [
    ["language", "c"],
    ["modules", ["a.py"]],
    ["modules", { "a.py": 1 }],
  ])
    await assert.rejects(grade(POINTS, RING, { [key]: value }), { key });
  const cwd = folderOf(t, { "hw.md": POINTS, "a.js": slow });
  const graded = (...more) => allreduce(["grade", "hw.md", "a.js", ...more], { cwd });
  assert.match(graded("--csv").stdout, /^file,verdict,points,maxPoints,steps,.*\na\.js,correct,0\.1,0\.3,/);
  assert.match(graded().stdout, /a\.js +correct +0\.1 +0\.3 /);
  assert.equal(graded("a.js", "--gradescope", "out.json").status, 2);
});

test("Gradescope's test of the result leaves a missed par to its own test", async (t) => {
  const cwd = folderOf(t, { "hw.md": POINTS, "a.js": solution("through-rank-0") });
  allreduce(["grade", "hw.md", "a.js", "--gradescope", "out.json"], { cwd });
  const [correct, bytes] = readJson(cwd, "out.json").tests;
  assert.equal(correct.output, "Correct for P = 1 to 17.");
  assert.match(bytes.output, /192 MiB through the busiest port, and par is 128 MiB/);
});

test("Gradescope is told when a submission was not graded", async (t) => {
  const { writeGradescope } = await source("www/cli/grade-gradescope.ts");
  const path = join(folderOf(t, {}), "results.json");
  writeGradescope(path, { verdict: "ungraded", summary: "Too slow." }, { rules: { requires: [], par: {} } });
  const { output, tests } = readJson(path);
  assert.match(output, /^NOT GRADED.*\nToo slow\.$/);
  assert.deepEqual(tests, [{ name: "Not graded", status: "failed", output: "Too slow." }]);
});

test("the manual's recipes grade a student", async (t) => {
  const { version } = readJson(root, "package.json");
  const name = `allreduce-playground-${version}.tgz`;
  const tarball = join(folderOf(t, {}), name);
  const packed = ["--transform", "s,^,package/,", "package.json", "dist"];
  execFileSync("tar", ["-I", "gzip -1", "-cf", tarball, "-C", root, ...packed]);
  const bash = (script, cwd, variables = {}) => {
    const npm = { npm_config_offline: "true", npm_config_cache: join(tarball, "../cache") };
    execFileSync("bash", ["-e", "-c", script], {
      cwd,
      env: { ...process.env, ...npm, ...variables },
      stdio: "pipe",
    });
  };

  await t.test("on Gradescope", (t) => {
    const folder = folderOf(t, {
      "source/challenge.md": HOMEWORK,
      "submission/hw3/ring.py": `print("<b>mine</b>")\n${RECURSIVE}`,
      results: null,
    });
    copyFileSync(tarball, join(folder, "source", name));
    const scripts = examples("bash").filter((each) => each.includes("/autograder"));
    for (const script of scripts) bash(script.replaceAll("/autograder", folder), folder);
    const { score, output, output_format, tests } = readJson(folder, "results/results.json");
    assert.deepEqual([score, output_format], [7, "text"]);
    assert.match(output, /^Correct for P = 1 to 8, but .*<b>mine<\/b>/s);
    assert.deepEqual(
      tests.map((each) => [each.name, each.status, each.score, each.max_score]),
      [
        ["Correct result", "passed", 6, 6],
        ["Only sends and receives", "passed", 1, 1],
        ["Par in bytes", "failed", 0, 3],
      ],
    );
  });

  await t.test("on GitHub Classroom", (t) => {
    const workflow = parse(examples("yaml").find((each) => each.includes("github-classroom")));
    const { steps, env } = workflow.jobs["run-autograding-tests"];
    assert.ok(env.PLAYGROUND.endsWith(name));
    // The steps are the same for both languages, and JavaScript starts sooner.
    const [challenge, files, scores] = isSoak
      ? [HOMEWORK, { "ring.py": RECURSIVE }, [10, 6, 1, 0]]
      : [POINTS, { "ring.js": solution("through-rank-0") }, [0.3, 0.1, 0]];
    const repository = folderOf(t, { ".github/challenge.md": challenge, "README.md": "", ...files });
    const RUNNER_TEMP = folderOf(t, {});
    const GITHUB_OUTPUT = join(RUNNER_TEMP, "output");
    writeFileSync(GITHUB_OUTPUT, "");
    for (const { run } of steps)
      if (run) bash(run, repository, { PLAYGROUND: tarball, RUNNER_TEMP, GITHUB_OUTPUT });
    const [, encoded] = /^result=(\S+)\n$/.exec(readFileSync(GITHUB_OUTPUT, "utf8"));
    const { status, max_score, tests } = JSON.parse(Buffer.from(encoded, "base64"));
    assert.deepEqual([status, max_score, ...tests.map(({ score }) => score)], ["fail", ...scores]);
  });
});
