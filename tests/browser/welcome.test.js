// The page without a link, and the steps that it offers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, frames, press, ready, settingsOf, shows, textOf, usePlayground } from "../support/page.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();
const isPlaying = (page) => page.locator("allreduce-playground").evaluate((element) => element.playing);
const addressOf = (page) => page.evaluate(() => [location.hash, history.length]);
const moving = (page) => page.locator(".flight").first().waitFor();

async function assertPaused(page) {
  await ready(page);
  await frames(page, 3);
  assert.equal(await isPlaying(page), false);
}

test("the bare page plays through once, and leaves the address and the history alone", async () => {
  const page = await world.open("", { isOwnTab: true });
  const before = await addressOf(page);
  // Each frame then counts for the longest time that the clock allows.
  await page.evaluate(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request((now) => callback(now * 100));
  });
  await shows(page, ".count", "Step 6 of 6");
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  await assertPaused(page);
  assert.deepEqual(await addressOf(page), ["", before[1]]);
  assert.match(await textOf(page, ".welcome"), /^Allreduce gives every GPU/);
});

test("a link, a frame and reduced motion open paused", async () => {
  await assertPaused(await world.open("topology=ring"));
  await assertPaused(await world.open("", { reducedMotion: "reduce" }));
  const host = await world.visit(
    world.site.page(
      '<!doctype html><link rel="icon" href="data:,"><iframe src="/" width="900" height="400"></iframe>',
    ),
  );
  await assertPaused(host.frames()[1]);
  assert.equal(await host.frames()[1].locator(".welcome").count(), 0);
});

test("the visitor takes over, and coming back does not start it again", async () => {
  const page = await world.open("");
  await moving(page);
  await choose(page, "Size per rank", "1 MiB");
  await assertPaused(page);
  assert.equal(await page.locator(".welcome").count(), 0);
  await page.goBack();
  await page.locator(".welcome").waitFor();
  await assertPaused(page);
  await press(page, "Your cluster");
  await page.locator(".cluster-preview .mark.measured").first().waitFor();
  assert.equal(await page.locator(".stage").count(), 0);
  await press(page, "Explore");
  await assertPaused(page);

  const paused = await world.open("");
  await moving(paused);
  await press(paused, "Pause");
  await paused.waitForURL(/topology=switch&step=\d/);
  await assertPaused(paused);
});

test("the bare page has 22 buttons and pickers, and two pictures to drag on", async () => {
  const page = await world.open("", { reducedMotion: "reduce" });
  const count = (selector) => page.locator(selector).filter({ visible: true }).count();
  assert.deepEqual([await count("button, select, summary, a, textarea"), await count("input")], [22, 2]);
  const stage = await page.locator(".stage").boundingBox();
  await press(page, "Next step");
  for (const name of ["Speed", "Clock"]) await page.getByLabel(name, { exact: true }).waitFor();
  await page.getByRole("button", { name: "Live" }).waitFor();
  const { y, height } = await page.locator(".stage").boundingBox();
  assert.ok(y === stage.y && Math.abs(height - stage.height) < 1, "the stage moved");
});

test("a collective that the algorithm lacks brings one that works, says so, and can be undone", async () => {
  const page = await world.open();
  await choose(page, "Collective", "allgather");
  assert.equal(await page.locator(".decision").count(), 0);
  await choose(page, "Collective", "alltoall");
  assert.match(await textOf(page, ".decision"), /^The algorithm went from Ring to Pairwise\. Undo$/);
  assert.equal(await page.getByRole("alert").count(), 0);
  await press(page, "Undo");
  assert.deepEqual(await settingsOf(page), { collective: "allgather", topology: "ring" });
});

test("no choice of a topology or a rival strands an algorithm that needs switches", SOAK_ONLY, async () => {
  const page = await world.open("algorithm=in-network&topology=switch");
  await choose(page, "Topology", "preset ethernet-lab");
  assert.equal((await settingsOf(page)).algorithm, "in-network");
  await choose(page, "Topology", "dgx-1");
  await shows(page, ".decision", /^The algorithm went from In-network to Ring\./);
  await press(page, "+ Compare");
  await choose(page, "Compared algorithm", "in-network");
  await shows(page, ".decision", /The topology went from .* to a switch/);
  await choose(page, "Topology", "mesh");
  await shows(page, ".decision", /This also reset the compared algorithm/);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("the focus survives Compare, the menu and its dialogs", async () => {
  const page = await world.open();
  for (const [pressed, role, name] of [
    ["+ Compare", "combobox", "Compared algorithm"],
    ["Stop comparing", "button", "+ Compare"],
  ]) {
    await press(page, pressed);
    await page.getByRole(role, { name }).and(page.locator(":focus")).waitFor();
  }
  await press(page, "Export");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await textOf(page, "summary:focus"), "Menu");
});

test("the chart rests on one rival, and has its detail for a click or a link that asks", async () => {
  const page = await world.open();
  const parts = () =>
    Promise.all(
      [".curve", ".crossover", ".shortcut"].map((part) => page.locator(`.cost-panel ${part}`).count()),
    );
  assert.deepEqual(await parts(), [2, 1, 0]);
  await press(page, "Details");
  await page.locator(".mark").first().waitFor();
  assert.deepEqual(await parts(), [4, 2, 1]);
  await press(page, "Details");
  assert.deepEqual([await parts(), await settingsOf(page)], [[2, 1, 0], { topology: "ring" }]);
  for (const link of ["view=cost", "hide=tabs", "axis=ranks"]) {
    await page.evaluate((fragment) => location.assign(`#${fragment}`), link);
    await page.locator(".shortcut").waitFor();
    await page.goBack();
    await page.locator(".shortcut").waitFor({ state: "detached" });
  }
  await page.goForward();
  await press(page, "By size");
  await ready(page);
  assert.deepEqual(await parts(), [4, 2, 1]);
});

test("each question has a picture and opens its scenario, with an answer that lasts as long as that does", async () => {
  const page = await world.open("");
  await press(page, "Pick a question");
  await page.locator(".gallery [aria-busy=false]").waitFor();
  assert.equal(await page.locator(".gallery .picture:has(path)").count(), 14);
  const slow = "What does one slow link cost?";
  await press(page, slow);
  await shows(page, ".answer:focus", "9.9 times as long");
  await page.goBack();
  await shows(page, ".gallery :focus", slow);
  await page.goForward();
  await page.reload();
  await shows(page, ".answer", "9.9 times as long");
  await choose(page, "Ranks", "6");
  assert.doesNotMatch(await textOf(page, ".answer"), /times as long/);
  await press(page, "Show that one");
  await shows(page, ".answer", "9.9 times as long");
  await press(page, "Share");
  await shows(page, ".contents-list", "question slow-link");
});

test("the question about training is answered in Training, from wherever its link leads", async () => {
  const page = await world.open("question=training");
  await press(page, "Show that one");
  await shows(page, ".answer", "17% of its time");
  await shows(page, ".step-panel", "(17%)");
  await choose(page, "Tokens", "8192");
  await press(page, "Show that one");
  await shows(page, ".step-panel", "(17%)");
});
