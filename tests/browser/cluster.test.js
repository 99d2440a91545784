import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { choose, enter, press, ready, settingsOf, shows, textOf, usePlayground } from "../support/page.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();
const pathOf = (name) => join(root, "tests/data", name);
const read = (name) => readFileSync(pathOf(name), "utf8");
const box = (page) => page.getByLabel("A benchmark’s log");
const RATE = "Rate of a link or NIC";

async function rest(page) {
  await ready(page);
  await page.locator(".cluster[aria-busy=false]").waitFor();
  await ready(page);
}

async function paste(page, text) {
  await box(page).focus();
  await page.keyboard.insertText(text);
  await rest(page);
}

async function answer(page, label, text) {
  await enter(page, label, text);
  await rest(page);
}

/** All that a link must bring back. */
async function screenOf(page) {
  await rest(page);
  const parts = ".diagnosis, .finding-part, .range-caption, .fit-panel > p, .what-ifs [aria-pressed=true]";
  const values = await page
    .locator(".questions :is(input, select)")
    .evaluateAll((all) => all.map(({ value }) => value));
  return [...(await page.locator(parts).allTextContents()), ...values];
}

/** Opens the page's address in a tab that has none of its files. */
async function followLink(page) {
  const { side = null } = await settingsOf(page);
  await page.waitForURL(({ hash }) => new URLSearchParams(hash).get("side") === side);
  return world.visit(page.url());
}

async function savedReport(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return world.visit(world.site.page(readFileSync(await download.path(), "utf8")), {
    isOwnTab: true,
  });
}

const pagesOf = async (report, format) =>
  (await report.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g).length;

test("a slow log leads with its verdict and cause, which a link and the report repeat without its hosts", async () => {
  const page = await world.open("view=cluster", { permissions: ["clipboard-read", "clipboard-write"] });
  const log = read("diagnosis/evidence-a.log").replace(
    "Using network Socket",
    "Using network Socket <img src=x>",
  );
  const whole = `${log.replace("5902.0", "<b>")}\nada@box01:~$ nvidia-smi topo -m\n${read("diagnosis/sick-a.smi")}`;
  await page.evaluate((text) => navigator.clipboard.writeText(text), whole);
  await box(page).press("Control+v");
  await answer(page, RATE, "200Gb/s");
  assert.match(await textOf(page, ".diagnosis[data-health=slow]"), /Slow.*5 GB\/s/);
  assert.match(await textOf(page, ".likely-cause"), /TCP sockets.*Socket/);
  assert.equal(await page.locator(".loaded-files").count(), 2);
  assert.equal(await page.locator(".what-ifs, .verdict-panel img, .verdict-panel b").count(), 0);
  await page.locator(".range-chart .expected").first().waitFor();
  await press(page, "Copy ibstat");
  await shows(page, ".likely-cause [role=status]", "Copied.");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "ibstat");
  await page.getByText("Copied.").waitFor({ state: "hidden" });
  const screen = await screenOf(page);
  assert.match(screen.join(), /Warnings.*was skipped/s);
  assert.doesNotMatch(JSON.stringify(await settingsOf(page)), /box0|ada@|192\.0|Pid/);

  const report = await savedReport(page, "Save a one-page report");
  assert.match(await textOf(report, "h1 time"), /^\d{4}-\d\d-\d\d$/);
  for (const part of [".diagnosis", ".likely-cause > p", ".range-caption", ".finding-part ul"])
    assert.equal(await textOf(report, part), await textOf(page, `.beside ${part}`));
  assert.equal(await report.locator("script, img, b, [src]").count(), 0);
  assert.equal(await pagesOf(report, "Letter"), 1);
  assert.deepEqual(
    await screenOf(await world.visit(await report.getByRole("link").getAttribute("href"))),
    screen,
  );
});

test("a report with many causes and warnings still prints on one page", SOAK_ONLY, async () => {
  const notes = Array.from({ length: 12 }, (_, at) => `# note: ${at} ${"is a long warning ".repeat(10)}`);
  const measured = [
    "# allreduce-log: 1",
    "# ranks: 16",
    ...notes,
    "bytes time(us)",
    "4294967296 268465",
  ].join("\n");
  const given = "gpu: a100\nnics: 4\nbandwidth: 200Gb/s";
  const page = await world.open(`${new URLSearchParams({ view: "cluster", measured, given })}`);
  await shows(page, ".diagnosis", "Slow");
  await press(page, "Export");
  const report = await savedReport(page, "HTML");
  assert.ok((await report.locator("li").count()) >= 14);
  for (const format of ["Letter", "A4"]) assert.equal(await pagesOf(report, format), 1);
});

