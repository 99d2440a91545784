// What the element costs a page: bytes, and time until its first picture.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../tests/support/chromium.js";
import { startSite } from "../tests/support/site.js";
import { heading, median, row, target } from "./report.js";

const [ROUNDS, MOST_TIMES] = [15, 5];

const site = await startSite();
const browser = await launchChromium();

/** From the start of navigation until the frame after the picture is in the document. */
async function firstPicture(body) {
  const page = await browser.newPage();
  const stopwatch = `<script type="module">
    await document.querySelector("allreduce-playground")?.ready;
    requestAnimationFrame(() => setTimeout(() => console.info(performance.now())));
  </script>`;
  // Waiting with a function would run the driver's own script in the page, in the time that is measured.
  const drawn = page.waitForEvent("console", (message) => message.type() === "info");
  await page.goto(site.page(`<!doctype html><link rel="icon" href="data:,">${body}${stopwatch}`));
  const milliseconds = Number((await drawn).text());
  await page.close();
  return milliseconds;
}

const [empty, ours] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  empty.push(await firstPicture("<p>Empty</p>"));
  ours.push(
    await firstPicture(
      '<script src="/allreduce-playground.js"></script><allreduce-playground topology="ring"></allreduce-playground>',
    ),
  );
}
await browser.close();
site.close();

const kilobytes =
  gzipSync(readFileSync(new URL("../dist/allreduce-playground.js", import.meta.url))).length / 1000;
const times = median(ours) / median(empty);
heading(`Loading, from loopback with an empty cache; medians of ${ROUNDS}`);
row(
  "allreduce-playground.js, gzipped",
  `${kilobytes.toFixed(1)} kB`,
  target(`${(kilobytes / 3.5).toFixed(0)}% of the budget`, kilobytes <= 350, "350 kB"),
);
row("first picture of an empty page", `${median(empty).toFixed(0)} ms`);
row(
  "first picture of the playground",
  `${median(ours).toFixed(0)} ms`,
  target(`${times.toFixed(1)}× the empty page`, times <= MOST_TIMES, `${MOST_TIMES}×`),
);
