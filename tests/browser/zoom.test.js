import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { overlapsIn } from "../support/overlaps.js";
import { frames, press, show, shows, usePlayground } from "../support/page.js";

const world = usePlayground();

const label = (page, text) => page.locator(".network text").getByText(text, { exact: true });

/** Finds and measures in one go, because a new drawing reuses a label's element for another label. */
async function boxOf(page, text) {
  const box = await page.waitForFunction((text) => {
    const labels = document
      .querySelector("allreduce-playground")
      .shadowRoot.querySelectorAll(".network text");
    return [...labels]
      .find((each) => each.textContent === text)
      ?.getBoundingClientRect()
      .toJSON();
  }, text);
  return box.jsonValue();
}

const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

const centreOf = async (page, text) => middleOf(await boxOf(page, text));

const gap = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

const isZoomed = async (page) => (await page.locator(".zoom[data-zoomed]").count()) === 1;

/** Waits until the picture is no longer a stretched copy of an earlier one. */
const redrawn = (page) =>
  page.locator('.zoom[data-zoomed] .picture > g[transform^="matrix(1 0 0 1 "]').waitFor();

async function embedded(options) {
  const url =
    world.site.page(`<!doctype html><link rel="icon" href="data:,"><meta name="viewport" content="width=device-width">
    <script src="/allreduce-playground.js"></script>
    <allreduce-playground view="network" topology="torus" ranks="16"></allreduce-playground><div style="height:3000px"></div>`);
  const page = await world.visit(url, options);
  await label(page, "5").waitFor();
  return page;
}

test("the wheel scrolls the host page, and with Ctrl it zooms about the pointer and keeps text at its size", async () => {
  const page = await embedded();
  const [start, { height }] = [await centreOf(page, "5"), await boxOf(page, "5")];
  const apart = gap(start, await centreOf(page, "6"));
  await page.mouse.move(...start);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await redrawn(page);
  const now = await centreOf(page, "5");
  assert.ok(gap(now, start) < 8);
  assert.ok(gap(now, await centreOf(page, "6")) > 1.35 * apart);
  assert.ok(Math.abs((await boxOf(page, "5")).height - height) < 1);
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.mouse.wheel(0, 60);
  await page.waitForFunction(() => scrollY === 60);
  assert.ok(gap(await centreOf(page, "5"), [now[0], now[1] - 60]) < 1);
});

test("a pinch zooms, and one finger still scrolls the host page", async () => {
  const page = await embedded({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  const session = await page.context().newCDPSession(page);
  const [x, y] = middleOf(await page.locator(".zoom-frame").boundingBox());
  const swipe = async (fingers) => {
    for (let step = 0; step <= 8; step++) {
      const touchPoints = fingers(step).map(([x, y], id) => ({ x, y, id }));
      await session.send("Input.dispatchTouchEvent", {
        type: step ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await swipe((step) => [-1, 1].map((side) => [x, y + side * (30 + 6 * step)]));
  await redrawn(page);
  assert.deepEqual(await page.evaluate(() => [scrollY, visualViewport.scale]), [0, 1]);
  await swipe((step) => [[x, y - 12 * step]]);
  await page.waitForFunction(() => scrollY > 30);
});

for (const theme of ["light", "projector"])
  test(`a drag moves a zoomed picture and selects nothing, and a click selects what is under it (${theme})`, async () => {
    const page = await world.open(`topology=torus&ranks=25&view=network&theme=${theme}`);
    await label(page, "12").waitFor();
    await press(page, "Zoom in");
    await redrawn(page);
    await frames(page, 3);
    const [x, y] = await centreOf(page, "12");
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x - 70, y - 30, { steps: 4 });
    await page.mouse.up();
    await frames(page, 2);
    assert.ok(gap(await centreOf(page, "12"), [x - 70, y - 30]) < 2);
    assert.equal(await page.locator(".selection").count(), 0);
    await page.mouse.click(x - 70, y - 30);
    await shows(page, ".selection", "Rank 12");
  });

test("keys zoom until ranks have numbers, and the zoom lasts as long as the network does", async () => {
  const link = "topology=rail&ranks=512&algorithm=halving-doubling&tab=network";
  const page = await world.open(link);
  await label(page, "Rail 0").waitFor();
  assert.equal(await label(page, "256").count(), 0);
  await page.getByRole("button", { name: "Zoom in" }).focus();
  for (let times = 0; times < 5; times++) await page.keyboard.press("+");
  const [before] = await centreOf(page, "256");
  await label(page, "Node 32").waitFor();
  const frame = await page.locator(".network .picture").boundingBox();
  const { x } = await boxOf(page, "Rail 0");
  assert.ok(x >= frame.x && x < frame.x + 20, "the rails keep their names in sight");
  assert.deepEqual((await overlapsIn(page.locator(".network .picture"))).problems, []);
  assert.ok((await page.locator(".network text").count()) < 150);
  await page.evaluate(axe.source);
  assert.deepEqual((await page.evaluate(() => window.axe.run())).violations, []);
  await page.keyboard.press("Shift+ArrowRight");
  await frames(page, 2);
  assert.ok((await centreOf(page, "256"))[0] < before - 100);
  assert.equal(await page.locator("allreduce-playground").evaluate((element) => element.step), 0);

  await press(page, "Show all");
  assert.equal(await isZoomed(page), false);
  await page.keyboard.press("Enter");
  await show(page, `${link}&slow=h0>rail0:2`);
  assert.equal(await isZoomed(page), true);
  await show(page, link.replace("rail", "cluster"));
  assert.equal(await isZoomed(page), false);
});

test("on a phone, every rail of a zoomed network keeps its name", async () => {
  const page = await world.open("topology=rail&ranks=512&algorithm=halving-doubling&tab=network", {
    viewport: { width: 360, height: 740 },
  });
  await page.locator(".row-name").first().waitFor();
  await page.getByRole("button", { name: "Zoom in" }).focus();
  for (let times = 0; times < 4; times++) await page.keyboard.press("+");
  await label(page, "Node 32").waitFor();
  assert.deepEqual(
    await page.locator(".row-name").allTextContents(),
    [0, 1, 2, 3, 4, 5, 6, 7].map((rail) => `Rail ${rail}`),
  );
});
