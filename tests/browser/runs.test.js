// Every view shows the same run, and one model of time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { simulate } from "../../dist/api.js";
import {
  choose,
  enter,
  openMore,
  press,
  ready,
  settingsOf,
  show,
  shows,
  textOf,
  usePlayground,
  valuesOf,
} from "../support/page.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();

async function exported(page, row, kind) {
  const download = page.waitForEvent("download");
  await page.getByRole("group", { name: row }).getByRole("button", { name: kind }).click();
  return readFileSync(await (await download).path(), "utf8");
}

test("in a race the faster algorithm finishes first, in either model", async () => {
  for (const [timing, time] of [
    ["textbook", "15.03 ms"],
    ["network", "10.0"],
  ]) {
    const page = await world.open(`topology=ring&compare=naive&timing=${timing}&step=3`);
    assert.doesNotMatch(await textOf(page, ".sides"), /Done/);
    assert.equal(await textOf(page, ".count"), "1.89 ms");
    await page.locator("allreduce-playground").evaluate((element) => element.setAttribute("step", "6"));
    await shows(page, ".side", "Ring. Done: it finishes first, in 3.78 ms.");
    assert.ok((await page.locator(".side").nth(1).locator(".flight").count()) > 0);
    assert.doesNotMatch(await page.locator(".side").nth(1).textContent(), /Done|✓/);
    await page.keyboard.press("End");
    await shows(page, ".side", `Naive. Done: it finishes second, in ${time}`);
    await shows(page, ".figures td:nth-child(2)", time);
  }
});

test(
  "a race marks the links that a step's messages share while they are all under way",
  SOAK_ONLY,
  async () => {
    const link = "topology=ring&ranks=8&compare=halving-doubling&timing=network";
    const page = await world.open(link);
    const marksOf = async (side) =>
      new Set(
        await page.locator(".side").nth(side).locator(".picture text", { hasText: "×" }).allTextContents(),
      );
    // These are ends of the ring's steps, where partners 1, 2 and 4 apart are in the middle of theirs.
    for (const [step, marks] of [
      [2, []],
      [6, ["×2"]],
      [11, ["×4"]],
    ]) {
      await show(page, `${link}&step=${step}`, [".side .flight"]);
      assert.deepEqual([[...(await marksOf(0))], [...(await marksOf(1))]], [[], marks]);
    }
  },
);

test("picking the rival swaps the two, and two different problems are not ranked", async () => {
  const page = await world.open("ranks=8&compare=binomial&tab=network");
  await shows(page, ".bottleneck", "Network model. Ring.");
  await choose(page, "Algorithm", "binomial");
  assert.deepEqual([(await settingsOf(page)).compare, await page.locator(".decision").count()], ["ring", 0]);
  await show(page, "ranks=8&compare=intercomm-serial");
  await shows(page, ".figures", "These solve different problems.");
});

test("on real hardware the network model leads, with the network's own bound", async () => {
  const page = await world.open("topology=rail&algorithm=hierarchical&ranks=16");
  await shows(page, ".difference", "less time on the network");
  const [network, textbook] = [await textOf(page, ".total strong"), await textOf(page, ".simulated b")];
  await shows(page, ".chart", `Hierarchical ${network}`);
  const { seconds, lowerBound } = await simulate({ topology: "rail", algorithm: "hierarchical", ranks: 16 });
  await shows(page, ".total", `${Number((seconds / lowerBound).toPrecision(3))} × the lower bound`);
  await page.locator(".simulated").click();
  await shows(page, ".total", `${textbook} Textbook model`);
  await shows(page, ".chart", `Hierarchical ${textbook}`);
  assert.match(await textOf(page, ".total"), /× the textbook bound/);
});

test("a crossover outside the chart is named", async () => {
  const page = await world.open("ranks=64&bandwidth=100Mb/s&rivals=binomial");
  assert.match(await textOf(page, ".beyond"), /Ring overtakes Binomial tree at 7\d\d B/);
});

test("a killed rank leaves no result in any view or export", async () => {
  const page = await world.open("topology=ring&fault=kill:rank=2,step=3&speed=16&timeout=0.2s&tab=results");
  await shows(page, ".no-result", "no result yet");
  await press(page, "Run it");
  await shows(page, ".no-result", "The run failed");
  assert.match(await textOf(page, ".results tbody tr:nth-child(3)"), /none\s*✗ killed/);
  assert.doesNotMatch(await textOf(page, ".panels"), /✓|1111/);
  await choose(page, "Other views", "grid");
  assert.match(await textOf(page, ".grid"), /Rank 2\s*killed/);
  assert.doesNotMatch(await textOf(page, ".grid"), /✓|at the start/);
  await press(page, "Export");
  const picture = await exported(page, "The stage as it is now", "SVG");
  assert.match(picture, /live: failed ✗.*>killed</s);
  assert.doesNotMatch(picture, /✓/);
});

