// Screens that have less than usual to show say why, and offer nothing that they cannot do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openMore, press, settingsOf, shows, textOf, usePlayground } from "../support/page.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();

test("a setting that is still being typed goes along with a click", async () => {
  const page = await world.open("topology=switch");
  await openMore(page, true);
  await page.locator("#bandwidth").fill("3GB/s");
  await page.getByRole("button", { name: "Train a model on this machine" }).click({ delay: 100 });
  await shows(page, ".sentence", "at 3 GB/s a link");
  assert.equal((await settingsOf(page)).view, "training");
});

test("too many ranks for a pattern have no such tab, and a link to it has only the limit", async () => {
  const page = await world.open("ranks=300&topology=switch");
  assert.equal(await page.getByRole("button", { name: "Pattern" }).count(), 0);
  const linked = await world.open("ranks=300&topology=switch&tab=pattern");
  await shows(linked, ".pattern", "up to 256 ranks");
  assert.equal(await linked.getByRole("button", { name: "Trace a chunk" }).count(), 0);
});

test("empty scratch space is not drawn as data", async () => {
  const page = await world.open("algorithm=direct&ranks=16&topology=torus");
  const squares = (kind) =>
    page
      .locator(`.rank ${kind}`)
      .evaluateAll((all) => all.map((each) => each.getAttribute("d").split("M").length - 1));
  assert.deepEqual(await squares(".slot.empty"), Array(16).fill(16));
  assert.deepEqual((await squares(".spare")).slice(0, 3), [0, 0, 16]);
  assert.match(await textOf(page, ".legend"), /scratch space/);
});

test("a built-in algorithm that wins the search is set against the one before, and not against itself", async () => {
  const page = await world.open("ranks=8&topology=switch&bytes=1KiB&timing=network");
  const before = await textOf(page, ".cost-panel .total strong");
  await press(page, "Find a better schedule");
  await shows(page, ".message", `Ring took ${before}, which is`);
  const [, winner] = /built-in algorithm ([^.(]*\w)/.exec(await textOf(page, ".messages"));
  await page.locator(".cost-panel .series-name", { hasText: "Synthesized" }).waitFor();
  await page.locator("allreduce-playground").evaluate((element) => element.ready);
  assert.ok(
    !(await page.locator(".cost-panel .picture").getAttribute("aria-label")).includes(winner),
    winner,
  );
});

test("a timed run says how much data it had", async () => {
  const page = await world.open("ranks=3&tab=workers");
  await press(page, "Time a run");
  await shows(page, ".small-run", "less data than the 64 MiB");
  assert.match(await textOf(page, ".results tbody tr"), /Elements on each rank\s*3$/);
  assert.equal(await page.locator(".status").count(), 0);
});

test("Play stays in sight in a low and narrow frame", async () => {
  for (const link of ["ranks=6&compare=binomial", "ranks=16&topology=torus&tab=network"]) {
    const page = await world.open(`${link}&hide=header`, { viewport: { width: 360, height: 400 } });
    const { y, height } = await page.getByRole("button", { name: "Play", exact: true }).boundingBox();
    assert.ok(y + height <= 400, link);
  }
});

test("a time from batched rates says that it is approximate", SOAK_ONLY, async () => {
  const page = await world.open(
    "algorithm=direct&ranks=128&topology=torus&placement=shuffled&timing=network",
  );
  await shows(page, ".verdict-line", "updated in batches");
  await shows(page, ".cost-panel .total", "to about 1%");
});
