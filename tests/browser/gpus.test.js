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
