import assert from "node:assert/strict";
import { test } from "node:test";
import { press, show, textOf, usePlayground, valuesOf } from "../support/page.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();

const sized = (width, height) => ({ viewport: { width, height }, reducedMotion: "reduce" });
const PHONE = sized(360, 640);

/** The texts of the parts that are cut off by the screen's edge or covered. */
function outOfSight(parts) {
  return parts.evaluateAll((all) =>
    all.flatMap((part) => {
      const { left, right, top, height } = part.getBoundingClientRect();
      const isAt = (x) => part.contains(part.getRootNode().elementFromPoint(x, top + height / 2));
      return isAt(left + 2) && isAt(right - 2) ? [] : part.textContent;
    }),
  );
}

test("a value is shown in full, or marked as rounded", async () => {
  const page = await world.open("topology=ring", sized(1280, 800));
  const inputs = "dtype=f64&inputs=1000.25 50000.5 2237.57;1237.5 50002.25 0&step=2";
  await show(page, inputs);
  assert.deepEqual((await valuesOf(page, 0)).join(" ").split(/\s/), ["2237.75", "100002.75", "2237.57"]);
  await show(page, `${inputs}&tab=grid`);
  assert.match(await textOf(page, ".grid"), /2237\.75 100002\.75 ✓ 2237\.57 ✓/);

  await page.setViewportSize(PHONE.viewport);
  const sums = ["0.123456789012", "-9876543.21098", "100002.750001", "1.99999999999"];
  await show(page, `dtype=f64&inputs=${sums.join(" ")};0 0 0 0;0 0 0 0;0 0 0 0&step=6`);
  const shown = await valuesOf(page, 0);
  assert.equal(shown.length, sums.length);
  for (const [at, text] of shown.entries()) {
    assert.match(text, /^≈/);
    assert.ok(Math.abs(Number(text.slice(1).replace("−", "-")) / Number(sums[at]) - 1) < 0.01, text);
  }

  await show(page, "dtype=i64&inputs=9007199254740993;0&step=2");
  assert.match((await valuesOf(page, 0))[0], /^(9007199254740993|≈9[.\d]*e15)$/);

  const lesson =
    "---\nversion: 1\ntitle: Sums\ncases:\n  one:\n    inputs: 1000.25 50000.5; 1237.32 50002.25\n---\nIt is {{one.run.outputs.0}}.";
  await show(page, String(new URLSearchParams({ lesson })));
  await page.getByText("It is ≈2237.57, 100002.75.").waitFor();
});

test("a phone shows a rank's values, and the time and busbw of every table", SOAK_ONLY, async () => {
  const page = await world.open("step=2", PHONE);
  await page.locator(".rank").getByText("Rank 1", { exact: true }).click();
  const values = page.locator(".inspector .cell span");
  await values.first().waitFor();
  assert.deepEqual(await values.allTextContents(), ["11", "20", "30", "4044"]);
  assert.deepEqual(await outOfSight(values), []);
  await press(page, "Close Rank 1");

  await show(page, "compare=naive");
  const times = page.locator(".figures td").filter({ hasText: /\d ms/ });
  await times.last().scrollIntoViewIfNeeded();
  assert.equal(await times.count(), 4);
  assert.deepEqual(await outOfSight(times), []);

  await show(page, "view=cluster");
  await press(page, "Try a made-up example");
  await press(page, "Measured and fitted");
  const columns = page.locator(".fit-panel th", { hasText: /Measured|busbw/ });
  await columns.first().scrollIntoViewIfNeeded();
  assert.equal(await columns.count(), 2);
  assert.deepEqual(await outOfSight(columns), []);
});

test("on a phone the lessons' figures show what their captions speak of", async () => {
  const page = await world.open("lesson=naive", PHONE);
  await press(page, "Next step");
  await page.locator('.rank[data-participant="1"]', { hasText: "sent 64 MiB" }).waitFor();

  await show(page, "lesson=awkward");
  await press(page, "Eight ranks");
  const [folded, uneven] = [page.locator("figure").first(), page.locator("figure").last()];
  await folded.locator(".value").first().waitFor();
  await uneven.locator(".value").first().waitFor();
  assert.equal(await folded.locator(".rank:has(.value)").count(), 6);
  assert.deepEqual(await valuesOf(uneven, 0), ["1\u20022", "3", "4", "5"]);
});

test("Live is in sight on a low screen, on a phone and on the projector", async () => {
  const page = await world.open();
  for (const [width, height, link] of [
    [1366, 600, ""],
    [800, 400, ""],
    [360, 640, ""],
    [360, 640, "clock=model"],
    [1280, 720, "theme=projector"],
  ]) {
    await page.setViewportSize({ width, height });
    await show(page, link);
    const live = page.getByRole("button", { name: "Live", exact: true });
    assert.deepEqual([await live.count(), await outOfSight(live)], [1, []], `${width}×${height}`);
  }
});

test("badges cover neither each other nor a switch", SOAK_ONLY, async () => {
  const page = await world.open("topology=ring", sized(1280, 800));
  for (const { viewport } of [sized(1280, 800), PHONE]) {
    await page.setViewportSize(viewport);
    for (const link of [
      "algorithm=direct&ranks=6&slow=h0>sw:10",
      "algorithm=direct&ranks=6&slow=h0>sw:10&view=network",
      "algorithm=direct&ranks=8&topology=fat-tree&view=network",
    ]) {
      await show(page, `${link}&step=1`);
      await page.locator(".badge", { hasText: /^×/ }).first().waitFor({ state: "attached" });
      const [badges, switches] = await Promise.all(
        [".badge", "rect.switch"].map((parts) =>
          page.locator(parts).evaluateAll((all) => all.map((part) => part.getBoundingClientRect().toJSON())),
        ),
      );
      const overlap = (one, other) =>
        one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
      const covering = badges.filter((one) =>
        [...badges, ...switches].some((other) => other !== one && overlap(one, other)),
      );
      assert.deepEqual(covering, [], link);
    }
  }
});

// The browser logs an error for a path that is not all numbers, which fails the test.
test("pictures of small segments and of runs that take no time are drawn, with finite numbers", async () => {
  const page = await world.open("topology=ring", sized(1280, 800));
  for (const link of [
    "ranks=1&clock=model&late=0:1ms",
    "bytes=0&alpha=0&clock=model&slow=h0>sw:10",
    "ranks=12&algorithm=double-binary-tree:segment=8B&bytes=256&step=5&view=stage",
  ]) {
    await show(page, link);
    await page.locator(".rank").first().waitFor();
    const drawn = await page.locator("svg").evaluateAll((all) => all.map(({ outerHTML }) => outerHTML));
    assert.doesNotMatch(drawn.join(""), /NaN|Infinity/, link);
  }
  assert.equal(await page.locator(".rank").count(), 2 * 12);
});
