import assert from "node:assert/strict";
import { test } from "node:test";
import { overlapsIn } from "../support/overlaps.js";
import { choose, press, ready, settingsOf, show, shows, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();

/** The lines in the paths that a selector finds. */
async function linesIn(page, selector) {
  const paths = await page.locator(selector).evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  return paths.join("").split("M").length - 1;
}

test("the pattern has an arrow for each message, follows the clock, and says the step", async () => {
  const page = await world.open("algorithm=recursive-doubling&ranks=8");
  await press(page, "Pattern");
  await ready(page);
  assert.equal(await linesIn(page, ".pattern .combines .shaft"), 24);
  assert.equal(await page.locator(".pattern .marker").count(), 0);
  await page.$eval("allreduce-playground", (element) => Object.assign(element, { step: 2 }));
  await ready(page);
  assert.equal(await linesIn(page, ".pattern .current .shaft"), 8);
  const picture = page.getByRole("img", {
    name: /^The pattern of Recursive doubling: 8 ranks, 3 steps, 24 messages/,
  });
  assert.match(await picture.getAttribute("aria-label"), /In step 2: 0 to 2, 1 to 3, 2 to 0/);
});

test("256 ranks are bundled, and more are refused with the limit", async () => {
  const page = await world.open("ranks=256&view=pattern");
  await shows(page, ".pattern-key", "neighbouring ranks");
  const lines = await linesIn(page, ".pattern .shaft");
  assert.ok(lines > 50 && lines < 600, `${lines} lines`);
  await show(page, "ranks=257&view=pattern");
  await shows(page, ".pattern .notice", "up to 256 ranks");
});

test("a chunk that is selected on the stage is traced in every view, and in the link", async () => {
  const page = await world.open("ranks=4&step=1");
  await page.locator('.rank[data-participant="1"] .value').first().click();
  await shows(
    page,
    ".trace-bar",
    "It holds the data of ranks 0, 1, gathered by 1 message. From here it goes into the results of 4 ranks.",
  );
  assert.equal((await settingsOf(page)).trace, "rank=1,chunk=0,step=1");
  assert.deepEqual(
    [await linesIn(page, ".stage .way.onward .route"), await page.locator(".stage .flight").count()],
    [5, 1],
  );
  assert.equal(await linesIn(page, ".timeline .onward .shaft"), 5);

  await page.reload();
  await press(page, "Pattern");
  await ready(page);
  assert.deepEqual(
    [await linesIn(page, ".pattern .before .shaft"), await linesIn(page, ".pattern .onward .shaft")],
    [1, 5],
  );
  await press(page, "Network");
  await page.locator(".network .way.onward").waitFor({ state: "attached" });
  await choose(page, "Other views", "grid");
  assert.equal(await textOf(page, '.chunk[aria-pressed="true"]'), "11");
  await page.locator(".chunk", { hasText: "4004" }).first().click();
  await shows(page, ".trace-bar", "It holds the data of ranks 0, 3");
  await press(page, "Stop tracing");
  assert.equal((await settingsOf(page)).trace, undefined);
});

test("a trace is started, moved and ended by keyboard alone", async () => {
  const page = await world.open("algorithm=binomial&ranks=8&view=pattern&step=6");
  await page.getByRole("button", { name: "Trace a chunk" }).focus();
  await page.keyboard.press("Enter");
  await shows(page, ".trace-bar", "It holds the data of ranks 0 to 7, gathered by 7 messages.");
  await page.getByLabel("Traced rank").focus();
  await page.keyboard.press("ArrowDown");
  await shows(page, ".trace-bar", "gathered by 8 messages");
  await page.keyboard.press("ArrowDown");
  await page.waitForFunction(() =>
    document.querySelector("allreduce-playground").settings.trace.startsWith("rank=2,"),
  );
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Trace a chunk" }).waitFor();

  await show(page, "trace=five");
  await shows(page, "[role=alert]", "Write it like rank=1,chunk=0,step=2");
});

test("no label of a pattern covers another", async () => {
  const page = await world.open("view=pattern", { viewport: { width: 360, height: 740 } });
  for (const link of [
    "ranks=256",
    "algorithm=hierarchical&ranks=16&clock=model",
    "algorithm=tree&ids=a,b,a-very-long-name",
  ]) {
    await show(page, `view=pattern&${link}`);
    const { count, problems } = await overlapsIn(page.locator(".pattern .picture"));
    assert.ok(count > 4, link);
    assert.deepEqual(problems, [], link);
  }
});

test("after a failure the pattern shows only what happened, and what became of each rank", async () => {
  const page = await world.open("algorithm=binomial&ranks=4&fault=kill:rank=2,step=2&tab=pattern&speed=16");
  await press(page, "Play");
  await shows(page, ".pattern text.wrong", "killed");
  assert.deepEqual(
    [await page.locator(".pattern .never").count(), await linesIn(page, ".pattern .shaft")],
    [4, 2],
  );
});

test("the layout and a trace can be chosen on a projector", async () => {
  const page = await world.open("algorithm=binomial&topology=ring&theme=projector&trace=rank=1");
  await choose(page, "Layout", "algorithm");
  await show(page, "tab=pattern&theme=projector");
  await press(page, "Trace a chunk");
  await shows(page, ".trace-bar", "From here it goes into the results of 4 ranks.");
});
