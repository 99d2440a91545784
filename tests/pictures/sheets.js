// Contact sheets of every algorithm on 8 ranks and every topology, to be looked at after a change to a picture.
import { catalogue } from "../../dist/api.js";
import { launchChromium } from "../support/chromium.js";
import { ready, show } from "../support/page.js";
import { startSite } from "../support/site.js";

const { algorithms, topologies, presets } = await catalogue();
const spelled = (name, options) => (options ? `${name}:${options}` : name);
const runs = algorithms.map(
  ({ name, forTheStage, collectives }) =>
    `algorithm=${spelled(name, forTheStage)}&collective=${collectives[0]}&ranks=8`,
);
const networks = [
  ...topologies.map(
    ({ name, forTheStage: [options, ranks] }) =>
      `topology=${spelled(name, options)}&ranks=${Math.max(8, ranks)}`,
  ),
  ...presets.map(({ name }) => `preset=${name}`),
];
const SHEETS = {
  shapes: runs.map((link) => `${link}&step=1`),
  patterns: runs.map((link) => `${link}&tab=pattern`),
  networks: networks.map((link) => `${link}&tab=network&step=1`),
  floors: networks.map((link) => `${link}&layout=network&step=1`),
};
/** A screen's width and height, and the columns of its sheets. */
const SCREENS = [
  [1280, 800, 4],
  [360, 740, 7],
];

const [browser, site] = await Promise.all([launchChromium(), startSite()]);
for (const [width, height, columns] of SCREENS)
  for (const colorScheme of ["light", "dark"]) {
    const page = await browser.newPage({ viewport: { width, height }, colorScheme, reducedMotion: "reduce" });
    await page.goto(`${site.origin}/#ranks=8`);
    await ready(page);
    for (const [name, links] of Object.entries(SHEETS)) {
      let cells = "";
      for (const link of links) {
        await show(page, link);
        const png = await page.locator(".run-panel").screenshot();
        cells += `<div>${link.split("&")[0]}<br><img src="data:image/png;base64,${png.toString("base64")}"></div>`;
      }
      const sheet = await browser.newPage();
      await sheet.setContent(
        `<main style="display:inline-grid;grid-template-columns:repeat(${columns},min-content);gap:6px;background:#bbb;font:14px sans-serif">${cells}</main>`,
      );
      const path = `.cache/sheets/${name}-${width}-${colorScheme}.png`;
      await sheet.locator("main").screenshot({ path });
      await sheet.close();
      console.log(path);
    }
    await page.close();
  }
await browser.close();
site.close();
