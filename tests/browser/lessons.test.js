import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";
import { choose, enter, openMore, press, ready, settingsOf, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();
const PHONE = { viewport: { width: 360, height: 740 } };
const openChoice = (page) => page.locator('.choices [aria-disabled="false"]');

test("a student on a phone gets from the first screen through the ring lesson", async () => {
  const page = await world.open("", PHONE);
  await press(page, "Take a lesson");
  await page.locator(".lesson h2 + figure .rank").first().waitFor();
  await press(page, "← All lessons");
  await page.getByRole("button", { name: /The ring/ }).click();
  await page.getByText("Predict.").waitFor();
  assert.equal(await page.locator("figure").count(), 0);
  await press(page, "4");
  await page.getByText("The answer is: 3.").waitFor();
  await press(page, "Play");
  await page.locator("figure .flight").first().waitFor();
  await press(page, "A little more");
  await page.getByText("It sends 126 MiB").waitFor();
  await page.getByRole("button", { name: /^Next: Latency/ }).click();
  await page.getByRole("heading", { name: "Latency against bandwidth" }).waitFor();
  assert.ok(await page.evaluate(() => localStorage.getItem("allreduce-playground:v1:finished:ring")));
  await page.reload();
  await press(page, "← All lessons");
  assert.equal(await page.locator("[data-finished]").count(), 1);
});

test("every lesson stands alone, and each of its figures is drawn without an error", async () => {
  const page = await world.open("hide=header");
  for (const name of readdirSync(join(root, "course/lessons")).map((file) => file.replace(".md", ""))) {
    await page.$eval(
      "allreduce-playground",
      (element, lesson) => element.setAttribute("lesson", lesson),
      name,
    );
    await openChoice(page).first().waitFor();
    while ((await openChoice(page).count()) > 0) await openChoice(page).first().click();
    const errors = await page
      .locator("figure allreduce-playground")
      .evaluateAll((figures) =>
        Promise.all(
          figures.map((each) =>
            each.ready.then(
              () => each.error?.message ?? (each.shadowRoot.querySelector("svg path") ? null : "blank"),
            ),
          ),
        ),
      );
    assert.deepEqual(new Set(errors), new Set([null]), name);
    assert.doesNotMatch(await textOf(page, ".lesson"), /\{\{|NaN|undefined|All lessons/, name);
  }
});

test("a figure of a training step agrees with its lesson, and opens in Training", async () => {
  const page = await world.open("lesson=overlap");
  await press(page, "One layer’s share");
  await page.getByText("The step falls from 176 ms to 127 ms.").waitFor();
  const figure = page.locator("figure").last();
  await figure.locator(".step-headline", { hasText: "127 ms" }).waitFor();
  await figure.getByRole("button", { name: "Open it with all controls" }).click();
  await page.locator(".step-memory").waitFor();
  const { view, model, hide } = await settingsOf(page);
  assert.deepEqual([view, model, hide], ["training", "8 x 25M", undefined]);
});

test("a lesson's HTML stays text", async () => {
  const lesson =
    "---\nversion: 1\ntitle: <i>T</i>\n---\n<img src=x onerror=alert(1)> [link](javascript:alert(1))";
  const page = await world.open(String(new URLSearchParams({ lesson })));
  await page.getByText("<img src=x").waitFor();
  assert.equal(await page.locator(".lesson :is(img, a, i)").count(), 0);
});

test("the page marks a student's exercises by the key that the command prints", async () => {
  const page = await world.open("lesson=exercises");
  await enter(page, "Name or student number", "A 17");
  for (const { kind, answer, working } of JSON.parse(allreduce(["key", "a 17", "--json"]).stdout)) {
    const card = page.locator("section.predict", { has: page.locator(`#reply-${kind}`) });
    for (const [reply, said] of [
      [answer * 1.1, "Incorrect"],
      [answer, "Right"],
    ]) {
      await card.locator("input").fill(String(reply));
      await card.getByRole("button", { name: "Check" }).click();
      await card.getByText(said).waitFor();
    }
    await card.getByRole("button", { name: "Show the working" }).click();
    assert.equal(await card.locator(".working").textContent(), working);
  }
});

test("an instructor's notation and units reach the formula, the fields and the embedded copy", async () => {
  const page = await world.open("ranks=6&detail=on");
  await openMore(page, true);
  await choose(page, "Notation", "alpha-beta");
  await choose(page, "Units", "decimal");
  await enter(page, "β, per byte", "0.1ns/B");
  assert.match(
    await textOf(page, ".formula"),
    /2\(p−1\)\/p · nβ.*67\.11 MB × 100 ps\/B.*Shortcut for large p: 2 · nβ = 13\.42 ms/,
  );
  await press(page, "Embed");
  await ready(page);
  await page.locator(".preview .letters", { hasText: "nβ" }).waitFor();
});
