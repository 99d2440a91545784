import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { enter, press, ready, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();
const sample = (name) => join(root, "tests/data/files", name);
const paste = (page, text) => page.getByLabel("A benchmark’s log").fill(text);

test("a pasted log leads to a fit, a named bottleneck and a what-if, and travels in the link", async () => {
  const page = await world.open("view=cluster");
  await paste(page, readFileSync(sample("nccl.txt"), "utf8"));
  await page.getByText("α = 5 µs and W = 10 GB/s").waitFor();
  await enter(page, "Rate of a link or NIC", "100Gb/s");
  await page.getByText("80% of the 12.5 GB/s").waitFor();
  assert.match(await textOf(page, ".diagnosis"), /not a prediction.*Link \S+ is the bottleneck/);
  await page.getByRole("button", { name: /Give each node 2 NICs/ }).click();
  await ready(page);
  assert.match(await textOf(page, ".sentence"), /Parallel rings/);
  await press(page, "Cost");
  await page.locator(".cost-panel .mark.measured").waitFor();
  await page.waitForURL(/tab=cost/);
  const linked = await world.visit(page.url());
  await linked.locator(".cost-panel .mark.measured").waitFor();
  await press(linked, "Measured and fitted");
  await linked.getByText("α = 5 µs and W = 10 GB/s").waitFor();
  assert.ok(world.site.requests.every((path) => /^\/(allreduce-playground.*\.js)?$/.test(path)));
});

test("opened files are drawn and animated, a refusal keeps the text, and missing ranks are asked for", async () => {
  const page = await world.open("view=cluster");
  await page.locator("input[type=file]").setInputFiles([sample("links.csv"), sample("msccl.xml")]);
  await page.locator(".sentence", { hasText: /Your schedule.*your topology/s }).waitFor();
  await press(page, "Next step");
  await page.locator(".flight").waitFor();
  await press(page, "Remove the schedule");
  await page.getByText(/Link (c>switch|switch>c)/).waitFor();
  await paste(page, "<b>hello</b>");
  await page.getByRole("alert").filter({ hasText: '"<b>hello</b>" is not in a format' }).waitFor();
  assert.equal(await page.getByLabel("A benchmark’s log").inputValue(), "<b>hello</b>");
  await press(page, "Remove the network");
  await paste(page, readFileSync(sample("osu.txt"), "utf8"));
  await enter(page, "How many ranks?", "8");
  await page.getByText("Fitted as ring on 8 ranks").waitFor();
});
