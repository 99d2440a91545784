import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../dist/api.js";
import { choose, press, ready, settingsOf, show, shows, textOf, usePlayground } from "../support/page.js";
import { isSoak, SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();

const FIND = "Find a better schedule";
const TORUS = { topology: "torus:3x3", ranks: "9", cut: "h0>h1", bytes: "1GB" };
const BROKEN = String(new URLSearchParams(TORUS));
const FOUND = `${BROKEN}&algorithm=synthesized`;

const ms = (seconds) => `${Number((seconds * 1e3).toPrecision(4))} ms`;
const offers = (page) => page.getByRole("button", { name: FIND }).count();
/** The number of arrowheads. */
const headsOf = async (page, selector) =>
  (await page.locator(`${selector} .head`).getAttribute("d")).split("z").length - 1;

test("the button finds a schedule, which is proved and played, and Back undoes it", async () => {
  const page = await world.open(BROKEN);
  const [ring, { full, small }] = [await api.simulate(TORUS), await api.synthesize(TORUS)];
  await shows(page, ".total", `${Number((ring.seconds / ring.lowerBound).toPrecision(3))} × the lower bound`);
  await press(page, FIND);
  await shows(page, ".message.synthesis", /Proved correct ✓.* \d+ trees/);
  await shows(page, ".cost-panel .total strong", ms(full.seconds));
  await shows(
    page,
    ".pipeline-note",
    `It takes ${ms(small.seconds)}, and the full schedule ${ms(full.seconds)}.`,
  );
  await shows(page, ".status", "Ran on 9 Workers");
  await shows(page, ".count", /Step [1-9]/);
  assert.equal(await offers(page), 0);
  assert.doesNotMatch(await textOf(page, ".workspace"), /extbook|Before \d/);
  await page.goBack();
  await ready(page);
  assert.deepEqual(await settingsOf(page), TORUS);
});

test("the button is offered once, and only where it can help", async () => {
  const page = await world.open("topology=switch");
  for (const [link, count] of [
    ["topology=switch", 0],
    ["topology=switch&timing=network&bytes=1GB", 0],
    ["topology=torus&ranks=9&bytes=1GB", 0],
    ["topology=torus&ranks=9&bytes=1GB&tab=network", 1],
    [`${BROKEN}&tab=network`, 1],
    [`${BROKEN}&axis=ranks&hide=cost`, 1],
    [`${BROKEN}&collective=broadcast`, 0],
    [`${BROKEN}&hide=synthesize`, 0],
    [`${BROKEN}&hide=algorithm`, 0],
    ["topology=torus&ranks=400&algorithm=binomial&timing=network&bytes=1GB", 0],
    // Where switches combine, the bound does not hold, but a time may still be far above it.
    ["preset=h100-rail&algorithm=nccl&ranks=16&tab=network", 0],
    ["preset=h100-rail&algorithm=nccl&ranks=16&slow=h8>rail0:10", 1],
    ["algorithm=parameter-server&timing=network&bytes=1GB", 1],
    ["algorithm=in-network&topology=switch&timing=network&bytes=1GB", 0],
  ]) {
    await show(page, link, [link.includes("hide=cost") ? ".impairments strong" : ".total"]);
    await page.locator(".total strong", { hasText: "…" }).waitFor({ state: "detached" });
    assert.equal(await offers(page), count, link);
  }
  assert.doesNotMatch(await textOf(page, ".cost-panel .total"), /lower bound/);
});

test("Cancel ends the Worker and returns to what was there", async () => {
  const large = {
    topology: "torus",
    ranks: "256",
    bytes: "1GB",
    algorithm: "binomial",
    tab: "network",
    hide: "cost",
  };
  const page = await world.open(String(new URLSearchParams(large)), { isOwnTab: true });
  const cancel = async () => {
    await page.locator(".message.synthesis progress:not([value='0'])").waitFor();
    const ended = Promise.any(
      page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve))),
    );
    await page.locator(".message.synthesis").getByRole("button", { name: "Cancel" }).click();
    await Promise.all([ended, ready(page)]);
    assert.equal(await page.locator(".message.synthesis, [role=alert]").count(), 0);
  };
  await press(page, FIND);
  await cancel();
  assert.deepEqual(await settingsOf(page), large);
  if (!isSoak) return;
  // A link has nothing to return to.
  await page.goto("about:blank");
  await page.goto(`${world.site.origin}/#topology=torus&ranks=256&bytes=1GB&algorithm=synthesized`);
  await cancel();
  assert.deepEqual(await settingsOf(page), { topology: "torus", ranks: "256", bytes: "1GB" });
});

