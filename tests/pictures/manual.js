// Writes the manual's pictures with the product's own exports.
import { writeFileSync } from "node:fs";
import { exportAs } from "../../dist/api.js";
import { launchChromium } from "../support/chromium.js";
import { press, ready } from "../support/page.js";
import { startSite } from "../support/site.js";

const inDocs = (name) => new URL(`../../docs/${name}`, import.meta.url).pathname;

const traced = { view: "pattern", algorithm: "recursive-doubling", ranks: 8, trace: "rank=5,step=3" };
writeFileSync(inDocs("pattern.svg"), await exportAs("svg", traced));

const [browser, site] = await Promise.all([launchChromium(), startSite()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(`${site.origin}/#ranks=4`);
await ready(page);
await press(page, "Export");
const [download] = await Promise.all([
  page.waitForEvent("download", { timeout: 120_000 }),
  press(page, "GIF"),
]);
await download.saveAs(inDocs("ring.gif"));
await browser.close();
site.close();
