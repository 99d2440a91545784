// The shipped files in the kinds of page that courses live in, in each browser.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { CHROMIUM_FLAGS, ensureBrowsers, lightChromium } from "../../scripts/lib/browsers.js";
import { root } from "../../scripts/lib/shell.js";
import { faultyRuns } from "../support/faulty-runs.js";
import { examples } from "../support/manual.js";
import { startSite } from "../support/site.js";
import { isSoak, sample, sized } from "../support/soak.js";
import { launchWebKit, WATCHER, WEBKIT_ONLY } from "../support/webkit.js";

const [chromium, firefox] = await ensureBrowsers(["chromium", "firefox"]);

async function launchPuppeteer(options, onError) {
  const browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1000, height: 700 } });
  const page = await browser.newPage();
  // Firefox reports what a policy blocks as an error of the page.
  page.on("pageerror", ({ message }) => message.startsWith("Content-Security-Policy") || onError(message));
  return { page, close: () => browser.close() };
}

const CHROMIUM = {
  executablePath: isSoak ? chromium : await lightChromium(),
  args: [...CHROMIUM_FLAGS, "--no-sandbox", "--js-flags=--expose-gc"],
};

const BROWSERS = {
  Chromium: { launch: (onError) => launchPuppeteer(CHROMIUM, onError) },
  Firefox: { launch: (onError) => launchPuppeteer({ executablePath: firefox, browser: "firefox" }, onError) },
  WebKit: { launch: launchWebKit, prelude: WATCHER, ...WEBKIT_ONLY },
};

const HEAD = '<!doctype html><html lang="en"><title>Course</title><link rel="icon" href="data:,">';
const [ELEMENTS, REMOVALS] = [sized(7, 20), sized(20, 200)];

/** It first nests calls through C almost to their limit, which must fit each browser's stack. */
const PYTHON = `def nest(n): return n and sum(map(nest, [n - 1]))
nest(90)
def allreduce(comm, data): return comm.bcast(comm.reduce(data))`;

/** Counts the page's own Workers and watches its wasm memory. */
function instrument() {
  window.liveWorkers = new Set();
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      liveWorkers.add(this);
      window.onWorker?.();
    }
    terminate() {
      liveWorkers.delete(this);
      super.terminate();
    }
  };
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    // The build shortens the exports' names.
    window.wasmMemory = Object.values(instance.exports ?? {}).find(
      (each) => each instanceof WebAssembly.Memory,
    );
    return instance;
  };
}

const INSTRUMENT = `<script>(${instrument})()</script>`;

const shown = (frame) =>
  frame.evaluate(async () => {
    await customElements.whenDefined("allreduce-playground");
    const element = document.querySelector("allreduce-playground");
    await element.ready;
    return element.shadowRoot.querySelector(".app").textContent.replace(/\s+/g, " ");
  });

/** Plays the first element to its end, and gives all that it then says. */
async function played(frame) {
  await shown(frame);
  await frame.evaluate(async () => {
    const element = document.querySelector("allreduce-playground");
    element.setAttribute("speed", "16");
    await element.play();
    while (element.playing) await new Promise(requestAnimationFrame);
  });
  return shown(frame);
}

async function assertPlays(frame, where = /Ran on 4 Workers/) {
  const text = await played(frame);
  assert.match(text, where);
  assert.match(text, /1111.*2222.*3333.*4444/);
  return text;
}

