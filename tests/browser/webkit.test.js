// A pass over each section in Safari's engine. tests/browser/hosts.test.js has the host pages.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import * as api from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { frames } from "../support/page.js";
import { RING, solution } from "../support/programs.js";
import { startSite } from "../support/site.js";
import { launchWebKit, WATCHER, WEBKIT_ONLY } from "../support/webkit.js";

const SHEETS = join(root, ".cache", "sheets", "webkit");
const SUMS = /1111.*2222.*3333.*4444/;
const ms = (seconds) => `${Number((seconds * 1e3).toPrecision(4))} ms`;

/** In the page: the parts with a selector whose label or text has a pattern, also in the elements of a lesson. */
function partsOf(selector, pattern, within = document) {
  const says = (part) =>
    `${part.getAttribute("aria-label") ?? ""} ${part.textContent}`.replace(/\s+/g, " ").trim();
  return [
    ...[...within.querySelectorAll(selector)].filter((part) => new RegExp(pattern).test(says(part))),
    ...[...within.querySelectorAll("allreduce-playground")].flatMap(({ shadowRoot }) =>
      shadowRoot ? partsOf(selector, pattern, shadowRoot) : [],
    ),
  ];
}

/** In the page: keeps what would be saved, since WebKit would ask where. */
function keepDownloads() {
  const [blobs, { createObjectURL }] = [new Map(), URL];
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    blobs.set(address, blob);
    return address;
  };
  HTMLAnchorElement.prototype.click = function () {
    window.saved = blobs.get(this.href);
  };
}

/** In the page: the last download's text, or a picture's size and the colour of its corner. */
async function takeDownload() {
  const blob = window.saved;
  window.saved = undefined;
  if (!blob.type.startsWith("image/")) return blob.text();
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const pixels = canvas.getImageData(0, 0, image.width, image.height).data;
  const isDrawn = new Set(new Uint32Array(pixels.buffer)).size > 10;
  return { shape: image.width / image.height, corner: [...pixels.slice(0, 3)], isDrawn };
}

