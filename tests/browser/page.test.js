import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue, cost } from "../../dist/api.js";
import {
  choose,
  enter,
  frames,
  openMore,
  press,
  ready,
  show,
  shows,
  textOf,
  usePlayground,
  valuesOf,
} from "../support/page.js";
import { isSoak, SEED } from "../support/soak.js";

const world = usePlayground();

test("a newcomer presses Play and watches a ring that ran on four Workers", async () => {
  const page = await world.open();
  assert.deepEqual(await valuesOf(page, 1), ["10", "20", "30", "40"]);
  assert.match(await textOf(page, ".total"), /^3\.78 ms/);
  assert.equal(page.workers().length, 0);
  await choose(page, "Speed", "4");
  await press(page, "Play");
  await page.getByText("Ran on 4 Workers · 24 messages · ranks agree").waitFor();
  await page.getByText("Step 6 of 6").waitFor();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  for (const rank of [0, 1, 2, 3])
    assert.deepEqual(await valuesOf(page, rank), ["1111", "2222", "3333", "4444"]);
});

test("messages travel along their links, and Pause holds them there", async () => {
  const page = await world.open();
  await press(page, "Play");
  const place = () => page.locator(".flight").first().getAttribute("transform");
  const first = await place();
  await page.locator(`.flight:not([transform="${first}"])`).nth(3).waitFor();
  await press(page, "Pause");
  const held = await place();
  await frames(page, 10);
  assert.equal(await place(), held);
});

test("buttons, keys and the scrubber step both ways", async () => {
  const page = await world.open();
  await press(page, "Next step");
  await press(page, "Next step");
  assert.match(await textOf(page, ".caption"), /^Reduce-scatter: .* holds 3 of the 4 contributions\.$/);
  await press(page, "Previous step");
  assert.deepEqual(await valuesOf(page, 1), ["11", "20", "30", "40"]);
  for (const [key, step] of [
    ["End", 6],
    ["ArrowLeft", 5],
    ["PageUp", 4],
    ["Home", 0],
    ["ArrowRight", 1],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await textOf(page, ".count"), `Step ${step} of 6`);
  }
  await page.getByRole("slider", { name: "Step" }).click();
  assert.equal(await textOf(page, ".count"), "Step 3 of 6");
});

test("the address holds the whole state", async () => {
  const page = await world.open();
  await choose(page, "Algorithm", "halving-doubling");
  await choose(page, "Ranks", "6");
  await press(page, "Details");
  await press(page, "By ranks");
  await press(page, "Switch to the dark theme");
  await press(page, "Next step");
  await page.waitForURL(/step=1/);
  await page.locator(".parked").waitFor();
  const again = await world.visit(page.url());
  assert.equal(await textOf(again, ".app"), await textOf(page, ".app"));
  assert.equal(await again.locator(".app").getAttribute("data-theme"), "dark");
  await page.evaluate(() => location.assign("#algorithm=naive&ranks=3&step=2"));
  await page.getByText("Step 2 of 2").waitFor();
});

test("typed inputs are run and checked against the exact sum", async () => {
  const page = await world.open("ranks=4");
  await openMore(page);
  await enter(page, /^Inputs/, "1.5, 2\n3, 4\n5, 6");
  await choose(page, "Other views", "results");
  assert.equal(await page.getByRole("row", { name: /9\.5, 12 ✓ equals the exact result/ }).count(), 3);
});

test("bad input shows its cause beside the control and keeps the picture and the text", async () => {
  const page = await world.open("step=2");
  const before = await valuesOf(page, 0);
  await openMore(page);
  await enter(page, /^Inputs/, "1 2\n3 <b>x</b>");
  assert.match(await textOf(page, ".values [role=alert]"), /"<b>x<\/b>" in line 2 is not a number/);
  assert.equal(await page.getByLabel(/^Inputs/).inputValue(), "1 2\n3 <b>x</b>");
  assert.deepEqual(await valuesOf(page, 0), before);
  await enter(page, /^Inputs/, "");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a broken link still draws what it can", async () => {
  const page = await world.open("algorithm=rign&ranks=3");
  assert.match(await textOf(page, "[role=alert]"), /Did you mean ring\?/);
  assert.equal(await page.locator(".rank").count(), 3);
});

test("a scenario too large for the stage is still costed", async () => {
  const page = await world.open("ranks=512&alpha=1us&bandwidth=24GB/s&bytes=8MB");
  assert.match(await textOf(page, ".cost-panel .total"), /^1\.687 ms/);
  await choose(page, "Other views", "results");
  assert.match(await textOf(page, ".run-panel .notice"), /up to 32 ranks/);
});

test("the chart marks crossovers, takes hardware with units and follows a drag", async () => {
  const page = await world.open("ranks=8");
  await press(page, "Details");
  assert.match(await textOf(page, ".chart"), /Ring overtakes Binomial tree at 247 KiB/);
  await openMore(page);
  await enter(page, "W, bandwidth", "400 Gb/s");
  assert.equal(await textOf(page, ".numbers"), "14 × 5 µs + 1.75 × 64 MiB ÷ 50 GB/s");
  const { x, y, width } = await page.getByRole("slider", { name: "Size on the chart" }).boundingBox();
  await page.mouse.move(x + width - 5, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 40, { steps: 4 });
  await page.mouse.up();
  await ready(page);
  assert.equal(await textOf(page, ".numbers"), "14 × 5 µs + 1.75 × 1 MiB ÷ 50 GB/s");
});

