import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../dist/api.js";
import { choose, frames, press, ready, settingsOf, shows, textOf, usePlayground } from "../support/page.js";
import { sample } from "../support/soak.js";

const world = usePlayground();

test("topologies and presets can be picked, with the algorithms that use their shape", async () => {
  const page = await world.open("step=1");
  const { topologies, presets, algorithms } = await api.catalogue();
  const picks = [
    ...topologies.map(({ name }) => ["Topology", name]),
    ...presets.map(({ name }) => ["Topology", `preset ${name}`]),
    ...algorithms.filter(({ atHomeOn }) => atHomeOn.length > 0).map(({ name }) => ["Algorithm", name]),
  ];
  for (const [label, name] of sample(picks, 4)) {
    await choose(page, label, name);
    await press(page, "Next step");
    assert.deepEqual(await page.locator("[role=alert]").allTextContents(), [], `${name} in ${page.url()}`);
    const { seconds } = await api.simulate({ ...(await settingsOf(page)), step: undefined });
    await shows(
      page,
      ".cost-panel .total",
      String(Number((seconds * (seconds < 1e-3 ? 1e6 : 1e3)).toPrecision(4))),
    );
    assert.ok((await page.locator(".run-panel .picture path").count()) > 0, name);
  }
});

test("shuffling the ranks shows the link to blame, and the contention on the timeline", async () => {
  const page = await world.open("topology=cluster&ranks=32&bytes=1GiB&tab=network");
  assert.equal(await page.locator(".network .badge").count(), 0);
  assert.equal(await page.locator(".track [fill='url(#hatch)']").getAttribute("d"), "");
  await press(page, "Shuffle ranks");
  await shows(
    page,
    ".bottleneck",
    /Link (node\d>sw|sw>node\d) is the bottleneck: up to [5-8] messages share it/,
  );
  assert.match(await textOf(page, ".verdict-line .split"), /contention/);
  assert.ok((await page.locator(".network .badge").count()) > 0);
  assert.notEqual(await page.locator(".track [fill='url(#hatch)']").getAttribute("d"), "");
});

test("a link is slowed or cut and a rank delayed by selecting it, with the time before and after", async () => {
  const page = await world.open("ranks=8&bytes=1GB&bandwidth=100GB/s&alpha=0&tab=network");
  await page.getByLabel("Select a link or a rank").selectOption("h3>sw");
  await press(page, "10× slower");
  await shows(page, ".impairments", "Before 17.5 ms, after 175 ms: 10× as long.");
  await press(page, "Cut");
  await shows(page, "[role=alert]", "the topology is disconnected: rank 3 on h3");
  await press(page, "Remove h3>sw cut");
  // The picture is laid out again once the banners have gone, and a forced click does not wait for that.
  await ready(page);
  await page.locator(".network").evaluate(async (picture) => {
    for (let [still, last] = [0, ""]; still < 10; last = picture.innerHTML) {
      await new Promise(requestAnimationFrame);
      still = picture.innerHTML === last ? still + 1 : 0;
    }
  });
  await page.locator(".network text", { hasText: /^3$/ }).click({ force: true });
  await press(page, "Start 4 ms late");
  await shows(page, ".impairments", "after 21.5 ms");
  assert.deepEqual(
    Object.entries(await settingsOf(page)).filter(([key]) => /slow|cut|late/.test(key)),
    [["late", "3:4ms"]],
  );
});

test("the stage marks shared links, and messages go round a cable that is cut there", async () => {
  const shared = await world.open("topology=line&ranks=8&algorithm=halving-doubling&step=3");
  assert.deepEqual([...new Set(await shared.locator(".stage .badge").allTextContents())].sort(), [
    "×2",
    "×3",
    "×4",
  ]);
  const page = await world.open("topology=ring&step=1");
  const lengthOfRoutes = () => page.locator(".route").evaluate((path) => path.getTotalLength());
  const [before, first, second] = [
    await lengthOfRoutes(),
    ...(await Promise.all([0, 1].map((rank) => page.locator(".rank-card").nth(rank).boundingBox()))),
  ];
  await page.mouse.click((first.x + first.width + second.x) / 2, first.y + first.height / 2 + 3);
  await press(page, "Cut");
  await ready(page);
  assert.equal((await settingsOf(page)).cut, "h0>h1");
  assert.ok((await lengthOfRoutes()) > 1.5 * before);
});