for (const [scheme, card] of [
  ["light", [255, 255, 255]],
  ["dark", [28, 31, 36]],
]) {
  describe(`WebKit, for a reader who prefers ${scheme}`, WEBKIT_ONLY, () => {
    let browser, page, site;
    const errors = [];

    before(async () => {
      browser = await launchWebKit((error) => errors.push(error), { isDark: scheme === "dark" });
      page = browser.page;
      site = await startSite(
        { "/": "dist" },
        `${WATCHER} window.partsOf = ${partsOf}; (${keepDownloads})();`,
      );
      mkdirSync(SHEETS, { recursive: true });
    });
    afterEach(async ({ name }) => {
      await photograph(name.split(":")[0]);
      await page.goto("about:blank");
      assert.deepEqual(errors.splice(0), []);
    });
    after(async () => {
      site?.close();
      await browser?.close();
    });

    async function photograph(name) {
      await frames(page, 5);
      writeFileSync(join(SHEETS, `${name}-${scheme}.png`), await browser.driver.takeScreenshot(), "base64");
    }

    async function open(settings) {
      await page.goto("about:blank");
      await page.goto(`${site.origin}/#${new URLSearchParams(settings)}`);
      await page.$eval("allreduce-playground", (element) => element.ready);
    }

    const patternOf = (text) => text.source ?? text.replace(/[^\w\s]/g, "\\$&");
    const shows = (selector, text = "") =>
      page.waitForFunction((...wanted) => partsOf(...wanted).length > 0, {}, selector, patternOf(text));
    async function on(selector, text, code) {
      await shows(selector, text);
      return page.evaluate(`(${code})(partsOf(...arguments)[0])`, selector, patternOf(text));
    }

    /** With the mouse, at a place in the part's box. */
    async function click(selector, text = "", [across, down] = [0.5, 0.5]) {
      const { x, y, width, height, zoom } = await on(selector, text, async (part) => {
        await document.querySelector("allreduce-playground").ready;
        part.scrollIntoView({ block: "nearest" });
        // WebKit measures a zoomed part in its own pixels.
        const app = part.closest(".app").getBoundingClientRect();
        const zoom = part.getRootNode().host.getBoundingClientRect().width / app.width;
        return { ...part.getBoundingClientRect().toJSON(), zoom };
      });
      await page.mouse.click((x + width * across) * zoom, (y + height * down) * zoom);
    }
    const press = (name) => click("button", new RegExp(`^${patternOf(name)}( |$)`));

    async function save(row, kind) {
      await on(".export-row", row, (part) => {
        for (const each of part.parentNode.children) each.toggleAttribute("data-chosen", each === part);
      });
      await click("[data-chosen] button", kind);
      await page.waitForFunction(
        () => window.saved !== undefined || partsOf("dialog [role=alert]", ".").length,
      );
      return page.evaluate(takeDownload);
    }

    async function openExports() {
      await click("header .menu summary");
      await press("Export");
    }

    test("themes: the reader's preference yields to the attribute, and that to a host's colours", async () => {
      await open("topology=ring");
      const colours = await page.$eval("allreduce-playground", async (element) => {
        const seen = [];
        for (const theme of ["auto", "light", "dark", "projector", "dark"]) {
          if (seen.length === 4) element.style.setProperty("--allreduce-text", "rgb(1, 2, 3)");
          element.replaceSettings({ theme });
          await element.ready;
          seen.push(getComputedStyle(element.shadowRoot.querySelector(".app")).color);
        }
        return seen;
      });
      const ink = { light: "rgb(26, 29, 38)", dark: "rgb(242, 244, 247)" };
      assert.deepEqual(colours, [ink[scheme], ink.light, ink.dark, ink.light, "rgb(1, 2, 3)"]);
    });

    test("explore: a ring plays on Workers, and Back undoes a change", async () => {
      await open("topology=ring&speed=8");
      await press("Play");
      await shows(".status", "Ran on 4 Workers");
      await shows(".count", "Step 6 of 6");
      await shows('.rank[data-participant="3"]', SUMS);
      await press("+ Compare");
      await shows(".figures tbody tr + tr");
      await browser.driver.navigate().back();
      await page.waitForFunction(() => partsOf(".figures", "").length === 0);
    });

    const VIEWS = {
      pattern: ["tab=pattern&step=6", ".pattern:has(.shaft)", /step 6/],
      network: ["tab=network&topology=cluster:2&placement=shuffled", ".verdict-line .split", "contention"],
      grid: ["tab=grid&step=6", ".grid", SUMS],
      results: ["tab=results&step=6", ".results tbody tr", SUMS],
      proof: ["tab=proof&flaw=double", ".findings", "Not correct"],
      floats: ["tab=floats&dtype=f32&inputs=1e8%0A1%0A-1e8%0A1", ".float-bar", "Exact result: 2"],
      about: ["tab=about&library=openmpi", ".messages", "Open MPI 4.1.4"],
      cost: ["view=cost&ranks=4&bytes=1MB&alpha=1ms&bandwidth=1GB/s", ".total", "7.5 ms"],
      map: ["view=cost&axis=map&topology=ring:4", ".map-cell", "Recursive doubling"],
      timeline: ["view=timeline&step=2", ".timeline svg", /reduce-scatter.*allgather/],
    };
    for (const [view, [link, selector, text]] of Object.entries(VIEWS))
      test(`${view}: it is drawn with its result`, async () => {
        await open(link);
        await shows(selector, text);
      });

    test("workers: repeats are timed, on Workers that are linked directly", async () => {
      await open("tab=workers&repeat=200");
      await press("Time a run");
      await shows(".report", /4 Workers.*Median run.*run by run: 1111/);
    });

    test("questions: one opens with its scenario and its answer", async () => {
      await open("view=questions");
      await click(":is(button, a)", "Who waits for a late rank?");
      await shows(".answer", "2 ms longer");
      await shows(".pattern .shaft");
    });

    test("faults: the peers of a rank that is killed blame it", async () => {
      await open("fault=kill:rank=2&speed=16");
      await press("Play");
      await shows(".stage", /(peer-lost: 2.*){3}/);
    });

    test("lessons: a prediction is answered, and its figure plays", async () => {
      await open("lesson=ring");
      await click(".choices button", /^4$/);
      await shows(".lesson", "The answer is: 3.");
      await press("Play");
      await shows(".flight");
    });

    test("lab: a program that is typed is judged, and runs on Workers", async () => {
      await open({ view: "lab", challenge: "fix-this-ring" });
      await shows(".summary", "Wrong with 2 ranks");
      await click(".cm-line");
      await page.keyboard.type("@");
      await shows(".cm-lintRange-error, .cm-lint-marker-error");
      await shows(".cm-line", "@");
      await open({ view: "lab", program: RING, speed: 16 });
      await shows(".summary", "Correct for P = 1 to 17");
      await press("Play");
      await shows(".status", "Ran on 4 Workers");
    });

    test("python: a program is judged, and one without an end is stopped", async () => {
      await open({ view: "lab", python: solution("through-rank-0", "py"), speed: 16 });
      await shows(".summary", "Correct for P = 1 to 17");
      await press("Play");
      await shows(".status", "Ran on 4 Workers");
      await photograph("python-correct");
      await open({ view: "lab", python: "def allreduce(comm, data):\n    while True:\n        pass\n" });
      await shows(".verdict", "never ends");
    });

    test("cluster: a pasted log gets its cause, and a report", async () => {
      await open("view=cluster");
      await click("textarea");
      const log = readFileSync(join(root, "tests/data/diagnosis/evidence-a.log"), "utf8");
      await page.evaluate((text) => document.execCommand("insertText", false, text), log);
      await shows(".likely-cause", "TCP sockets");
      await photograph("cluster-verdict");
      await openExports();
      assert.match(await save("A one-page report", "HTML"), /TCP sockets/);
    });

    for (const theme of ["auto", "projector"])
      test(`training-${theme}: a step is timed, and a click selects the transfer under it`, async () => {
        await open(
          `model=8 x 25M&tokens=1000&flops=10T&topology=ring&ranks=8&alpha=0&bandwidth=25GB/s&theme=${theme}`,
        );
        await shows(".step-headline", /^7 ms of each 127 ms step/);
        await click(".step-timeline", "", [0.62, 0.65]);
        await shows(".step-transfer", "Bucket 3. Allreduce of 100 MB");
      });

    test("synthesis: the button finds the schedule that Node finds, which is proved and played", async () => {
      const torus = { topology: "torus:3x3", ranks: "9", cut: "h0>h1", bytes: "1GB" };
      await open(torus);
      await press("Find a better schedule");
      await shows(".message.synthesis", "Proved correct ✓");
      await shows(".cost-panel .total strong", ms((await api.synthesize(torus)).full.seconds));
      await shows(".status", "Ran on 9 Workers");
    });

    test("exports: pictures have the theme's colours, and files are those that Node writes", async () => {
      await open("topology=ring&step=2");
      await openExports();
      const slide = { shape: 16 / 9, corner: card, isDrawn: true };
      for (const kind of ["SVG", "PNG"]) assert.deepEqual(await save("The stage", kind), slide, kind);
      assert.deepEqual(await save("The whole run", "GIF"), slide);
      assert.match(await save("Cost by size", "CSV"), /^bytes,.*\n\d/);
      assert.equal(await save("an MPI program", /^C$/), await api.exportAs("mpi", { topology: "ring" }));
    });

    test("sharing: a long link is packed, and opens again", async () => {
      const program = `${RING}// ${"long ".repeat(5000)}`;
      await open({ view: "lab", program });
      await press("Share");
      await click("#published");
      await page.keyboard.type("example.edu/course");
      await page.waitForFunction(() =>
        partsOf("dialog :is(input, textarea)", "").some(({ value }) => /^https:.*course\/#/.test(value)),
      );
      const link = await page.evaluate(() => partsOf("dialog :is(input, textarea)", "").at(-1).value);
      assert.ok(link.length < 2000, link);
      await photograph("sharing-dialog");
      await page.goto("about:blank");
      await page.goto(`${site.origin}/${new URL(link).hash}`);
      await shows(".summary", "Correct");
      assert.equal(await page.$eval("allreduce-playground", ({ settings }) => settings.program), program);
    });
  });
}
