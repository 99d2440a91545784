import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { exportAs, trainingStep } from "../../dist/api.js";
import { choose, enter, press, ready, settingsOf, show, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();

/** Eight buckets of 100 MB, each of which takes 7 ms. Only the last is exposed, in a step of 127 ms. */
const WORKED = {
  model: "8 x 25M",
  tokens: "1000",
  flops: "10T",
  topology: "ring",
  ranks: "8",
  alpha: "0",
  bandwidth: "25GB/s",
};
const linkOf = (settings) => String(new URLSearchParams(settings));
const headline = (page) => textOf(page, ".step-headline");
/** The text of an exported picture, wherever its lines break. */
const wordsOf = async (settings) =>
  (await exportAs("svg", settings)).split("</style>")[1].replace(/(<[^>]*>|\s)+/g, " ");
const entries = (page) => page.evaluate(() => history.length);

async function back(page) {
  await page.goBack();
  await ready(page);
}

test("a model implies Training, whose transfers open on the stage and whose keys stay behind", async () => {
  const page = await world.open(linkOf({ ...WORKED, hide: "charts,what-ifs" }));
  assert.match(await headline(page), /^7 ms of each 127 ms step .* would take 176 ms/);
  const { width, height } = await page.locator(".step-timeline").boundingBox();
  await page.locator(".step-timeline").click({ position: { x: width - 10, y: height - 40 } });
  assert.match(
    await textOf(page, ".step-transfer"),
    /Bucket 8\. Allreduce of 100 MB of gradients among 8 GPUs/,
  );
  await page.keyboard.press("ArrowLeft");
  assert.match(await textOf(page, ".step-transfer"), /Bucket 7\./);
  await page.keyboard.press("Enter");
  await ready(page);
  assert.equal(await textOf(page, ".cost-panel .total strong"), "7 ms");
  const opened = await settingsOf(page);
  assert.deepEqual([opened.model, opened.tokens, opened.flops, opened.view], Array(4).fill(undefined));
  await back(page);
  assert.match(await headline(page), /^7 ms of each 127 ms/);

  await show(page, "view=training");
  const { seconds } = await trainingStep({});
  assert.match(await headline(page), new RegExp(`of each ${Number((seconds * 1e3).toPrecision(3))} ms step`));
});

test("a drag is one entry of the history, keys move from point to point, and advice applies", async () => {
  const page = await world.open(linkOf({ ...WORKED, topology: "switch" }));
  const [slider, before] = [page.getByLabel("Tokens on the chart"), await entries(page)];
  const { x, y, width } = await slider.boundingBox();
  await page.mouse.move(x + width * 0.5, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + width, y + 40, { steps: 4 });
  await page.mouse.up();
  await ready(page);
  const most = Number((await settingsOf(page)).tokens);
  assert.ok(most > 1000);
  assert.equal(await entries(page), before + 1);
  await page.keyboard.press("ArrowLeft");
  await ready(page);
  assert.ok(Number((await settingsOf(page)).tokens) < most);

  await show(page, linkOf({ ...WORKED, topology: "switch", bandwidth: "10GB/s" }));
  const promised = await textOf(page, ".step-what-ifs button b");
  await page.locator(".step-what-ifs button").first().click();
  await ready(page);
  assert.match(await headline(page), new RegExp(`of each ${promised} step`));
});

test("a wrong model keeps its text and the last picture, and a parallelism brings an algorithm that can run it", async () => {
  const page = await world.open("view=training&ranks=8&algorithm=double-binary-tree&hide=charts,what-ifs");
  const before = await headline(page);
  await choose(page, "Model", "config");
  await enter(page, "A Hugging Face config.json", '{"model_type": "mamba"}');
  assert.match(await textOf(page, ".model-box [role=alert]"), /mamba/);
  assert.equal(await page.locator("#model").inputValue(), '{"model_type": "mamba"}');
  assert.equal(await textOf(page, ".training[data-outdated] .step-headline"), before);
  await enter(page, "A Hugging Face config.json", "7B");
  assert.match(await textOf(page, "#model-remark"), /7,000,000,000 parameters/);

  await choose(page, "Parallelism", "fsdp");
  assert.match(await textOf(page, ".decision"), /The algorithm went from Double binary tree to Ring/);
  await press(page, "Undo");
  await ready(page);
  assert.equal((await settingsOf(page)).algorithm, "double-binary-tree");
  await choose(page, "GPU", "a100");
  assert.match(await textOf(page, ".messages"), /does not fit: each GPU would hold 112 GB/);
  assert.equal(await page.getByText("does not fit").count(), 1);
});

test("a homework can be entered through the controls alone", async () => {
  const page = await world.open("ranks=16&gpu=a100&tokens=2048&view=training&hide=charts,what-ifs");
  const algorithm = () => textOf(page, "#algorithm option:checked");
  await choose(page, "Tokens", "Other…");
  await page.locator("#tokens:focus").waitFor();
  assert.equal(await algorithm(), "NCCL's choice");
  const example = await page.locator("#slow[placeholder*='>']").getAttribute("placeholder");
  await enter(page, "Slow links", example.replace("e.g. ", ""));
  assert.match(await textOf(page, ".impairments"), /10× slower/);
  assert.equal(await page.locator("[role=alert]").count(), 0);
  await enter(page, "Slow links", "");

  await enter(page, "GPUs in all", "two dozen");
  assert.match(await textOf(page, "#ranks-problem"), /two dozen/);
  assert.equal(await page.locator("#ranks").inputValue(), "two dozen");
  await enter(page, "GPUs in all", "24");
  assert.match(await textOf(page, "[aria-label='Number of GPUs'] :checked"), /^24$/);
  await choose(page, "Number of GPUs", "8");
  await choose(page, "GPU", "ideal GPUs");
  await choose(page, "Topology", "a ring");
  assert.equal(await algorithm(), "Ring");
  await choose(page, "Model", "tensors");
  const typed = {
    "A Hugging Face config.json": "8x25M",
    "Tokens a GPU": "1,000",
    "FLOP/s a GPU": "10T",
    "start-up": "0",
    "W, bandwidth": "25 GB/s",
  };
  for (const [label, text] of Object.entries(typed)) await enter(page, label, text);
  assert.match(await headline(page), /^7 ms of each 127 ms/);
  await choose(page, "Overlap", "off");
  assert.match(await headline(page), /of each 176 ms/);
  assert.match(await textOf(page, ".sentence"), /\(no overlap\)/);
  await choose(page, "Overlap", "on");
  await enter(page, "W, bandwidth", "10 GB/s");
  assert.match(await headline(page), /of each 190 ms/);

  await enter(page, "Bucket size", "100MiB");
  await choose(page, "Parallelism", "fsdp");
  assert.match(await textOf(page, ".decision"), /reset the bucket size/);
  await press(page, "Undo");
  await ready(page);
  assert.equal(await page.getByLabel("Bucket size").inputValue(), "100MiB");
});

test("leaving Training ends the Worker that is busy with its charts", async () => {
  const page = await world.open("view=training&hide=charts,what-ifs", { isOwnTab: true });
  await page.evaluate(() => {
    const { postMessage, terminate } = Worker.prototype;
    // The charts never come, so whatever waits behind them waits for ever.
    Worker.prototype.postMessage = function (message, ...rest) {
      if (JSON.stringify(message).includes("trainingCharts")) window.charting = this;
      else postMessage.call(this, message, ...rest);
    };
    Worker.prototype.terminate = function () {
      window.isEnded ||= this === window.charting;
      terminate.call(this);
    };
    document.querySelector("allreduce-playground").removeAttribute("hide");
  });
  await page.waitForFunction(() => window.charting);
  await page.getByLabel("Transfer").press("End");
  await page.keyboard.press("Enter");
  await page.locator(".cost-panel .total strong").waitFor();
  await page.waitForFunction(() => window.isEnded);
  assert.equal((await settingsOf(page)).view, undefined);
});

test("Explore's machine comes along, and the dialog exports what the API does", async () => {
  const page = await world.open("topology=switch&ranks=8&bandwidth=10GB/s&bytes=1MiB");
  await page.locator(".more-button").click();
  await press(page, "Train a model on this machine");
  await ready(page);
  const settings = await settingsOf(page);
  assert.deepEqual(settings, {
    view: "training",
    topology: "switch",
    ranks: "8",
    bandwidth: "10GB/s",
    tokens: "2048",
  });
  await press(page, "Export");
  const saved = async (name, button) => {
    const download = page.waitForEvent("download");
    await page.getByRole("group", { name }).getByRole("button", { name: button }).click();
    return readFileSync(await (await download).path(), "utf8");
  };
  const csv = await saved("The timeline", "CSV");
  assert.equal(csv, await exportAs("csv", settings));
  assert.equal(csv.trim().split("\n").length, (await trainingStep({ ranks: 8 })).transfers.length + 1);
  assert.equal(await saved("by bucket size", "SVG"), await exportAs("svg", { ...settings, axis: "bucket" }));
  assert.match(await wordsOf(WORKED), /7 ms of a step of 127 ms/);
  assert.match(
    await wordsOf({ gpu: "a100", ranks: 16, parallel: "ddp:tensor=2" }),
    /\(2-way tensor parallelism\) .* on 16 A100s in nodes of 8, with links of 25 GB\/s/,
  );
  await assert.rejects(exportAs("svg", { parallel: "fsdp", axis: "bucket" }), {
    code: "conflict",
    key: "axis",
  });
});

test("it fits a phone and passes axe, and thousands of transfers make a small picture", async () => {
  const link = "model=llama-3-8b&parallel=hsdp:tensor=2&gpu=h100&ranks=32&hide=sections";
  const page = await world.open(link, { viewport: { width: 360, height: 640 } });
  await page.getByLabel("Transfer").press("End");
  assert.match(await textOf(page, ".step-transfer"), /the stage shows one group alone/);
  await press(page, "Open it on the stage");
  await page.locator(".step-stage .stage").waitFor();
  await press(page, "Close the stage");
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  assert.ok(await page.$eval(".app", ({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));

  await show(page, "view=training&gpu=h100&ranks=16384&hide=charts,what-ifs");
  assert.match(await textOf(page, ".step-caution"), /^Outside the data\. \w/);

  await show(page, "model=5000 x 1M&parallel=ddp:bucket=1MB&hide=charts,what-ifs");
  assert.equal(await page.getByLabel("Transfer").getAttribute("max"), "4999");
  assert.ok((await page.locator(".step-timeline svg").innerHTML()).length < 30_000);
  assert.equal(await page.locator(".step-chart").count(), 0);
});