test("node ids name the ranks of a tree", async () => {
  const page = await world.open("algorithm=tree&topology=tree");
  await openMore(page, true);
  await enter(page, "Node ids", "40, 7, 12");
  assert.match(await textOf(page, '.rank[data-participant="0"]'), /id 7/);
  assert.match(await textOf(page, '.rank[data-participant="2"]'), /id 40/);
});

test("with 32 ranks, selecting one shows its slots and values", async () => {
  const page = await world.open("topology=ring&ranks=32&step=3");
  await page.locator('.rank[data-participant="5"]').click();
  const slots = page.locator(".inspector").getByRole("img", { name: "ranks 2 to 5" });
  await slots.first().waitFor();
  assert.equal(await slots.count(), 1);
});

test("no cards overlap or leave the stage, for any algorithm, topology and screen", async () => {
  const { algorithms, topologies } = await catalogue();
  const all = algorithms.flatMap(({ name, collectives }, index) =>
    [2, 7, 16, 32].map((ranks, turn) => ({
      algorithm: name,
      collective: collectives[0],
      ranks,
      step: 2,
      topology: topologies[(index + turn) % topologies.length].name,
    })),
  );
  const costs = await Promise.all(all.map(({ step: _, ...scenario }) => cost(scenario).catch(() => null)));
  const possible = all.filter((_, index) => costs[index] !== null);
  assert.ok(possible.length > 0.9 * all.length);
  for (const [screen, viewport] of [
    { width: 1280, height: 800 },
    { width: 360, height: 740 },
  ].entries()) {
    // One in seventeen, so that the four numbers of ranks take turns.
    const cases = possible.filter((_, index) => isSoak || (index + screen + SEED) % 17 === 0);
    const page = await world.open("rivals=", { viewport });
    const faults = await page.evaluate(async (scenarios) => {
      const element = document.querySelector("allreduce-playground");
      const found = [];
      for (const scenario of scenarios) {
        for (const [key, value] of Object.entries(scenario)) element.setAttribute(key, value);
        await element.ready;
        // One frame measures the stage, and the next draws to that measure.
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        const boxes = (selector) =>
          [...element.shadowRoot.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
        const [[stage], cards] = [boxes(".stage"), boxes(".rank-card")];
        const overlap = (a, b) =>
          a !== b &&
          a.left < b.right - 1 &&
          b.left < a.right - 1 &&
          a.top < b.bottom - 1 &&
          b.top < a.bottom - 1;
        const isOut = (card) =>
          card.left < stage.left ||
          card.right > stage.right ||
          card.top < stage.top ||
          card.bottom > stage.bottom;
        const isWide = element.shadowRoot.querySelector(".app").scrollWidth > innerWidth;
        if (
          isWide ||
          cards.length < scenario.ranks ||
          cards.some((card) => isOut(card) || cards.some((other) => overlap(card, other)))
        )
          found.push(scenario);
      }
      return found;
    }, cases);
    assert.deepEqual(faults, [], `at ${viewport.width} px`);
  }
});

test("any number of ranks can be typed, by way of the picker", async () => {
  const page = await world.open("topology=switch&inputs=1;2;3");
  await choose(page, "Ranks", "Other…");
  await page.locator("#ranks:focus").waitFor();
  await enter(page, "P, ranks", "48");
  assert.equal(await page.getByLabel("Ranks", { exact: true }).inputValue(), "48");
  assert.match(await textOf(page, ".messages"), /This also reset the inputs/);
});

test("rare settings are folded away unless one is set or wrong, and the closed panel counts what is set", async () => {
  const page = await world.open("topology=switch");
  await openMore(page);
  assert.equal(await page.getByLabel("Routing").isVisible(), false);
  await show(page, "topology=switch&latency=soon");
  await shows(page, ".rare[open] [role=alert]", "soon");
  await enter(page, "Delay of a link", "");
  assert.ok(await page.getByLabel("Delay of a link").isVisible());
  await enter(page, "α, start-up", "1 ms");
  await choose(page, "Operator", "max");
  await press(page, "Less");
  assert.equal(await textOf(page, ".more-button"), "More (2 set)");
});

test("the examples for slow links and cut cables are links of the network that is shown", async () => {
  const page = await world.open();
  await openMore(page);
  for (const [link, name] of [
    ["topology=torus&ranks=9", "h0>h1"],
    ["preset=h100-rail", "h0>node0"],
  ]) {
    await show(page, link, [`#cut[placeholder="e.g. ${name}"]`]);
    await enter(page, "Slow links", (await page.locator("#slow").getAttribute("placeholder")).slice(5));
    await shows(page, ".impairments", `${name} 10× slower`);
  }
});

test("the results say when the run is smaller than the size that is timed", async () => {
  const page = await world.open("tab=results");
  await shows(page, ".scale-note", /a vector of 4 elements\..* for 64 MiB/);
  await show(page, "tab=results&count=8", [".results"]);
  assert.equal(await page.locator(".scale-note").count(), 0);
});