test("the ratio leads to the links that set the bound", async () => {
  const slow = { topology: "line", ranks: "6", bytes: "1GB", slow: "h2>h3:10" };
  const [page, bound] = [await world.open(String(new URLSearchParams(slow))), await api.lowerBound(slow)];
  await page.getByRole("button", { name: "× the lower bound" }).click();
  await shows(page, ".overlay-words", bound.reason);
  assert.equal(await headsOf(page, ".in-cut"), 1);
  await press(page, "Loads");
  await shows(page, ".bottleneck", "h2>h3");
});

test("the trees are shown one at a time, and the loads before and after on one scale", async () => {
  const [page, { small, full, catalogue }] = [await world.open(FOUND), await api.synthesize(TORUS)];
  await press(page, "Trees");
  await shows(page, ".overlay-words", `Tree 1 of ${small.trees.length}.`);
  await press(page, "Previous tree");
  await shows(page, ".pane", `Up to rank ${small.trees.at(-1).root}`);
  await shows(page, ".overlay-words", `The full schedule has ${full.trees.length} trees`);
  await press(page, "Show the full schedule");
  await shows(page, ".overlay-words", `Tree 1 of ${full.trees.length}.`);
  await choose(page, "Tree", "full:2");
  await shows(page, ".overlay-words", `Tree 2 of ${full.trees.length}.`);
  assert.deepEqual([await headsOf(page, ".way-up"), await headsOf(page, ".way-down")], [8, 8]);
  const [{ from, to }] = full.trees[1].up;
  await page
    .locator(".pane text", { hasText: new RegExp(`^${from}$`) })
    .first()
    .click({ force: true });
  await shows(page, ".legend", `Up: ${from} → ${to}`);

  await press(page, "Before and after");
  await shows(page, ".pane", `Best built-in: ${ms(catalogue.seconds)}`);
  const [before, after] = await page
    .locator(".pane")
    .evaluateAll((panes) =>
      panes.map((pane) =>
        Math.max(
          ...[...pane.querySelectorAll(".lane:not(.impaired)")].map((lane) =>
            lane.getAttribute("stroke-width"),
          ),
        ),
      ),
    );
  assert.ok(after < 0.8 * before, `${after} against ${before}`);
  const svg = await api.exportAs("svg", { ...(await settingsOf(page)), view: "network" });
  assert.ok(svg.includes(`Synthesized: ${ms(full.seconds)}`));
  const [heading] = (await api.exportAs("csv", { ...TORUS, algorithm: "synthesized", view: "cost" })).split(
    "\n",
  );
  assert.ok(heading.split("(s)")[1].includes(catalogue.algorithm), heading);

  // No trees are made for a broadcast.
  await choose(page, "Collective", "broadcast");
  await shows(page, ".bottleneck", "Network model");
  await shows(page, ".count", "Step 0");
  assert.equal(await page.locator(".overlay-words").count(), 0);
});

test("on a phone, the button in the bound's picture leads to watching the schedule", async () => {
  const page = await world.open(`${BROKEN}&tab=network&overlay=bound`, { isOwnTab: true });
  await page.setViewportSize({ width: 360, height: 640 });
  await page.locator("[data-phone] .overlay-bar .find").click();
  await shows(page, ".message.synthesis", "Proved correct");
  await shows(page, ".count", /Step [1-9]/);
  assert.equal((await settingsOf(page)).overlay, undefined);
  const button = await page.locator(".rounds :is(.play, .pause)").elementHandle();
  await page.waitForFunction((each) => each.getBoundingClientRect().bottom <= innerHeight, button);
  assert.doesNotMatch(await textOf(page, ".split"), /contention/);
});

