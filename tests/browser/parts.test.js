// The scripts that are loaded on demand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue } from "../../dist/api.js";
import { choose, frames, press, ready, shows, usePlayground, write } from "../support/page.js";
import { SOAK_ONLY, sample } from "../support/soak.js";

const world = usePlayground({ keepsScripts: false });
const scripts = () => [...new Set(world.site.requests.filter((path) => path.includes(".js")))];
const embed = (attributes = "") =>
  world.site.page(
    `<!doctype html><link rel="icon" href="data:,"><script src="/allreduce-playground.js"></script>
    <allreduce-playground ${attributes}></allreduce-playground>`,
  );

test("the first screen of an algorithm comes from the first script, with a Worker where its curves are heavy", async () => {
  const { algorithms } = await catalogue();
  await world.open();
  assert.deepEqual(scripts(), ["/allreduce-playground.js"]);
  const page = await world.visit(embed());
  const isHeavy = ({ name }) => ["double-binary-tree", "in-network", "nccl"].includes(name);
  for (const { name, collectives } of sample(algorithms, 5).toSorted(
    (one, other) => isHeavy(one) - isHeavy(other),
  )) {
    await page.evaluate(
      (html) => document.body.setHTMLUnsafe(html),
      `<allreduce-playground algorithm="${name}" collective="${collectives[0]}" step="1"></allreduce-playground>`,
    );
    await ready(page);
    await frames(page, 2);
    for (const part of [".rank", ".caption", ".timeline", ".chart .picture", ".total"])
      assert.ok((await page.locator(part).count()) > 0, `${name} ${part}`);
    const workers = isHeavy({ name }) ? ["/allreduce-playground-workers.js"] : [];
    assert.deepEqual(scripts(), ["/allreduce-playground.js", ...workers], name);
  }
});

test("the last drawing stays while a view loads, and `ready` waits for it", async () => {
  const page = await world.visit(embed());
  const seen = await page.evaluate(async () => {
    const element = document.querySelector("allreduce-playground");
    const has = (selector) => element.shadowRoot.querySelector(selector) !== null;
    element.setAttribute("tab", "grid");
    await element.updateComplete;
    const during = has(".stage .rank");
    await element.ready;
    return [during, has("table.grid")];
  });
  assert.deepEqual(seen, [true, true]);
});

test("without the other scripts Play runs in one thread, and a view says what is missing", async () => {
  const page = await world.visit(embed(), { isOwnTab: true });
  await page.route(/allreduce-playground-/, (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await press(page, "Play");
  await shows(page, ".status", "Ran in one thread");
  await choose(page, "Other views", "grid");
  await shows(page, "[role=alert]", "allreduce-playground-views.js did not load");
  await press(page, "Stage");
  await page.locator(".rank").first().waitFor();
});

test("a large network is drawn before its long simulation has ended", async () => {
  const page = await world.visit(embed());
  await page.$eval("allreduce-playground", (element) =>
    element.replaceSettings({ topology: "torus", ranks: "4096" }),
  );
  await page.locator(".network .picture path").first().waitFor({ state: "attached" });
  assert.equal(await page.locator("progress[aria-label=Simulating]").count(), 1);
});

test("a view that did not load is fetched again at the next click", async () => {
  const page = await world.visit(embed(), { isOwnTab: true });
  await page.route(/-views\.js/, (route) => route.fulfill({ contentType: "text/javascript", body: "" }), {
    times: 1,
  });
  await choose(page, "Other views", "grid");
  await shows(page, "[role=alert]", "allreduce-playground-views.js did not load");
  await press(page, "Stage");
  await choose(page, "Other views", "grid");
  await page.locator("table.grid").waitFor();
  assert.equal(await page.locator("[role=alert]").count(), 0);
});

test("a board that did not load says so once, and comes when it is chosen again", SOAK_ONLY, async () => {
  const page = await world.visit(embed(), { isOwnTab: true });
  await page.route(/-tools-client\.js/, (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await page.$eval("allreduce-playground", (element) =>
    element.replaceSettings({ view: "lab", challenge: "by-hand" }),
  );
  await shows(page, ".input-pane", "did not load");
  assert.equal(await page.locator(".cm-content").count(), 0);
  assert.equal((await page.locator(".input-pane").innerText()).match(/did not load/g).length, 1);
  await page.unroute(/-tools-client\.js/);
  for (const challenge of ["fold", "by-hand"])
    await page.getByLabel("Challenge", { exact: true }).selectOption(challenge);

  await page.locator(".board").waitFor();
});

test("someone who types while the board is loading stays in the editor", SOAK_ONLY, async () => {
  const page = await world.visit(embed(), { isOwnTab: true });
  const held = new Promise((resolve) => page.route(/-tools-client\.js/, resolve));
  await page.$eval("allreduce-playground", (element) => element.setAttribute("view", "lab"));
  await press(page, "By hand");
  await shows(page, "button", "Loading…");
  await write(page, "// mine");
  await (await held).continue();
  await shows(page, "button", "By hand");
  await shows(page, ".cm-content", "// mine");
});

test("the styles that load on demand change nothing on the first screen", async () => {
  const viewports = [
    { width: 1280, height: 800 },
    { width: 375, height: 667 },
    { width: 900, height: 400 },
  ];
  for (const viewport of sample(viewports, 1)) {
    const page = await world.open("algorithm=naive&topology=ring&step=1", { viewport });
    const changed = await page.$eval("allreduce-playground", async (element) => {
      const styles = async () => {
        await element.ready;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        return [...element.shadowRoot.querySelectorAll(":not(option, optgroup, .parked)")].flatMap((part) => {
          const style = getComputedStyle(part);
          return [...style].map(
            (name) => `${part.getAttribute("class")} ${name}: ${style.getPropertyValue(name)}`,
          );
        });
      };
      const before = new Set(await styles());
      element.setAttribute("tab", "grid");
      await element.ready;
      element.removeAttribute("tab");
      return (await styles()).filter((each) => !before.has(each));
    });
    assert.deepEqual(changed, []);
  }
});
