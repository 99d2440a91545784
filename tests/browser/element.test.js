import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, press, ready, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();

function hostPage(body) {
  const head =
    '<!doctype html><link rel="icon" href="data:,"><script src="/allreduce-playground.js" defer></script>';
  return world.site.page(head + body);
}

const host = (body, options) => world.visit(hostPage(body), options);

test("a host page drives it and hears of changes", async () => {
  const page = await host('<allreduce-playground ranks="3" step="2"></allreduce-playground>');
  const seen = await page.$eval("allreduce-playground", async (element) => {
    const log = [[element.step, element.steps, element.playing]];
    for (const type of ["change", "step"])
      element.addEventListener(type, ({ detail }) => log.push([type, detail]));
    element.step = 99;
    element.setAttribute("algorithm", "naive");
    element.setAttribute("inputs", "1;2;3");
    await element.ready;
    return [...log, (await element.run()).outputs];
  });
  assert.deepEqual(seen, [
    [2, 4, false],
    ["step", { step: 4, steps: 4 }],
    ["change", { algorithm: "naive", ranks: "3", inputs: "1;2;3", step: "4" }],
    ["step", { step: 2, steps: 2 }],
    [[6], [6], [6]],
  ]);
  await choose(page, "Topology", "line");
  assert.equal(await page.getAttribute("allreduce-playground", "topology"), "line");
});

test("any view stands alone", async () => {
  const parts = {
    stage: ".stage",
    grid: ".grid",
    results: "[aria-label=Results]",
    proof: ".findings",
    floats: ".tree",
    about: ".idea",
    cost: ".chart",
    timeline: ".timeline",
  };
  const page = await host("");
  for (const [view, selector] of Object.entries(parts)) {
    await page.goto(hostPage(`<allreduce-playground view="${view}"></allreduce-playground>`));
    await ready(page);
    assert.ok(await page.locator(selector).first().isVisible(), view);
    const others = [".sentence", ".stage", ".grid", "[aria-label=Results]", ".chart"].filter(
      (other) => other !== selector,
    );
    assert.equal(await page.locator(others.join()).count(), 0, view);
  }
});

test("every control can be hidden, and a misspelt name is reported", async () => {
  const hide = "header algorithm bytes ranks topology compare more tabs rivals transport timeline";
  const page = await world.open(`hide=${encodeURIComponent(hide)}`);
  assert.equal(await page.locator("button, select, input, summary").count(), 0);
  assert.equal(await textOf(page, ".sentence"), "Ring allreduce of 64 MiB on 4 ranks over a switch");
  assert.match(await textOf(await world.open("hide=rnaks"), "[role=alert]"), /hide: "rnaks" is not known/);
});

test("the host's styles do not reach it, but its custom properties do", async () => {
  const tag =
    '<allreduce-playground style="width: 900px; position: absolute; left: 0; top: 0"></allreduce-playground>';
  const hostile =
    "<style>html { font: italic 40px/3 cursive; direction: rtl } * { color: red !important; letter-spacing: 9px; text-transform: uppercase; white-space: pre } svg, button, div, p { display: none }</style>";
  const picture = async (body) => (await host(body)).locator("allreduce-playground").screenshot();
  assert.ok((await picture(tag)).equals(await picture(hostile + tag)));
  const themed = await host(`<body style="--allreduce-accent: rgb(140, 21, 21)">${tag}`);
  assert.equal(
    await themed
      .locator(".slot.filled")
      .first()
      .evaluate((slot) => getComputedStyle(slot).fill),
    "rgb(140, 21, 21)",
  );
});

test("it leaves the wheel and keys to the page, and stands still off screen", async () => {
  const page = await host(
    '<allreduce-playground speed="0.5"></allreduce-playground><div style="height: 4000px"></div>',
  );
  await page.keyboard.press("ArrowRight");
  assert.equal(await textOf(page, ".count"), "Step 0 of 6");
  const swipes = await page
    .locator("input[type=range], .picture")
    .evaluateAll((parts) => parts.map((part) => getComputedStyle(part).touchAction));
  assert.ok(swipes.every((action) => ["auto", "pan-y"].includes(action)));
  await press(page, "Play");
  await page.locator(".flight").first().waitFor();
  await page.locator(".chart").hover();
  await page.mouse.wheel(0, 3000);
  await page.waitForFunction(() => scrollY > 2000);
  const frames = await page.evaluate(async () => {
    await new Promise((resolve) =>
      new IntersectionObserver((entries) => entries.at(-1).isIntersecting || resolve()).observe(
        document.querySelector("allreduce-playground"),
      ),
    );
    const ask = requestAnimationFrame;
    await new Promise(ask);
    let asked = 0;
    window.requestAnimationFrame = (callback) => ++asked && ask(callback);
    for (let frame = 0; frame < 10; frame++) await new Promise(ask);
    return asked;
  });
  assert.equal(frames, 0);
});

test("the real Workers end when it is removed", { timeout: 60_000 }, async () => {
  const page = await host("<allreduce-playground></allreduce-playground>", { isOwnTab: true });
  assert.equal(page.workers().length, 0);
  const closed = [];
  page.on("worker", (worker) => closed.push(new Promise((resolve) => worker.once("close", resolve))));
  await page.$eval("allreduce-playground", (element) => element.play());
  assert.equal(page.workers().length, 4);
  await page.$eval("allreduce-playground", (element) => element.remove());
  await Promise.all(closed);
  assert.equal(page.workers().length, 0);
});

test("changing the scenario while it plays runs the new one on Workers", async () => {
  const page = await host('<allreduce-playground speed="0.25"></allreduce-playground>');
  await press(page, "Play");
  await page.getByText("Ran on 4 Workers").waitFor();
  await page.$eval("allreduce-playground", (element) => element.setAttribute("ranks", "5"));
  await ready(page);
  await page.getByText("Ran on 5 Workers").waitFor();
  await page.getByRole("button", { name: "Pause" }).waitFor();
});
