import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { catalogue, exportAs, fit, read } from "../../dist/api.js";
import { ensureOpenMpi, ON_THIS_MACHINE } from "../../scripts/lib/openmpi.js";
import { program, RING, solution } from "../support/programs.js";
import { sample } from "../support/soak.js";

const mpi = ensureOpenMpi();
const execute = promisify(execFile);

describe("exported MPI programs", {
  skip: !mpi && "Open MPI is not installed, and could not be",
  concurrency: 2,
}, () => {
  const folder = mkdtempSync(join(tmpdir(), "mpi-"));
  after(() => rmSync(folder, { recursive: true }));

  async function launched(scenario, ranks = scenario.ranks) {
    const cwd = mkdtempSync(join(folder, "run-"));
    writeFileSync(join(cwd, "schedule.c"), await exportAs("mpi", { bytes: "4100B", ...scenario }));
    await execute(mpi.mpicc, ["-Wall", "-Wextra", "-Werror", "schedule.c", "-o", "schedule"], { cwd });
    const env = { ...process.env, TMPDIR: cwd };
    return execute(mpi.mpirun, [...ON_THIS_MACHINE, "-np", String(ranks), "./schedule"], {
      cwd,
      env,
      timeout: 60_000,
    });
  }

  async function assertMatches(scenario) {
    assert.match((await launched(scenario)).stdout, /Every size matches/, JSON.stringify(scenario));
  }

  test("algorithms among ranks match MPI", async () => {
    const { algorithms } = await catalogue();
    const [dtypes, ops] = [
      ["f32", "i64", "u8", "f64", "i32"],
      ["sum", "max", "prod", "sum", "min", "mean"],
    ];
    const amongRanks = algorithms.filter(({ name }) => !["in-network", "parameter-server"].includes(name));
    for (const [index, { name, forTheStage, collectives }] of sample(amongRanks, 4).entries()) {
      const algorithm = `${name}:${forTheStage}`;
      const scenario = {
        algorithm,
        collective: collectives[0],
        ranks: 3 + (index % 4),
        topology: "cluster:per-node=2,nics=2",
      };
      await assertMatches({ ...scenario, dtype: dtypes[index % 5], op: ops[index % 6] });
    }
  });

  test("so do the other collectives, libraries' splits and students' programs", async () => {
    for (const [collective] of sample((await catalogue()).collectives, 2))
      await assertMatches({ collective, ranks: 3, root: 2 });
    for (const library of sample(["openmpi", "mpich"], 1))
      await assertMatches({ library, algorithm: "halving-doubling", ranks: 5 });
    await assertMatches({ ranks: 1 });
    await assertMatches({ ranks: 4, program: solution("halving-doubling") });
    // Its messages have padding, and several vectors each.
    const python = `import numpy as np
def allreduce(comm, data):
    rows = np.pad(data, (0, 2))[None]
    for bit in (1, 2):
        rows = np.vstack([rows, comm.sendrecv(rows, comm.rank ^ bit, source=comm.rank ^ bit)])
    return np.concatenate([rows[:, :2].sum(0), rows[::-1, 2:-2].sum(0)])`;
    await assertMatches({ ranks: 4, count: 7, python });
    await assertMatches({ ranks: 3, program: RING.replace("allgather", "*/ #error ??/\\\\") });
  });

  test("so does a schedule that was synthesized for a broken mesh", async () => {
    await assertMatches({ algorithm: "synthesized:trees=3", topology: "mesh:3x2", ranks: 6, cut: "h1>h4" });
  });

  test("a wrong schedule or number of ranks ends with a status that is not 0", async () => {
    await assert.rejects(launched({ ranks: 3, flaw: "double" }), { code: 1, stderr: /mismatch on rank/ });
    await assert.rejects(launched({ ranks: 2, program: program("") }), { code: 1 });
    await assert.rejects(launched({ ranks: 3 }, 2), { stderr: /for 3 ranks, not 2/ });
  });

  test("its sweep can be read and fitted", async () => {
    const { series, warnings } = await read((await launched({ ranks: 2, bytes: "1MiB" })).stdout);
    assert.deepEqual(
      [series.length, series[0].ranks, series[0].points.at(-1)[0], warnings],
      [1, 2, 2 ** 20, []],
    );
    assert.equal((await fit(series[0])).residuals.length, 19);
  });
});
