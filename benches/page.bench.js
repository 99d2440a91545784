// The page at large sizes: frame times while it plays, and its longest task, beside the page at 4 ranks.
import { launchChromium } from "../tests/support/chromium.js";
import { startSite } from "../tests/support/site.js";
import { heading, median, row, target } from "./report.js";

const PLAYED_MS = 3000;
const CASES = [
  ["4 ranks, the stage", "topology=ring"],
  ["32 ranks in two trees", "algorithm=double-binary-tree&ranks=32"],
  ["32 ranks that all send to all", "algorithm=two-shot&ranks=32"],
  ["a ring of 32, traced", "ranks=32&trace=rank=5,step=9"],
  ["its pattern", "ranks=32&tab=pattern"],
  ["the pattern of a ring of 256", "ranks=256&tab=pattern"],
  ["that of two trees of 256, traced", "algorithm=double-binary-tree&ranks=256&tab=pattern&trace=rank=1"],
  ["4,096 ranks: ring on a torus, the network", "topology=torus&ranks=4096"],
  ["ring on a torus, the grid", "topology=torus&ranks=4096&tab=grid"],
  ["halving-doubling on a torus", "topology=torus&ranks=4096&algorithm=halving-doubling"],
  [
    "the same on a leaf-spine, shuffled",
    "topology=leaf-spine&ranks=4096&algorithm=halving-doubling&placement=shuffled",
  ],
  ["ring on a rail cluster", "topology=rail&ranks=4096"],
  ["a torus, zoomed in and dragged", "topology=torus&ranks=4096&algorithm=halving-doubling", true],
];

const site = await startSite();
const browser = await launchChromium();

/** Opens a scenario on a page that has started, waits for its simulations, and plays it. */
async function watch([fragment, milliseconds, isDragged]) {
  const element = document.querySelector("allreduce-playground");
  await element.ready;
  const frame = () => new Promise(requestAnimationFrame);
  // The browser's own start is not the page's work.
  await new Promise((resolve) => setTimeout(resolve, 1500));
  let longest = 0;
  new PerformanceObserver((list) => {
    longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  element.replaceSettings(Object.fromEntries(new URLSearchParams(fragment)));
  await element.ready;
  do await frame();
  while (element.shadowRoot.querySelector("progress"));
  if (isDragged)
    for (const _ of [1, 2]) {
      element.shadowRoot.querySelector(".zoom-buttons button").click();
      await frame();
    }
  await element.play();
  const times = [await frame()];
  while (times.at(-1) - times[0] < milliseconds) times.push(await frame());
  return { longest, frames: times.slice(1).map((time, index) => time - times[index]) };
}

async function drag(page) {
  const { x, y, width, height } = await page.locator(".zoom[data-zoomed]").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  for (const share of [0.9, 0.1, 0.9])
    await page.mouse.move(x + width * share, y + height * share, { steps: 50 });
  await page.mouse.up();
}

heading("Opening and playing a run at 1280×800: the median frame, and the longest task");
let baseline;
for (const [name, fragment, isDragged] of CASES) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`${site.origin}/#ranks=5`);
  const watched = page.evaluate(watch, [fragment, PLAYED_MS, isDragged]);
  if (isDragged) await drag(page);
  const { longest, frames } = await watched;
  await page.close();
  baseline ??= median(frames);
  const slowest = frames.toSorted((a, b) => b - a)[Math.floor(frames.length / 20)];
  const ratio = `${(median(frames) / baseline).toFixed(1)}× the small page, 95% within ${slowest.toFixed(0)} ms`;
  row(
    name,
    `${median(frames).toFixed(1)} ms`,
    target(`${ratio}; longest task ${longest ? longest.toFixed(0) : "under 50"} ms`, longest === 0, "50 ms"),
  );
}
await browser.close();
site.close();