test("nothing runs while the input is wrong, and a typed value counts without Enter", async () => {
  const page = await world.open("topology=ring&step=6&speed=16");
  await openMore(page);
  await page.getByLabel("Inputs").fill("1O 2\n3 4");
  await press(page, "Play");
  await shows(page, ".status", "Out of date");
  assert.equal(await page.locator("allreduce-playground").evaluate((element) => element.playing), false);
  assert.doesNotMatch(await textOf(page, ".panels"), /✓|Ran on/);
  await press(page, "Export");
  await shows(page, "dialog", "Nothing can be exported");
  await press(page, "Close");
  await page.getByLabel("Inputs").fill("");
  await choose(page, "Other views", "workers");
  const tap = () => page.getByRole("button", { name: "Time a run" }).dispatchEvent("click");
  await page.getByLabel("A combine takes").fill("soon");
  await tap();
  await shows(page, "[role=alert]", "combine");
  assert.equal(await page.locator(".report :is(table, .waiting)").count(), 0);
  await page.getByLabel("A combine takes").fill("1ms");
  await tap();
  await shows(page, ".report table", "Median run");
});

test("Compare ends a live run, and Break a rank works from any tab", SOAK_ONLY, async () => {
  const page = await world.open("topology=ring&mode=live&tab=network");
  await choose(page, "Select a rank", "2");
  await page.getByRole("button", { name: "Kill" }).waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".inspector").count(), 0);
  await press(page, "+ Compare");
  await ready(page);
  assert.equal((await settingsOf(page)).mode, undefined);
  await press(page, "Next step");
  await page.locator(".side .flight").first().waitFor();
});

test(
  "a popup closes with its network, and a cut that parts the network keeps the last picture",
  SOAK_ONLY,
  async () => {
    const page = await world.open("topology=cluster:nodes=2,per-node=4&ranks=8&tab=network");
    await page.getByLabel("Select a link or a rank").selectOption("node0>sw");
    await press(page, "Cut");
    await shows(page, "[role=alert]", "disconnected");
    assert.ok((await page.locator(".network .picture path").count()) > 0);
    await choose(page, "Topology", "ring");
    assert.equal(await page.locator(".selection").count(), 0);
    await press(page, "Stage");
    assert.equal((await valuesOf(page, 0)).length, 8);
  },
);

test("the timeline that is exported is that of the race, or of the failed run", SOAK_ONLY, async () => {
  const race = await world.open("topology=line&ranks=8&algorithm=halving-doubling&compare=ring");
  await press(race, "Export");
  assert.match(
    await exported(race, "The timeline of the race", "SVG"),
    /textbook model.*4\.405 ms.*Ring: 4\.445 ms/s,
  );

  const page = await world.open("topology=ring&fault=kill:rank=2,step=3&speed=16&timeout=0.2s&tab=network");
  await press(page, "Play");
  await shows(page, ".status", "Failed");
  await shows(page, ".verdict-line", "without the fault");
  await press(page, "Export");
  assert.match(await exported(page, "The timeline as it is now", "SVG"), /live: failed/);
  assert.match(await exported(page, "The network", "SVG"), /without the fault/);
});

test("a comparison says when the other model has another winner, and why", async () => {
  const page = await world.open("topology=line&ranks=8&algorithm=ring&compare=halving-doubling");
  await shows(
    page,
    ".figures",
    "In the textbook model, Halving-doubling finishes first. On the network, Ring finishes first.",
  );
  assert.match(
    await textOf(page, ".figures .difference"),
    /^Halving-doubling\. It takes longer.*share links/,
  );
});

test("a harm that shortens the run is explained", async () => {
  const page = await world.open("ranks=7&algorithm=recursive-doubling&late=3:5ms");
  await shows(page, ".impairments", "0.834× as long. It is faster because");
});

test("a phone says that a result has overflowed", async () => {
  const page = await world.open("inputs=200;100&dtype=u8&step=2", { viewport: { width: 360, height: 740 } });
  await page.getByText("The result overflowed or underflowed its type.").filter({ visible: true }).waitFor();
  await press(page, "See the exact result");
  await shows(page, ".results", "Exact: 300");
});

test("a choice that is refused shows in its picker, and can be undone", async () => {
  const page = await world.open("topology=dgx-1&ranks=8");
  await choose(page, "Ranks", "16");
  assert.equal(await page.getByLabel("Ranks", { exact: true }).inputValue(), "16");
  await press(page, "Undo");
  assert.deepEqual(await settingsOf(page), { topology: "dgx-1", ranks: "8" });
});

test(
  "a typo in Your cluster shows no other run, exports nothing, and travels in the link",
  SOAK_ONLY,
  async () => {
    const page = await world.open("view=cluster");
    await press(page, "Try a made-up example");
    await press(page, "Measured and fitted");
    await shows(page, ".fit-panel", "Fitted as ring");
    await press(page, "Export");
    assert.match(
      await exported(page, "Measured and fitted", "CSV"),
      /^bytes,measured_seconds.*\n8,0\.0000329,/,
    );
    assert.match(await exported(page, "Measured and fitted", "SVG"), /W = 27\.5 GB\/s.*class="residual"/s);
    await press(page, "Close");
    for (const [rate, why] of [
      ["100", "has no unit"],
      ["1OOGb/s", "is not a unit"],
    ]) {
      await enter(page, "Rate of a link or NIC", rate);
      await shows(page, "[role=alert]", why);
      assert.equal(await page.locator(".panels, .transport, .fit-panel").count(), 0);
    }
    await press(page, "Export");
    await shows(page, "dialog", "Nothing can be exported");
    const linked = await world.visit(page.url());
    await shows(linked, "[role=alert]", "is not a unit");
    await enter(linked, "Rate of a link or NIC", "100Gb/s");
    await press(linked, "Verdict");
    await shows(linked, ".verdict-panel", "62% of the 50 GB/s");
  },
);
