import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, press, shows, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();

const faultOf = (page) => page.locator("allreduce-playground").getAttribute("fault");

test("a rank that is killed by a click loses its Worker, is named by all, and can be left out", async () => {
  const page = await world.open("topology=ring&speed=2");
  await press(page, "Live");
  await page.locator(".flight .capsule").first().waitFor();
  assert.equal(page.workers().length, 4);
  const closed = Promise.race(
    page.workers().map((worker) => new Promise((resolve) => worker.once("close", resolve))),
  );
  await page.locator('.rank[data-participant="2"]').click();
  await press(page, "Kill");
  await closed;
  await shows(page, ".stage", "waits for 2");
  await shows(page, "[role=alert]", "peer-lost: Rank 2 is lost: it has died.");
  assert.equal((await textOf(page, ".stage")).match(/peer-lost: 2/g).length, 3);
  assert.match(await faultOf(page), /^kill:rank=2,step=\d$/);
  await press(page, "Run again without it");
  await shows(page, ".caption", "it ran on 3 Workers, and the ranks agree. The first element is 1011.");
  assert.match(await textOf(page, ".stage"), /id 0.*id 1.*id 3/);
});

test("a link with a fault plays it live, and a slow rank is not taken for a lost one", async () => {
  const page = await world.open("fault=delay:rank=1,step=2,by=1.5s&timeout=0.5s&speed=8");
  await press(page, "Play");
  await shows(page, ".caption", /2 waits for 1/);
  await shows(page, ".caption", "The first element is 1111.");
});

test("a message is dropped by a click while the run is paused, and its sender is blamed", {
  timeout: 60_000,
}, async () => {
  const page = await world.open("mode=live&algorithm=binomial&ranks=2&topology=line&timeout=0.5s");
  // The page itself presses Pause, as soon as the message is clear of the ranks, so a busy machine cannot miss that.
  await page.getByRole("button", { name: "Play", exact: true }).evaluate(async (button) => {
    const boxes = (selector) =>
      [...button.getRootNode().querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
    const isClear = (one) =>
      boxes(".rank-card").every(
        (card) =>
          one.right < card.left || card.right < one.left || one.bottom < card.top || card.bottom < one.top,
      );
    button.click();
    while (!boxes(".flight .capsule").some(isClear)) await new Promise(requestAnimationFrame);
    button.click();
  });
  // These last longer than the run's timeout, which must not count while it is paused.
  await frames(page, 42);
  const { x, y, width, height } = await page.locator(".flight .capsule").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await shows(page, "[role=alert]", "Rank 1 is lost to rank 0: its message of step 1 never came.");
  assert.equal(await faultOf(page), "drop:rank=1,step=1,to=0");
});

test("another shape is given by keyboard, and no Worker is left after live mode", async () => {
  const page = await world.open("mode=live&shape=4x5");
  await page.getByLabel("Select a rank").selectOption("3");
  await press(page, "Wrong shape");
  await shows(page, "[role=alert]", "incoherent-tensor: Rank 3 holds 5×4 f32, but the others hold 4×5 f32.");
  await page.getByRole("button", { name: /^Remove / }).click();
  await press(page, "Play");
  await page.locator(".flight .capsule").first().waitFor();
  const closed = page.workers().map((worker) => new Promise((resolve) => worker.once("close", resolve)));
  await press(page, "Live");
  await Promise.all(closed);
  await shows(page, ".count", "Step 0 of 6");
});

test("the Workers tab times each rank of two algorithms, and measures the browser", async () => {
  const page = await world.open(
    "tab=workers&algorithm=intercomm-serial&compare=intercomm-exchange&ranks=2&combine=1ms&repeat=3",
  );
  await press(page, "Time a run");
  await shows(page, ".results", /intercomm-serial, 2 Workers.*intercomm-exchange, 2 Workers.*Rank 1/s);
  await press(page, "Measure this browser");
  await page.getByRole("progressbar", { name: "Measuring" }).waitFor();
  await shows(
    page,
    ".report",
    /Measured on this machine, not on a network: .* postMessage between 2 Workers.* α = /,
  );
  assert.equal((await page.locator(".measured .mark").getAttribute("d")).match(/z/g).length, 8);
});
