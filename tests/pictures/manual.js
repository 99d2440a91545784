// Writes the manual's pictures with the product's own exports.
import { readFileSync, writeFileSync } from "node:fs";
import { exportAs } from "../../dist/api.js";
import { launchChromium } from "../support/chromium.js";
import { press, ready } from "../support/page.js";
import { startSite } from "../support/site.js";

const inDocs = (name) => new URL(`../../docs/${name}`, import.meta.url).pathname;

const SCENARIOS = {
  pattern: { algorithm: "recursive-doubling", ranks: 8, trace: "rank=5,step=3" },
  network: { algorithm: "halving-doubling", topology: "leaf-spine:hosts=4,spines=2", ranks: 16, step: 3 },
  training: { model: "gpt2", gpu: "a100", ranks: 16, bandwidth: "3GB/s" },
};
for (const [view, scenario] of Object.entries(SCENARIOS))
  writeFileSync(inDocs(`${view}.svg`), await exportAs("svg", { view, ...scenario }));

const [browser, site] = await Promise.all([launchChromium(), startSite()]);

/** Saves the first export in a format that the page offers for some keys. */
async function saveFromPage(name, format, keys) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`${site.origin}/#${new URLSearchParams(keys)}`);
  await ready(page);
  await press(page, "Export");
  const [download] = await Promise.all([
    page.waitForEvent("download", { timeout: 120_000 }),
    page.getByRole("button", { name: format }).first().click(),
  ]);
  await download.saveAs(inDocs(name));
}

const measured = readFileSync(new URL("../data/diagnosis/evidence-a.log", import.meta.url), "utf8");
await saveFromPage("ring.gif", "GIF", { ranks: 4 });
await saveFromPage("verdict.svg", "SVG", { view: "cluster", measured, given: "bandwidth: 200Gb/s" });
await browser.close();
site.close();
