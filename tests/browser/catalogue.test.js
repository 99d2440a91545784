import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue, cost, simulate } from "../../dist/api.js";
import { choose, enter, openMore, press, ready, textOf, usePlayground, valuesOf } from "../support/page.js";
import { sample } from "../support/soak.js";

const world = usePlayground();
const { algorithms, collectives } = await catalogue();

test("an algorithm can be picked, and has an entry, a proof and the API's time in the leading model", async () => {
  const page = await world.open("ranks=6&tab=about");
  const allreduces = algorithms.filter((algorithm) => algorithm.collectives.includes("allreduce"));
  for (const { name, idea, source } of sample(allreduces, 5)) {
    await choose(page, "Algorithm", name);
    const text = await textOf(page, ".run-panel");
    assert.ok(text.includes(idea) && text.includes(source) && !text.includes("✗"), name);
    const { tab: _, ...scenario } = await page.$eval("allreduce-playground", ({ settings }) => settings);
    const costed = await cost(scenario);
    const { seconds } = costed.timing === "network" ? await simulate(scenario) : costed;
    assert.equal(
      Number.parseFloat(await textOf(page, ".total")),
      Number((seconds * 1000).toPrecision(4)),
      name,
    );
  }
});

test("every collective animates, with an algorithm that has it", async () => {
  const page = await world.open("algorithm=swing");
  for (const [collective] of collectives) {
    await choose(page, "Collective", collective);
    await press(page, "Next step");
    await page.locator(".flight").first().waitFor();
    assert.equal(await textOf(page, ".picker:has([aria-label=Collective]) > span"), collective);
    assert.equal(await page.getByRole("alert").count(), 0, collective);
  }
});

test("two algorithms play side by side on the step clock, above their figures", async () => {
  const page = await world.open("speed=8&clock=steps");
  await press(page, "+ Compare");
  await ready(page);
  assert.equal(
    await textOf(page, ".figures tbody tr"),
    "Ring 3.78 ms (1.01×) 3.78 ms 6 24 384 MiB 6 (3×) 96 MiB (1×)",
  );
  assert.equal(
    await textOf(page, ".figures tbody tr + tr"),
    "Binomial tree 10.02 ms (2.67×) 10.02 ms 4 6 384 MiB 4 (2×) 128 MiB (1.33×)",
  );
  await press(page, "Play");
  await page.getByText("Step 6 of 6").waitFor();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  for (const side of await page.locator(".side").all())
    assert.match(await side.locator('.rank[data-participant="3"]').textContent(), /4444/);
  assert.match(await textOf(page, ".side + .side"), /it has no more steps/);
  await press(page, "Stop comparing");
  await page.locator(".chart").waitFor();
});

test("selecting a problem moves the animation there", async () => {
  const page = await world.open("flaw=double:rank=1,step=2&tab=proof");
  await page
    .getByRole("listitem")
    .getByRole("button", { name: /^Rank 3, chunk 0: rank 0 is counted twice, first at step 2/ })
    .click();
  await page.locator(".spotlight").waitFor();
  assert.equal(await textOf(page, ".count"), "Step 2 of 6");
  assert.equal((await valuesOf(page, 2))[0], "122");
});

test("every flaw is caught, and Play does not hang on one", async () => {
  const page = await world.open("tab=proof&speed=16");
  for (const button of await page.locator(".flaws button").all()) {
    await button.click();
    await ready(page);
    assert.match(await textOf(page, ".findings"), /Not correct/, await button.textContent());
    await page.$eval("allreduce-playground", (element) => element.play());
  }
});

test("a library's silent fallback is explained", async () => {
  const page = await world.open("ranks=6&count=5");
  await openMore(page);
  await choose(page, "MPI library", "openmpi");
  assert.match(await textOf(page, ".messages"), /silently runs recursive doubling.*Open MPI 4\.1\.4/);
  await choose(page, "Algorithm", "auto");
  await enter(page, "Elements to run", "4096");
  assert.match(await textOf(page, ".messages"), /chooses halving-doubling/);
  await choose(page, "MPI library", "none");
  assert.equal(await textOf(page, ".messages"), "This also reset the algorithm. Undo");
});

test("the summation tree shows rounding, errors and disagreement across algorithms", async () => {
  const page = await world.open("tab=floats");
  await press(page, "Try inputs that round");
  await ready(page);
  await page.getByRole("img", { name: "Summation tree: (((rank 0 + rank 1) + rank 2) + rank 3)" }).waitFor();
  assert.match(await textOf(page, ".float-bar"), /Exact result: 2/);
  for (const name of ["Ring 1 −1 ✓", "Binomial tree 0 −2 ✓", "Whole-vector ring 1 −1 ✗ 2 values"])
    await page.getByRole("row", { name, exact: true }).waitFor();
  await enter(page, "Element", "1");
  await page.getByRole("row", { name: "Ring 0 −2 ✓", exact: true }).waitFor();
});

test("a row of the floats table keeps its value when it is picked", async () => {
  const page = await world.open("algorithm=naive&ranks=6&inputs=random&tab=floats&element=4");
  const row = page.getByRole("row", { name: /^Two-way ring/ });
  const before = await row.getByRole("cell").allTextContents();
  await row.getByRole("button").click();
  await ready(page);
  assert.deepEqual(await row.getByRole("cell").allTextContents(), before);
  assert.match(await textOf(page, ".floats tbody tr"), /^Two-way ring/);
});

test("an option with a comma is kept as it was typed, and the comma is named", async () => {
  const page = await world.open();
  await openMore(page);
  await enter(page, "Segment", "1,5KiB");
  assert.equal(await page.getByLabel("Segment").inputValue(), "1,5KiB");
  assert.match(await textOf(page, "[role=alert]"), /comma/);
});