test("the chart shows simulated points, other measures and NCCL's estimate", async () => {
  const page = await world.open(
    "topology=rail&timing=textbook&ranks=32&bytes=32MiB&nccl=ampere:channels=8,bandwidth=24GB/s,cpu=amd",
  );
  await shows(page, ".cost-panel", "NCCL’s own estimate, not a prediction: Ring LL128, 556.3 µs");
  await page.locator(".mark").first().waitFor();
  assert.equal(await page.locator(".mark").count(), 4);
  await choose(page, "Measure", "busbw");
  assert.match(await textOf(page, ".chart"), /10 GB\/s/);
  await choose(page, "Measure", "ratio");
  assert.match(await textOf(page, ".chart"), /Ring 1×/);
});

test("the map fills in, shows what a library would choose, and loads a cell", async () => {
  const page = await world.open("topology=line:16&axis=map");
  await shows(page, ".legend", "Textbook model, topology ignored.");
  await press(page, "Use the network model");
  const cell = page.getByRole("button", {
    name: /^1 GiB on 16 ranks: Ring .* MPICH 4.0.2 chooses Halving-doubling/,
  });
  await cell.waitFor();
  assert.equal(await page.locator(".map-cell").count(), 24);
  await choose(page, "Whose choice", "mpich");
  await cell.click();
  const { algorithm, ranks, bytes, library } = await settingsOf(page);
  assert.deepEqual([algorithm, ranks, bytes, library], ["halving-doubling", "16", "1GiB", "mpich"]);
});

test("4,096 ranks have a network, a timeline and a grid of bounded size, and long work can be cancelled", async () => {
  const page = await world.open("topology=torus&ranks=4096");
  await page.waitForFunction(
    () => document.querySelector("allreduce-playground").shadowRoot.querySelector("progress")?.value > 0,
  );
  await press(page, "Cancel");
  await shows(page, ".waiting", "Simulating was cancelled.");
  await choose(page, "Algorithm", "halving-doubling");
  await shows(page, ".bottleneck", "up to 32 messages share it");
  await press(page, "Play");
  await shows(page, ".caption", "partners 2 apart");
  assert.ok((await page.locator("svg *").count()) < 500);
  await choose(page, "Other views", "grid");
  await shows(page, ".legend", "A row shows the least complete of 64 ranks. 64 of 4,096 chunks are shown.");
});

test("each NIC of a node has a cable of its own, which can be selected and cut", async () => {
  const page = await world.open("topology=cluster:per-node=4,nics=2&ranks=8&tab=network");
  const nics = page.locator(".network text", { hasText: "NIC" });
  await shows(page, ".bottleneck", "Network model");
  await frames(page, 5);
  assert.equal(await nics.count(), 4);
  const { x, y, width } = await nics.nth(3).boundingBox();
  await page.mouse.click(x + width / 2 + 2, y - 30);
  await press(page, "Cut");
  assert.equal((await settingsOf(page)).cut, "node1>sw@1");
  await shows(page, ".network .badge", "cut");
  const cut = await page.locator(".network .impaired").boundingBox();
  assert.ok(Math.abs(cut.x + cut.width / 2 - x - width / 2) < 12);
});

test("the legend and the controls leave out what a network has no use for", async () => {
  const page = await world.open("topology=switch&tab=network");
  await shows(page, ".bottleneck", "Network model");
  assert.doesNotMatch(await textOf(page, ".network-bar"), /×n|Shuffle/);
  await choose(page, "Algorithm", "naive");
  await shows(page, ".network-bar", "×n");
});

test("in a frame of 400 px, the player of a large network is in sight", async () => {
  const link = "preset=h100-rail&algorithm=nccl&tab=network&hide=header";
  const page = await world.open(link, { viewport: { width: 800, height: 400 } });
  await shows(page, ".bottleneck", "Network model");
  const overflow = await page.locator(".app").evaluate((app) => app.scrollHeight - app.clientHeight);
  assert.equal(overflow, 0);
  await page.setViewportSize({ width: 640, height: 400 });
  await page.locator(".app[data-narrow]").waitFor();
  const { y, height } = await page.locator(".transport").boundingBox();
  assert.ok(y + height <= 400);
});
