import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue, cost } from "../../dist/api.js";
import { overlapsIn } from "../support/overlaps.js";
import {
  choose,
  frames,
  press,
  settingsOf,
  show,
  shows,
  textOf,
  usePlayground,
  valuesOf,
} from "../support/page.js";
import { SOAK_ONLY, sample } from "../support/soak.js";

const world = usePlayground();

function boxesOf(page, selector) {
  return page
    .locator(selector)
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
}

test("on a plain switch a tree of ids stands as that tree, and glides to the network and back", async () => {
  const page = await world.open("algorithm=tree:arity=3&ids=40,7,12,9,55");
  const names = await page.locator(".rank > text.strong").allTextContents();
  assert.deepEqual(
    names.map((name) => name.split(" ").at(-1)),
    ["7", "9", "12", "40", "55"],
  );
  const tops = (await boxesOf(page, ".rank-card")).map(({ top }) => Math.round(top));
  assert.ok(
    tops[0] < tops[1] && tops[1] === tops[2] && tops[2] === tops[3] && tops[3] < tops[4],
    String(tops),
  );
  assert.equal(await page.locator(".stage .switch").count(), 0);

  await page.locator(".stage").evaluate((stage) => {
    stage.addEventListener(
      "transitionrun",
      ({ target }) => target.matches(".rank") && stage.toggleAttribute("data-glided", true),
    );
  });
  await choose(page, "Layout", "network");
  await page.locator(".stage[data-glided] .switch").first().waitFor();
  assert.equal((await settingsOf(page)).layout, "network");
  await choose(page, "Layout", "algorithm");
  assert.equal((await settingsOf(page)).layout, undefined);

  for (const link of ["topology=fat-tree", "slow=h1>sw:4"]) {
    await show(page, `algorithm=binomial&${link}`);
    assert.equal(await page.getByLabel("Layout").inputValue(), "network", link);
  }
});

test("in every algorithm's shape the cards and the capsules keep apart, and within the stage", async () => {
  const { algorithms } = await catalogue();
  const page = await world.open("view=stage");
  const all = algorithms.flatMap(({ name, collectives }) =>
    [1, 3, 6, 8, 13, 32]
      .filter((ranks) => ranks > 1 || !name.startsWith("intercomm"))
      .map((ranks) => `algorithm=${name}&collective=${collectives[0]}&ranks=${ranks}&step=1&view=stage`),
  );
  for (const [width, height] of [
    [1280, 800],
    [360, 740],
    [800, 400],
  ]) {
    await page.setViewportSize({ width, height });
    for (const link of sample(all, 4)) {
      await show(page, link);
      await frames(page, 2);
      const [[stage], boxes] = [
        await boxesOf(page, ".stage"),
        await boxesOf(page, ".rank-card, .parked .capsule"),
      ];
      assert.ok(boxes.length > 0, link);
      assert.deepEqual(
        (await overlapsIn(page.locator(".stage .picture"))).problems.filter(
          (text) => !text.endsWith("sticks out"),
        ),
        [],
        link,
      );
      boxes.forEach((one, at) => {
        const outside = Math.max(
          stage.left - one.left,
          one.right - stage.right,
          stage.top - one.top,
          one.bottom - stage.bottom,
        );
        assert.ok(outside < 6, `${link} at ${width}: ${outside} px outside`);
        for (const other of boxes.slice(0, at)) {
          const overlap = Math.min(
            one.right - other.left,
            other.right - one.left,
            one.bottom - other.top,
            other.bottom - one.top,
          );
          assert.ok(overlap < 2, `${link} at ${width}: ${overlap} px of overlap`);
        }
      });
    }
  }
});

test("values can be added by hand, and the run ends with empty wires and its conclusion", async () => {
  const page = await world.open("algorithm=binomial&ranks=8&step=5");
  assert.notEqual(await page.locator(".route").getAttribute("d"), "");
  await page.keyboard.press("End");
  await shows(
    page,
    ".caption",
    "Done: all 8 ranks hold the sum. It took 6 steps, and the busiest rank sent 192 MiB.",
  );
  assert.deepEqual(
    [await page.locator(".route").getAttribute("d"), await page.locator(".flight").count()],
    ["", 0],
  );
  assert.match((await valuesOf(page, 7))[0], /^36\s44\s/);

  await show(page, "algorithm=binomial&ranks=32&step=10");
  assert.deepEqual(await valuesOf(page, 31), ["150"]);
  await show(page, "collective=reduce-scatter");
  assert.match(await textOf(page, ".status"), /· correct ✓$/);
  await show(page, "ranks=4&flaw=drop&step=6");
  assert.match(await textOf(page, ".caption"), /^Done: .* not correct/);
});

test("capsules that travel side by side say less rather than cover each other", SOAK_ONLY, async () => {
  const page = await world.open("algorithm=naive&ranks=8");
  const boxes = await page.locator("allreduce-playground").evaluate(async (element) => {
    element.setAttribute("speed", "0.25");
    await element.ready;
    element.play();
    while (element.playing) {
      await new Promise(requestAnimationFrame);
      const moving = element.shadowRoot.querySelectorAll('.floor > .flight[opacity="1.00"] .capsule');
      if (moving.length > 0) return [...moving].map((each) => each.getBoundingClientRect().toJSON());
    }
  });
  assert.equal(boxes.length, 7);
  // Half way up the fan, its routes are half as far apart as the cards at its foot.
  const [one, next] = await Promise.all(
    [1, 2].map((rank) => page.locator(`.rank[data-participant="${rank}"]`).boundingBox()),
  );
  assert.ok(boxes.every(({ width }) => width < (next.x - one.x) / 2));
  assert.match(await textOf(page, ".flight"), /\d/);
});

test("a pipeline is drawn with few segments, on Workers too, and costed as the API costs it", async () => {
  const page = await world.open("algorithm=double-binary-tree&ranks=8&speed=16");
  const { seconds, steps } = await cost({ algorithm: "double-binary-tree", ranks: 8 });
  const shownSteps = () => page.$eval("allreduce-playground", (element) => element.steps);
  assert.deepEqual([await shownSteps(), steps], [16, 96]);
  assert.match(
    await textOf(page, ".pipeline-note"),
    /Each tree is drawn with 2 segments.* for 22, which take 96 steps/,
  );
  assert.equal(await textOf(page, ".total strong"), `${(seconds * 1e3).toPrecision(4)} ms`);
  await press(page, "Play");
  await shows(page, ".status", "Ran on 8 Workers");
  assert.equal(await shownSteps(), 16);

  await show(page, "algorithm=double-binary-tree&ranks=8&clock=model");
  assert.deepEqual([await shownSteps(), await page.locator(".pipeline-note").count()], [96, 0]);
});