test("the pickers keep what was chosen while a schedule is sought", async () => {
  const page = await world.open("topology=torus&ranks=9&algorithm=synthesized&hide=cost");
  await page.getByLabel("Ranks", { exact: true }).selectOption("256");
  await page.getByLabel("Size per rank").selectOption("16 GiB");
  await page.locator(".message.synthesis progress").waitFor();
  const shown = await page.locator(".sentence select").evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(shown.slice(2, 4), ["16 GiB", "256"]);
  await press(page, "Cancel");
  await ready(page);
  assert.equal(await page.getByLabel("Ranks", { exact: true }).inputValue(), "9");
});

test("a race plays the small version at its own time, and a rival has a curve", async () => {
  // Its full schedule has too many chunks for the stage.
  const torus = { ...TORUS, topology: "torus:4x4", ranks: "16", alpha: "1us" };
  const link = new URLSearchParams(torus);
  const [page, { small, full }] = await Promise.all([
    world.open(`${link}&compare=synthesized&step=999`),
    api.synthesize(torus),
  ]);
  await shows(page, ".side", `it finishes first, in ${ms(small.seconds)}`);
  await shows(page, ".pipeline-note", `small version, which takes ${ms(small.seconds)}`);
  await shows(page, ".figures tr:last-child", ms(full.seconds));
  await show(page, `${link}&rivals=synthesized`, [".curve.series-1"]);
  assert.ok((await page.locator(".curve.series-1").getAttribute("d")).split("L").length > 3);
  assert.ok(
    (await page.locator(".chart .picture").getAttribute("aria-label")).includes(
      `Synthesized ${ms(full.seconds)}`,
    ),
  );
});

test("dragging the size ends with that size's schedule, and the page names a built-in winner", async () => {
  const page = await world.open(FOUND);
  const slider = page.getByLabel("Size on the chart");
  for (let presses = 0; presses < 6; presses++) await slider.press("ArrowLeft");
  await ready(page);
  const { seconds } = await api.simulate(await settingsOf(page));
  await shows(page, ".cost-panel .total strong", ms(seconds));
  const plain = { topology: "switch", ranks: "8", bytes: "64", algorithm: "synthesized" };
  const { algorithm, notes } = await api.simulate(plain);
  assert.notEqual(algorithm, "synthesized");
  await show(page, String(new URLSearchParams(plain)));
  await shows(page, ".message", notes[0]);
  assert.equal(await page.getByLabel("Algorithm", { exact: true }).inputValue(), "synthesized");
});

test("what cannot be synthesized is refused, and the input stays", async () => {
  const page = await world.open();
  for (const [link, words] of [
    ["algorithm=synthesized&ranks=300&hide=cost,network", /256/],
    ["algorithm=binomial&compare=synthesized&ranks=300&hide=cost,network", /^compare.*256/i],
    ["algorithm=binomial&rivals=synthesized&ranks=300&hide=cost,network", /^rivals.*256/i],
    ["algorithm=synthesized&topology=line&cut=h1>h2", /disconnected/],
    ["algorithm=synthesized&collective=broadcast", /broadcast/],
  ]) {
    await show(page, link, ["[role=alert]", ".panels"]);
    assert.match(await textOf(page, "[role=alert]"), words);
    assert.deepEqual(await settingsOf(page), Object.fromEntries(new URLSearchParams(link)));
  }
});

test("a schedule file gives way to a synthesized schedule, and Undo brings it back", SOAK_ONLY, async () => {
  const schedule = (await api.exportAs("json", { ranks: 9 })).trim();
  const page = await world.open();
  await show(page, String(new URLSearchParams({ ...TORUS, schedule })), [".find"]);
  await press(page, FIND);
  await shows(page, ".message.synthesis", "Proved correct");
  await press(page, "Undo");
  await ready(page);
  assert.equal((await settingsOf(page)).schedule, schedule);
});

test("it runs live, and a fault stops it", SOAK_ONLY, async () => {
  const small = "topology=mesh:2x2&ranks=4&algorithm=synthesized:trees=2&bytes=4KiB&speed=16";
  const page = await world.open(`${small}&mode=live`);
  await press(page, "Play");
  await shows(page, ".status", "ranks agree ✓");
  await show(page, `${small}&timeout=200ms&fault=kill:rank=2,step=1`);
  await press(page, "Play");
  await shows(page, ".status", "failed ✗");
});
