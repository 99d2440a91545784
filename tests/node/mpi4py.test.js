// The tracer against the real thing: the same programs run on mpi4py under Open MPI, and through the API.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { prove, run } from "../../dist/api.js";
import { ensureMpi4py, ON_THIS_MACHINE } from "../../scripts/lib/openmpi.js";
import { CALL_RANKS, callChecks } from "../support/python-calls.js";
import { generated } from "../support/python-programs.js";
import { SEED, sized } from "../support/soak.js";

const mpi = ensureMpi4py();
const MOST_RANKS = sized(6, 9);
const CASES_PER_LAUNCH = 200;
const HARNESS = fileURLToPath(new URL("../support/real_mpi.py", import.meta.url));
const FOLDS = { sum: (a, b) => a + b, min: Math.min, max: Math.max };

function verdictOf(outcomes, { inputs, op }) {
  if (outcomes.some(({ raised }) => raised)) return "exception";
  if (outcomes.some(({ isStuck }) => isStuck)) return "deadlock";
  const wanted = inputs.reduce((total, row) => total.map((value, at) => FOLDS[op](value, row[at])));
  const isRight = outcomes.every(({ output }) => output.every((value, at) => value === wanted[at]));
  return isRight && outcomes.reduce((sum, { unreceived }) => sum + unreceived, 0) === 0 ? "right" : "wrong";
}

describe("real mpi4py", { skip: !mpi && "Open MPI and mpi4py are not installed, and could not be" }, () => {
  const cwd = mkdtempSync(join(tmpdir(), "mpi4py-"));
  after(() => rmSync(cwd, { recursive: true }));

  const launch = (ranks, ...args) =>
    promisify(execFile)(mpi.mpirun, [...ON_THIS_MACHINE, "-np", String(ranks), mpi.python, "-B", ...args], {
      cwd,
      env: { ...process.env, TMPDIR: cwd },
      timeout: 300_000,
    });

  test("passes the checks of each call that the tracer is held to", async () => {
    const { text, names } = callChecks("mpi");
    const calls = names.map((name) => `${name}(MPI.COMM_WORLD.Dup())\n`).join("");
    writeFileSync(join(cwd, "checks.py"), `${text}\n${calls}print("passed")\n`);
    const { stdout } = await launch(CALL_RANKS, "-m", "mpi4py", "checks.py");
    assert.equal(stdout.match(/passed/g).length, CALL_RANKS);
  });

  async function assertAgrees({ isOwn, scenario }, outcomes) {
    const verdict = verdictOf(outcomes, scenario);
    const about = `${JSON.stringify({ ...scenario, python: undefined, outcomes })}\n${scenario.python}`;
    const proof = await prove(scenario).catch((error) => error);
    if (proof instanceof Error) {
      assert.equal(proof.key, "python", `${proof.stack}\n${about}`);
      assert.doesNotMatch(proof.message, /cannot trace|tracer failed/, about);
      // The tracer buffers every send, so it can reach an exception that a real rank is stuck before.
      const mayBeHidden = outcomes.some(({ isStuck }) => isStuck) && "buffered" in scenario;
      const isRaised = outcomes.some(({ raised }) => raised && proof.message.includes(raised));
      // It also stops at faults that MPI does not notice, such as sending a buffer that is being filled.
      const isSilent = verdict !== "right" && !proof.message.includes("raises");
      assert.ok(isRaised || mayBeHidden || isSilent, `${proof.message}\n${about}`);
      return verdict;
    }
    const has = (wanted) => proof.problems.some(({ kind }) => kind === wanted);
    // An operation without a partner is a deadlock if someone waits for it, and else only a stray message.
    const isDeadlock = has("deadlock") || (has("unmatched") && verdict === "deadlock");
    assert.equal(proof.correct ? "right" : isDeadlock ? "deadlock" : "wrong", verdict, about);
    if (isDeadlock || has("unmatched")) return verdict;
    const { outputs, traffic } = await run({ ...scenario, engine: "single-thread" });
    assert.deepEqual(
      outputs,
      outcomes.map(({ output }) => output),
      about,
    );
    if (isOwn)
      assert.deepEqual(
        traffic,
        outcomes.flatMap((outcome) => outcome.traffic),
        about,
      );
    return verdict;
  }

  test("gives generated programs the same verdicts, outputs and traffic", async (t) => {
    const waiting = generated(SEED, sized(24, 1000), MOST_RANKS);
    const verdicts = { right: 0, wrong: 0, deadlock: 0, exception: 0 };
    while (waiting.length > 0) {
      const cases = waiting.splice(0, CASES_PER_LAUNCH);
      writeFileSync(join(cwd, "cases.json"), JSON.stringify(cases.map(({ scenario }) => scenario)));
      await launch(MOST_RANKS, "-m", "mpi4py", HARNESS, "cases.json", "results.json");
      const results = JSON.parse(readFileSync(join(cwd, "results.json"), "utf8"));
      for (const [index, each] of cases.entries()) verdicts[await assertAgrees(each, results[index])]++;
    }
    t.diagnostic(JSON.stringify(verdicts));
    assert.ok(verdicts.right > 0 && verdicts.wrong > 0, "there are right programs and wrong ones");
  });
});