for (const [name, { launch, prelude, skip }] of Object.entries(BROWSERS)) {
  describe(name, { timeout: 600_000, skip }, () => {
    let browser, library, course, page, script;
    const errors = [];
    // Firefox is slow to drive, so outside a soak run it gets only the tests of loading and policies.
    const mainlyInChromium = name === "Chromium" || isSoak ? test : () => {};

    before(async () => {
      // One tab serves all the tests, since a new one costs more than most of them.
      browser = await launch((message) => errors.push(message));
      page = browser.page;
      library = await startSite({ "/deep/allreduce/": "dist" }, prelude);
      course = await startSite({ "/reveal/": "node_modules/reveal.js/dist" });
      script = `<script src="${library.origin}/deep/allreduce/allreduce-playground.js" defer></script>`;
    });
    afterEach(() => assert.deepEqual(errors.splice(0), []));
    after(async () => {
      await browser.close();
      library.close();
      course.close();
    });

    async function visit(url) {
      await page.goto(url);
      return page;
    }
    const host = (body, headers) => visit(course.page(HEAD + body, headers));
    const withPolicy = (policy) =>
      host(`${script}<allreduce-playground></allreduce-playground>`, {
        "content-security-policy": `default-src 'none'; img-src data:; ${policy}`,
      });
    const framed = async () => (await page.waitForSelector("iframe[src]")).contentFrame();

    test("a script from another origin, without CORS headers, asks only for its Workers' script, on Play, and leaves the address alone", async () => {
      library.requests.length = 0;
      await host(`${script}${script}<allreduce-playground></allreduce-playground>`);
      const address = page.url();
      const paths = ["", "-workers"].map((part) => `/deep/allreduce/allreduce-playground${part}.js`);
      await shown(page);
      assert.deepEqual([...new Set(library.requests)], paths.slice(0, 1));
      await assertPlays(page);
      assert.deepEqual([...new Set(library.requests)], paths);
      const seen = await page.evaluate(() => [
        location.href,
        ...new Set(
          performance
            .getEntriesByType("resource")
            .map((entry) => entry.name.split("?")[0])
            .filter((url) => url.startsWith("http")),
        ),
      ]);
      assert.deepEqual(seen, [address, ...paths.map((path) => library.origin + path)]);
    });

    mainlyInChromium("the site works under a sub-path", async () => {
      await assertPlays(await visit(`${library.origin}/deep/allreduce/`));
    });

    mainlyInChromium("a strict content policy with worker-src runs on Workers, fully styled", async () => {
      await assertPlays(
        await withPolicy(`script-src ${library.origin} 'wasm-unsafe-eval'; worker-src blob:`),
      );
      assert.equal(await page.$eval("allreduce-playground", (element) => element.offsetHeight), 640);
    });

    test("the lab loads from another origin under a strict policy, with and without Workers", async () => {
      for (const workers of sample(["; worker-src blob:", ""], name === "Chromium" ? 2 : 1)) {
        await withPolicy(`script-src ${library.origin} 'wasm-unsafe-eval'${workers}`);
        await page.$eval("allreduce-playground", (element) => element.setAttribute("view", "lab"));
        await page.$eval("allreduce-playground", async ({ shadowRoot }) => {
          while (!shadowRoot.querySelector('[data-verdict="passed"]'))
            await new Promise(requestAnimationFrame);
        });
        const font = await page.$eval(
          "allreduce-playground",
          ({ shadowRoot }) => getComputedStyle(shadowRoot.querySelector(".cm-line")).fontFamily,
        );
        assert.match(font, /monospace/);
      }
    });

    test("without worker-src it runs in one thread and says so", async () => {
      await withPolicy(`script-src ${library.origin} 'wasm-unsafe-eval'`);
      assert.match(await assertPlays(page, /Ran in one thread/), /Workers are not available here/);
    });

    test("where wasm is blocked it shows the cause and the remedy", async () => {
      assert.match(
        await shown(await withPolicy(`script-src ${library.origin}`)),
        /could not start.*'wasm-unsafe-eval'/,
      );
    });

    mainlyInChromium("where the script does not load the page says so", async () => {
      await visit(course.page(await (await fetch(`${library.origin}/deep/allreduce/`)).text()));
      assert.match(
        await page.$eval("body", (body) => body.textContent),
        /did not load: check that the file is beside this page/,
      );
    });

    mainlyInChromium("a sandboxed iframe 400 px tall holds it all without scrolling", async () => {
      await host(
        `<iframe sandbox="allow-scripts" src="${library.origin}/deep/allreduce/#topology=ring" width="700" height="400"></iframe>`,
      );
      const frame = await framed();
      await assertPlays(frame);
      const heights = await frame.evaluate(() =>
        [
          document.documentElement,
          document.querySelector("allreduce-playground").shadowRoot.querySelector(".app"),
        ].map((part) => part.scrollHeight),
      );
      assert.deepEqual(heights, [400, 400]);
    });

    const runPython = async () => {
      await shown(page);
      await page.$eval(
        "allreduce-playground",
        (element, python) => element.replaceSettings({ python }),
        PYTHON,
      );
    };

    test("Python comes from the script's folder only when it is used, and runs under the documented policy", async () => {
      const isPython = (path) => /playground-python-\d+\.js$/.test(path);
      library.requests.length = 0;
      await withPolicy(`script-src ${library.origin} 'wasm-unsafe-eval'; worker-src blob:`);
      await shown(page);
      assert.deepEqual(library.requests.filter(isPython), []);
      course.requests.length = 0;
      await runPython();
      await assertPlays(page);
      assert.deepEqual(course.requests, []);
      assert.ok(library.requests.every((path) => path.startsWith("/deep/allreduce/allreduce-playground")));
      assert.deepEqual(
        library.requests
          .filter(isPython)
          .map((path) => basename(path))
          .sort(),
        readdirSync(`${root}/dist`).filter(isPython).sort(),
      );
    });

    test("offline.html works from a file, and says that it has no Python", async () => {
      await assertPlays(await visit(pathToFileURL(`${root}/dist/offline.html`).href));
      await runPython();
      assert.match(await shown(page), /leaves Python out/);
    });

    mainlyInChromium(
      "runs with random faults end with the right result, or with the right rank blamed",
      async () => {
        await visit(library.page('<!doctype html><title>Faults</title><link rel="icon" href="data:,">'));
        const wrong = await page.evaluate(
          `import("/deep/allreduce/api.js").then((api) => (${faultyRuns})(api, ${sized(6, 24)}))`,
        );
        assert.deepEqual(wrong, []);
      },
    );

    mainlyInChromium(`${ELEMENTS} elements play on one page, on one pool of Workers`, async () => {
      const tag =
        '<allreduce-playground view="stage" speed="16" style="float: left; width: 20%; height: 170px" hide="transport caption timeline"></allreduce-playground>';
      await shown(await host(INSTRUMENT + script + tag.repeat(ELEMENTS)));
      const [ends, inTurn, atOnce] = await page.evaluate(async () => {
        const elements = [...document.querySelectorAll("allreduce-playground")];
        const [first, second, ...others] = elements;
        await first.play();
        await second.play();
        const shared = liveWorkers.size;
        await Promise.all(others.map((element) => element.play()));
        const started = liveWorkers.size;
        while (elements.some((element) => element.playing)) await new Promise(requestAnimationFrame);
        return [
          elements.map((element) => [element.step, /on 4 Workers/.test(element.shadowRoot.textContent)]),
          shared,
          started,
        ];
      });
      assert.deepEqual([ends, inTurn, atOnce], [Array(ELEMENTS).fill([6, true]), 4, 4]);
    });

    mainlyInChromium(`${REMOVALS} removals and re-insertions leave no Worker or memory behind`, async () => {
      await shown(await host(`${INSTRUMENT}${script}<allreduce-playground></allreduce-playground>`));
      const left = await page.evaluate(async (rounds) => {
        let element = document.querySelector("allreduce-playground");
        const removed = [];
        let settledBytes;
        for (let round = 0; round < rounds; round++) {
          element.setAttribute("seed", round);
          await element.ready;
          const starting = new Promise((resolve) => Object.assign(window, { onWorker: resolve }));
          const playing = round % 10 < 2 && element.play();
          // Some are removed while they play, and some while their Workers start.
          await (round % 10 === 1
            ? Promise.race([starting, playing])
            : playing || new Promise(requestAnimationFrame));
          element.remove();
          await playing;
          if (round % 2) {
            removed.push(new WeakRef(element));
            element = document.createElement("allreduce-playground");
          }
          document.body.append(element);
          if (round === 10) settledBytes = wasmMemory.buffer.byteLength;
        }
        const workers = liveWorkers.size;
        await element.ready;
        // Only Chromium lets a page force a collection. It holds a removed element until it has drawn again.
        const kept = () => (window.gc ? removed.filter((each) => each.deref()).length : 0);
        for (let frame = 0; frame < 30 && kept() > 0; frame++) {
          await new Promise(requestAnimationFrame);
          await gc({ type: "major", execution: "async" });
        }
        return { workers, grown: wasmMemory.buffer.byteLength - settledBytes, kept: kept() };
      }, REMOVALS);
      assert.deepEqual(left, { workers: 0, grown: 0, kept: 0 });
      await assertPlays(page);
    });

    mainlyInChromium(
      "in a reveal.js deck it takes keys only in focus and pauses when its slide is left",
      async () => {
        await host(`<link rel="stylesheet" href="/reveal/reveal.css">${script}<div class="reveal"><div class="slides">
        <section><allreduce-playground view="stage" speed="0.1"></allreduce-playground></section>
        <section><iframe data-src="${library.origin}/deep/allreduce/#speed=0.1" data-preload width="800" height="500"></iframe></section><section>End</section>
        </div></div><script src="/reveal/reveal.js"></script><script>Reveal.initialize({ transition: "none" })</script>`);
        await shown(page);
        await page.waitForFunction(() => Reveal.isReady());
        const state = () =>
          page.$eval("allreduce-playground", (element) => [
            Reveal.getIndices().h,
            element.step,
            element.playing,
          ]);
        await page.$eval("allreduce-playground", (element) =>
          element.shadowRoot.querySelector(".picture").focus(),
        );
        await page.keyboard.press("ArrowRight");
        assert.deepEqual(await state(), [0, 1, false]);
        await page.$eval("allreduce-playground", (element) =>
          element.play().then(() => element.shadowRoot.activeElement.blur()),
        );
        await page.keyboard.press("ArrowRight");
        assert.deepEqual(await state(), [1, 1, false]);

        const frame = await framed();
        await frame.waitForSelector("allreduce-playground");
        await shown(frame);
        await frame.$eval("allreduce-playground", (element) => element.play());
        assert.equal(await frame.$eval("allreduce-playground", (element) => element.playing), true);
        await page.evaluate(() => Reveal.next());
        // A hidden iframe gets no frames to poll by.
        await frame.waitForFunction(() => !document.querySelector("allreduce-playground").playing, {
          polling: 50,
        });
      },
    );

    for (const [index, recipe] of examples("html").entries()) {
      mainlyInChromium(`HTML example ${index + 1} of the manual works`, async () => {
        await host(recipe.replaceAll("https://example.edu/", `${library.origin}/deep/`));
        const text = await played(recipe.includes("<iframe") ? await framed() : page);
        assert.match(text, /Ran on \d Workers/);
      });
    }
  });
}
