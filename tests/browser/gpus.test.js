import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, press, settingsOf, show, shows, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();

test("on GPUs the prediction leads, unless something is harmed or NCCL does not run", async () => {
  const page = await world.open();
  await choose(page, "Topology", "preset h100-node");
  assert.equal((await settingsOf(page)).algorithm, "nccl");
  await shows(page, ".formula", /Predicted, if healthy.*Simulated.*busbw.*likely choice: NVLS/s);
  assert.equal(await page.locator(".chart .band").count(), 1);
  assert.doesNotMatch(await textOf(page, ".formula"), /Outside the data|Textbook/);

  await choose(page, "Ranks", "100000");
  await shows(page, ".formula", /Predicted, if healthy.*Outside the data/s);
  await choose(page, "Ranks", "16");
  await press(page, /^More/);
  await choose(page, "GPU", "a100");
  await choose(page, "Fabric", "efa");
  assert.deepEqual(await settingsOf(page), { algorithm: "nccl", gpu: "a100", fabric: "efa", ranks: "16" });

  await show(page, "preset=h100-rail&algorithm=nccl&late=3:1ms");
  await shows(page, ".formula", /Network model.*On a healthy machine, NCCL is predicted to take/s);
  await show(page, "preset=h100-rail");
  await shows(page, ".formula", /only 1 of a node's 8 NICs/);
});

test("a single panel opens on the prediction, and what cannot be drawn has no player", async () => {
  const page = await world.open("preset=h100-rail&algorithm=nccl", { viewport: { width: 360, height: 700 } });
  await shows(page, ".formula", /Predicted.*busbw.*8 NICs of 400 Gb\/s/s);
  const { y, height } = await page.locator(".formula").boundingBox();
  assert.ok(y + height <= 700, `the prediction ends at ${y + height}`);
  await press(page, "Stage");
  await page.locator(".transport").waitFor();
  await page.setViewportSize({ width: 1280, height: 800 });
  await choose(page, "Ranks", "100000");
  await shows(page, ".formula", /Predicted.*12,500 nodes/s);
  for (const part of [".transport", ".run-panel"]) await page.locator(part).waitFor({ state: "detached" });
});

test("a rack and its prediction fit a frame that is 400 px tall", async () => {
  const page = await world.open("preset=nvl72&algorithm=nccl&hide=header", {
    viewport: { width: 900, height: 400 },
  });
  await shows(page, ".verdict-line", "bottleneck");
  await shows(page, ".formula", "Outside the data");
  const { y, height } = await page.locator(".transport").boundingBox();
  assert.ok(y + height <= 400, `the player ends at ${y + height}`);
});

test("the words on a slow link are not lost among the counts of shared ones", async () => {
  const page = await world.open("preset=h100-rail&algorithm=nccl&tab=network&slow=rail0>h16:2");
  await page.locator(".network .badge", { hasText: /^×/ }).first().waitFor();
  const badges = await page.locator(".network .badge").allTextContents();
  assert.ok(badges.includes("2× slower") && badges.length <= 7, `${badges}`);
});