test("a what-if stays a what-if after a reload, in a link and after Back", async () => {
  const page = await world.open("view=cluster");
  await paste(page, read("diagnosis/slurm-hosts-a.log"));
  await paste(page, read("diagnosis/sick-a.smi"));
  await paste(page, read("diagnosis/slurm-hosts-a.conf"));
  await answer(page, RATE, "50Gb/s");
  const healthy = await screenOf(page);
  assert.match(healthy.join(), /Healthy.*a node's 4 NICs/s);
  const settings = await settingsOf(page);
  assert.deepEqual(settings["network-file"].match(/box[\w[]+/g), ["box01", "box02"]);
  await page.getByRole("button", { name: /Give each node 8 NICs/ }).click();
  const chosen = await screenOf(page);
  assert.match(chosen.join(), /Give each node 8 NICs/);
  const linked = await followLink(page);
  assert.deepEqual(await screenOf(linked), chosen);
  await shows(linked, ".modelled", "92% of the 25 GB/s of a node's 4 NICs");
  await page.reload();
  assert.deepEqual(await screenOf(page), chosen);
  await page.goBack();
  assert.deepEqual(await screenOf(page), healthy);
  assert.ok(world.site.requests.every((path) => /^\/(allreduce-playground.*\.js)?$/.test(path)));
});

test("a link has the XML topology, the fitted algorithm and the schedule", SOAK_ONLY, async () => {
  const page = await world.open("view=cluster");
  await paste(page, read("diagnosis/pcie-a.log"));
  await paste(page, read("diagnosis/pcie-a.xml"));
  await shows(page, ".verdict-panel", "PCIe 4.0 x8");
  assert.deepEqual(await screenOf(await followLink(page)), await screenOf(page));
  await press(page, "Remove the machine");
  await paste(page, read("files/nccl.txt"));
  await press(page, "Measured and fitted");
  await choose(page, "Fit it as", "halving-doubling");
  await shows(page, ".fit-panel", "Fitted as halving-doubling");
  assert.deepEqual(await screenOf(await followLink(page)), await screenOf(page));
  await paste(page, "# ranks: 3\nbytes time(us)\n4096 30\n4194304 900");
  await paste(page, read("files/msccl.xml"));
  await press(page, "Measured and fitted");
  await shows(page, ".fit-panel", "Fitted as schedule");
  assert.deepEqual(await screenOf(await followLink(page)), await screenOf(page));
});

test("each paste is its own file, and text that was refused outlasts a reload", async () => {
  const page = await world.open("view=cluster");
  await paste(page, "<b>hello</b>\nthere");
  for (const _ of ["pasted", "reloaded"]) {
    await shows(page, "[role=alert]", '"<b>hello</b>" is not in a format');
    assert.equal(await box(page).inputValue(), "<b>hello</b>\nthere");
    assert.equal(await page.locator(".beside .refused, .diagnosis").count(), 1);
    await page.reload();
  }
  await paste(page, read("diagnosis/healthy-a.log"));
  await shows(page, ".diagnosis", "Healthy");
  assert.deepEqual([await box(page).inputValue(), await page.getByRole("alert").count()], ["", 0]);
  await press(page, "Remove the log");
  await paste(page, read("files/links.csv"));
  assert.equal(await page.locator(".diagnosis").count(), 0);
  await page.locator("input[type=file]").setInputFiles(pathOf("files/msccl.xml"));
  await page.locator(".sentence", { hasText: /Your schedule.*your topology/s }).waitFor();
  await press(page, "Next step");
  await page.locator(".flight").waitFor();
  await press(page, "Remove the schedule");
  await page.getByText(/Link (c>switch|switch>c)/).waitFor();
});

test("answers belong to their log, and what is missing or unclear is asked for", async () => {
  const page = await world.open("view=cluster", { viewport: { width: 360, height: 480 } });
  await press(page, "Try a made-up example");
  await shows(page, ".likely-cause", "GPUDirect RDMA");
  assert.equal(await textOf(page, "#about-bandwidth"), "from the log");
  await answer(page, RATE, "100Gb/s");
  await paste(page, read("diagnosis/sick-a.log"));
  const { y, height } = await page.locator(".diagnosis[data-health=unknown]").boundingBox();
  assert.ok(y >= 0 && y + height <= 480, `the verdict is at ${y}`);
  assert.equal(await page.getByLabel(RATE).inputValue(), "");
  assert.match(await page.getByLabel(RATE).getAttribute("placeholder"), /^probably /);
  assert.equal(await textOf(page, "#about-nics"), "decides the verdict");
  await answer(page, "NICs in a node", "4");
  await answer(page, RATE, "200");
  await shows(page, "[role=alert]", "Did you mean 200Gb/s");
  assert.deepEqual((await screenOf(page)).filter(Boolean), ["4", "200"]);
  await answer(page, RATE, "200Gb/s");
  await shows(page, ".diagnosis", "Slow");

  await paste(page, read("files/osu.txt"));
  await answer(page, "How many ranks?", "8");
  await press(page, "Measured and fitted");
  await shows(page, ".fit-panel", "on 8 ranks");
});

test(
  "a rerun on the same hosts keeps the answers, and a refusal replaces only the example's verdict",
  SOAK_ONLY,
  async () => {
    const page = await world.open("view=cluster");
    const rate = (of) => of.getByLabel(RATE).inputValue();
    await press(page, "Try a made-up example");
    await shows(page, ".diagnosis", "Slow");
    await paste(page, "no\nlog");
    await shows(page, ".refused", "is not in a format");
    assert.equal(await page.locator(".diagnosis").count(), 0);

    const log = read("diagnosis/evidence-a.log");
    await paste(page, log);
    await shows(page, ".verdict-panel", /The likely cause.*What to do next/s);
    await answer(page, RATE, "200Gb/s");
    await paste(page, "no\nlog");
    await shows(page, ".input-pane [role=alert]", "is not in a format");
    await paste(page, log.replace("5902.0", "5000.0"));
    assert.equal(await rate(page), "200Gb/s");

    const elsewhere = log.replaceAll("box02", "box03");
    await page.waitForURL(/given=bandwidth/);
    const linked = await followLink(page);
    await rest(linked);
    for (const each of [page, linked]) await paste(each, elsewhere);
    assert.deepEqual([await rate(page), await rate(linked)], ["", "200Gb/s"]);
    await paste(linked, elsewhere.replaceAll("A100-SXM4", "H100-SXM5"));
    assert.equal(await rate(linked), "");
  },
);

test("a table can be typed, and keeps its answers while it is", async () => {
  const page = await world.open("view=cluster");
  await box(page).pressSequentially("bytes us\n8 5\n");
  await rest(page);
  await answer(page, "How many ranks?", "4");
  await box(page).press("Control+End");
  await box(page).pressSequentially("4096 9");
  await rest(page);
  await shows(page, ".loaded-files", "2 rows");
  assert.equal(await page.getByLabel("How many ranks?").inputValue(), "4");
  await press(page, "Remove the log");
  await page.locator(".cluster-preview").waitFor();
  assert.equal(await box(page).inputValue(), "");
});

test("links and stored files from before the key `given` open whole", async () => {
  const { assumed, withMachine } = JSON.parse(read("cluster-v1.json"));
  const page = await world.open(`${assumed.fragment.slice(1)}&side=fit`);
  await shows(page, ".fit-panel", "Fitted as halving-doubling on 4 ranks");
  assert.equal(await page.getByLabel(RATE).inputValue(), "100Gb/s");
  assert.equal(await page.locator(".loaded-files").count(), 1);

  const linked = await world.open(withMachine.fragment.slice(1));
  await shows(linked, ".verdict-panel", "30% of the 100 GB/s of a node's 4 NICs");
  const before = await screenOf(linked);
  await linked
    .locator("allreduce-playground")
    .evaluate((element) => element.setAttribute("topology", "ring"));
  await linked.waitForURL(/given=/);
  assert.deepEqual(await screenOf(await followLink(linked)), before);

  const stored = await world.open(withMachine.fragment.slice(1));
  await rest(stored);
  await stored.evaluate((record) => {
    addEventListener("pagehide", () => sessionStorage.setItem("allreduce-playground:v1:files:/", record));
  }, JSON.stringify(withMachine.stored));
  await stored.reload();
  await shows(stored, ".diagnosis", "Slow");
  assert.match((await stored.locator(".loaded-files").allTextContents()).join(), /sick-a\.log.*sick-a\.smi/s);
  assert.equal(await stored.getByLabel(RATE).inputValue(), "200Gb/s");
});

test("the lesson shows both verdicts, and takes up a prediction that was stored", async () => {
  const page = await world.open("view=lessons");
  await page.evaluate(() => localStorage.setItem("allreduce-playground:v1:predictions:benchmark", "[1]"));
  await page.getByRole("button", { name: "Reading a benchmark" }).click();
  await shows(page, ".predict", "✓ Right.");
  await shows(page, ".diagnosis", "Healthy");
  await press(page, "Read what NCCL says it uses");
  await shows(page, ".likely-cause", "TCP sockets");
  assert.equal(await page.locator(".save-report").count(), 0);
  await page.getByText("four InfiniBand NICs of 200 Gb/s").waitFor();
  await page.getByRole("button", { name: "Open it with all controls" }).last().click();
  await shows(page, ".loaded-files", "16 ranks on 2 hosts");
  await shows(page, ".diagnosis", "Slow");
});

test("a slow cluster trains at its measured speed or without its fault, and Training keeps its model", async () => {
  const page = await world.open("view=training&model=gpt2-xl&tokens=1024");
  await press(page, "Your cluster");
  await press(page, "Try a made-up example");
  await rest(page);
  await press(page, "Measured and fitted");
  const [, fitted] = /W = (\S+ GB\/s)/.exec(await textOf(page, ".fit-panel"));
  await press(page, "Verdict");
  const waitingAfter = async (way) => {
    await press(page, way);
    await page.locator(".training[aria-busy=false] .step-panel").waitFor();
    const { model, tokens, ranks } = await settingsOf(page);
    assert.deepEqual([model, tokens, ranks], ["gpt2-xl", "1024", "16"]);
    const share = Number(/\((\d+)%\)/.exec(await textOf(page, ".step-panel"))[1]);
    return [share, await textOf(page, ".sentence")];
  };
  const [measured, sentence] = await waitingAfter("Train a model at the measured speed");
  assert.ok(sentence.includes(`at a busbw of ${fitted}`), sentence);
  await shows(page, ".step-what-ifs li:first-child", "Mend the fault");
  assert.doesNotMatch(await textOf(page, ".step-what-ifs"), /NIC|NCCL/);
  assert.doesNotMatch(await textOf(page, ".step-charts"), /number of GPUs/);
  const promised = await textOf(page, ".step-what-ifs b");
  await page.getByRole("button", { name: "Mend the fault" }).click();
  await shows(page, ".step-headline", `of each ${promised} step`);
  await shows(page, ".step-chart", "number of GPUs");
  await press(page, "Your cluster");
  await rest(page);
  const [healthy] = await waitingAfter("Train a model without the fault");
  assert.ok(healthy < measured - 20, `${healthy}% against ${measured}%`);
  assert.ok((await textOf(page, ".step-headline")).includes(promised));
  assert.match(await textOf(page, ".sentence"), /with \d NICs of \S+ GB\/s/);
});

test("an answer that is still being typed counts before a click, however long the press", async () => {
  for (const delay of [0, 200]) {
    const page = await world.open("view=cluster");
    await paste(page, `${read("diagnosis/sick-a.log")}\n${read("diagnosis/sick-a.smi")}`);
    // With those NICs the verdict would be a fault, so the log is not normal for them.
    await shows(page, ".diagnosis", "low even with 4 NICs of 100 Gb/s");
    await page.getByLabel(RATE).fill("200Gb/s");
    await page.getByRole("button", { name: "at the measured speed" }).click({ delay });
    await shows(page, ".step-what-ifs", "Mend the fault");
    await page.goBack();
    await shows(page, ".diagnosis", "Slow");
    assert.equal(await page.getByLabel(RATE).inputValue(), "200Gb/s");
  }
});
