// A ring of 8 ranks × 16 MiB of f32 in Chromium, against plain JavaScript and our one-thread driver;
// and a ring of 1 KiB, whose time is all in its messages.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { launchChromium } from "../tests/support/chromium.js";
import { startSite } from "../tests/support/site.js";
import { heading, median, row, target } from "./report.js";

const [RANKS, COUNT, ROUNDS] = [8, 4 * 2 ** 20, 5];
const WARM_REPEATS = 1000;
const DATA_BYTES = RANKS * COUNT * 4;

const site = await startSite({ "/benches/": "benches", "/": "dist" });
const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(site.page("<!doctype html><title>Benchmark</title>"));

const ours = (scenario) =>
  page.evaluate(
    async (asked) => {
      const outcome = await (await import("/api.js")).run({ inputs: "random", ...asked });
      const isRight = outcome.agree && !outcome.checks.includes("differs") && outcome.engine === asked.engine;
      if (!isRight) throw new Error("The run went wrong.");
      return outcome.seconds;
    },
    { ranks: RANKS, count: COUNT, repeat: 15, ...scenario },
  );
const plain = (options) =>
  page.evaluate(async (asked) => (await import("/benches/plain-ring.js")).plainRing(asked), {
    ranks: RANKS,
    count: COUNT,
    ...options,
  });

/** How far the page's process grows over one whole run: Workers, data, payloads and the result. */
async function peakGrowth() {
  if (!existsSync("/proc/self/clear_refs")) return undefined;
  await ours({ engine: "single-thread", count: 8 });
  // The browser is still starting a spare process, which would be counted too.
  await page.waitForTimeout(1500);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const total = (field) =>
    ids.reduce(
      (sum, id) =>
        sum + 1024 * new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))[1],
      0,
    );
  for (const id of ids) writeFileSync(`/proc/${id}/clear_refs`, "5");
  const before = total("VmRSS");
  await ours({ engine: "workers", repeat: 1 });
  return total("VmHWM") - before;
}

const growth = await peakGrowth();

/** The seconds of each variant in each round. */
async function interleaved(variants) {
  const times = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, measure] of Object.entries(variants)) {
      // The Workers of the variant before are still being torn down.
      await page.waitForTimeout(300);
      times[name] = [...(times[name] ?? []), await measure()];
    }
  }
  return times;
}

const times = await interleaved({
  workers: () => ours({ engine: "workers" }),
  single: () => ours({ engine: "single-thread" }),
  tunedHub: () => plain({ tuned: true, direct: false, repeat: 15 }),
  tunedDirect: () => plain({ tuned: true, direct: true, repeat: 15 }),
  cloningHub: () => plain({ tuned: false, direct: false, repeat: 3 }),
  cloningDirect: () => plain({ tuned: false, direct: true, repeat: 3 }),
});
const smallTimes = new Map();
// New Workers take some hundred repeats to compile their code well, so a short series is shown too.
for (const [ranks, repeat] of [4, 8].flatMap((ranks) =>
  [25, WARM_REPEATS].map((repeat) => [ranks, repeat]),
)) {
  const small = { ranks, count: 256, repeat };
  const variants = {
    workers: () => ours({ engine: "workers", ...small }),
    "recycled, by the hub": () => plain({ tuned: true, direct: false, ...small }),
    "recycled, direct": () => plain({ tuned: true, direct: true, ...small }),
    "cloned, by the hub": () => plain({ tuned: false, direct: false, ...small }),
    "cloned, direct": () => plain({ tuned: false, direct: true, ...small }),
  };
  smallTimes.set(small, await interleaved(variants));
}
await browser.close();
site.close();

const ms = (...names) => 1000 * Math.min(...names.map((name) => median(times[name])));
const [own, single, tuned, cloning] = [
  ms("workers"),
  ms("single"),
  ms("tunedHub", "tunedDirect"),
  ms("cloningHub", "cloningDirect"),
];
const shown = (time) => `${time.toFixed(1)} ms`;
heading(
  `Ring, ${RANKS} ranks × 16 MiB f32, Chromium ${browser.version()}; medians of ${ROUNDS} interleaved rounds`,
);
row("ours, a Worker per rank", shown(own));
row(
  "plain JS that clones slices",
  shown(cloning),
  target(`ours is ${(cloning / own).toFixed(1)}× faster`, cloning / own >= 12, "12×"),
);
row(
  "tuned plain JS",
  shown(tuned),
  target(`ours is ${(tuned / own).toFixed(2)}× faster`, tuned >= own, "1×"),
);
row(
  "ours, one thread",
  shown(single),
  target(`Workers take ${(own / single).toFixed(2)}×`, own / single <= 1.3, "1.3×"),
);
if (growth === undefined) row("peak memory", "skipped", "it is read from Linux's /proc");
else
  row(
    "peak memory",
    `${(growth / 2 ** 20).toFixed(0)} MiB`,
    target(`${(growth / DATA_BYTES).toFixed(2)}× the data`, growth <= 1.5 * DATA_BYTES, "1.5×"),
  );

heading("Ring of 1 KiB, beside the fastest of four bare postMessage rings in plain JavaScript");
for (const [{ ranks, repeat }, { workers, ...bare }] of smallTimes) {
  const [[name, best]] = Object.entries(bare).toSorted(([, one], [, other]) => median(one) - median(other));
  const ratio = median(workers) / median(best);
  const remark = `${shown(1000 * median(best))} (${name}): ${ratio.toFixed(2)}× its time`;
  row(
    `${ranks} ranks, median of ${repeat} repeats`,
    shown(1000 * median(workers)),
    repeat === WARM_REPEATS ? target(remark, ratio <= 1.2, "1.2×") : remark,
  );
}
