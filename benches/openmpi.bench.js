// Our ring on Workers in two browsers, beside native Open MPI on the same cores and the time to copy and add
// those bytes; and what a slow combine shows.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { CHROMIUM_FLAGS, ensureBrowsers } from "../scripts/lib/browsers.js";
import { ensureOpenMpi, ON_THIS_MACHINE } from "../scripts/lib/openmpi.js";
import { root } from "../scripts/lib/shell.js";
import { startSite } from "../tests/support/site.js";
import { heading, median, row, target } from "./report.js";

const SIZES = { "1 KiB": 2 ** 10, "64 KiB": 2 ** 16, "1 MiB": 2 ** 20, "16 MiB": 2 ** 24, "64 MiB": 2 ** 26 };
const mpi = ensureOpenMpi();
const folder = join(root, ".cache", "openmpi");

function prepare() {
  if (!mpi) return false;
  mkdirSync(folder, { recursive: true });
  execFileSync(mpi.mpicc, ["-O2", join(root, "benches/openmpi.c"), "-o", "allreduce"], { cwd: folder });
  const flags = ["-O3", "-march=native", "-pthread"];
  execFileSync(mpi.mpicc, [...flags, join(root, "benches/floor.c"), "-o", "floor"], { cwd: folder });
  return true;
}

/** The ring's additions and copies alone, in native threads that share their memory and never wait. */
function floor(ranks, bytes) {
  const args = [ranks, bytes, availableParallelism()].map(String);
  return Number(execFileSync(join(folder, "floor"), args, { encoding: "utf8" }));
}

/** Open MPI's own choice of algorithm, over shared memory. */
function native(ranks, bytes) {
  const printed = execFileSync(
    mpi.mpirun,
    [...ON_THIS_MACHINE, "-np", String(ranks), "./allreduce", String(bytes)],
    { cwd: folder, encoding: "utf8", stdio: "pipe" },
  );
  return Number(printed);
}

async function ours(scenario) {
  const { seconds, agree, checks, engine, rankSeconds } = await (await import("/api.js")).run({
    inputs: "random",
    ...scenario,
  });
  if (!agree || checks.includes("differs") || engine !== "workers") throw new Error("The run went wrong.");
  return { seconds, rankSeconds };
}

const hasMpi = prepare();
const site = await startSite();
const [chromium, firefox] = await ensureBrowsers(["chromium", "firefox"]);
const launchers = {
  Chromium: {
    executablePath: chromium,
    args: [...CHROMIUM_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  },
  Firefox: { executablePath: firefox, browser: "firefox" },
};
// Firefox's clock has steps of 1 ms.
const shown = (seconds) => (seconds === 0 ? "under 1 ms" : `${(seconds * 1000).toPrecision(3)} ms`);

for (const [name, options] of Object.entries(launchers)) {
  const browser = await puppeteer.launch(options);
  const page = await browser.newPage();
  await page.goto(site.page("<!doctype html><title>Benchmark</title>"));
  // A browser that has just started is busy for a while.
  await new Promise((resolve) => setTimeout(resolve, 5000));
  heading(`f32 sums on ${availableParallelism()} cores: our ring in ${name}, beside native Open MPI`);
  for (const ranks of [2, 4, 8]) {
    for (const [size, bytes] of Object.entries(SIZES)) {
      const [own, theirs, floors, isTarget] = [[], [], [], bytes === 2 ** 24 && ranks > 2];
      for (let round = 0; round < (isTarget ? 5 : 1); round++) {
        own.push(
          (await page.evaluate(ours, { ranks, count: bytes / 4, repeat: bytes > 2 ** 24 ? 5 : 15 })).seconds,
        );
        // The Workers are still being torn down.
        await new Promise((resolve) => setTimeout(resolve, 400));
        if (hasMpi) theirs.push(native(ranks, bytes));
        if (hasMpi && isTarget) floors.push(floor(ranks, bytes));
      }
      const ratio = median(own) / median(theirs);
      const remark = hasMpi
        ? `Open MPI ${shown(median(theirs))}${ratio ? `: ${ratio.toFixed(2)}× its time` : ""}`
        : "Open MPI is not installed";
      row(
        `${ranks} ranks × ${size}`,
        shown(median(own)),
        hasMpi && isTarget ? target(remark, ratio <= 0.9, "0.9× (aim 0.7×)") : remark,
      );
      if (floors.length === 0) continue;
      const [least, of] = [median(floors), (times) => (median(times) / median(floors)).toFixed(2)];
      row(
        "  only copying and adding",
        shown(least),
        `ours takes ${of(own)}× that, and Open MPI ${of(theirs)}×`,
      );
    }
  }
  const slow = (algorithm) => page.evaluate(ours, { algorithm, ranks: 8, combine: "100ms", repeat: 3 });
  const [serial, exchange] = [await slow("intercomm-serial"), await slow("intercomm-exchange")];
  row("two groups of 4, 100 ms a combine: at once", shown(exchange.seconds));
  row(
    "the same, in turn",
    shown(serial.seconds),
    `${(serial.seconds / exchange.seconds).toFixed(2)}× as long`,
  );
  await browser.close();
}
site.close();
