// Each place keeps its own state, Back undoes, and a link holds what its dialog shows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  choose,
  enter,
  press,
  ready,
  settingsOf,
  shows,
  textOf,
  usePlayground,
  write,
} from "../support/page.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();
const SOLUTION = readFileSync(new URL("../data/solutions/through-rank-0.js", import.meta.url), "utf8");

async function back(page) {
  await page.goBack();
  await ready(page);
}

async function textIn(page, dialog, label) {
  await press(page, dialog);
  const text = await page.getByRole("textbox", { name: label }).inputValue();
  await press(page, "Close");
  return text;
}

test("each place keeps its own scenario, and Back goes through them", async () => {
  const page = await world.open();
  await choose(page, "Algorithm", "binomial");
  const explored = await settingsOf(page);
  await press(page, "Lab");
  await choose(page, "Challenge", "fix-this-ring");
  await press(page, "Your cluster");
  await press(page, "Try a made-up example");
  await shows(page, ".beside > .diagnosis", "Slow");
  await press(page, "Explore");
  assert.deepEqual(await settingsOf(page), explored);
  assert.doesNotMatch(await textIn(page, "Embed", "Snippet"), /challenge|program|measured/);
  await back(page);
  await shows(page, ".loaded-files", "A made-up example");
  await back(page);
  await page.getByRole("button", { name: "Try a made-up example" }).waitFor();
  await back(page);
  await shows(page, ".summary", "Wrong with");
});

test("a choice says what else it changed, and Undo or Back restores it", async () => {
  const page = await world.open("inputs=1+2;3+4;5+6&slow=h0>sw:2");
  const before = await settingsOf(page);
  await choose(page, "Ranks", "2");
  assert.match(await textOf(page, ".decision"), /This also reset the inputs, the slow links/);
  assert.equal(await page.locator(".rank").count(), 2);
  await press(page, "Undo");
  assert.deepEqual(await settingsOf(page), before);
  await page.getByLabel("Algorithm", { exact: true }).focus();
  for (let presses = 0; presses < 24; presses++) await page.keyboard.press("ArrowDown");
  await back(page);
  assert.deepEqual(await settingsOf(page), before);
});

test("Share leaves out a solution and a name, unless they are asked for", async () => {
  const page = await world.open("challenge=through-rank-0");
  await write(page, SOLUTION);
  await shows(page, ".summary", "Correct");
  assert.doesNotMatch(await textIn(page, "Share", "Link"), /program/);
  assert.doesNotMatch(await textIn(page, "Embed", "Snippet"), /program/);
  await press(page, "Share");
  await page.getByLabel("Include my work").check();
  await shows(page, ".contents-list", "program");
  assert.match(await page.getByRole("textbox", { name: "Link" }).inputValue(), /program=/);
  await press(page, "Close");
  await press(page, "Lessons");
  await page.getByRole("button", { name: /Exercises/ }).click();
  await enter(page, "Name or student number", "Ada");
  assert.equal(new URL(await textIn(page, "Share", "Link")).hash, "#v=1&view=lessons&lesson=exercises");
});

test("a link to a challenge keeps its language without the work", async () => {
  const page = await world.open("challenge=through-rank-0");
  await shows(page, ".cm-content", "function");
  await page.locator("allreduce-playground").evaluate((element) => {
    element.replaceSettings({ challenge: "through-rank-0", python: "# Mine." });
  });
  await shows(page, ".cm-content", "Mine");
  assert.match(await textIn(page, "Embed", "Snippet"), /starter="?python/);
  const other = await world.visit(await textIn(page, "Share", "Link"));
  await shows(other, ".cm-content", "def ");
  const { python, starter } = await settingsOf(other);
  assert.deepEqual([python.includes("Mine"), starter], [false, undefined]);
});

test("a challenge's setting that was replaced or cleared stays so in a link and after a reload", async () => {
  const page = await world.open("challenge=two-nodes");
  await shows(page, ".summary", "Correct");
  assert.doesNotMatch(await textOf(page, ".verdict"), /own settings/);
  const score = await textOf(page, ".summary");
  await choose(page, "Topology", "preset ethernet-lab");
  await shows(page, ".verdict", "the challenge’s own settings");
  assert.equal(await textOf(page, ".summary"), score);
  const other = await world.visit(await textIn(page, "Share", "Link"));
  await page.reload();
  await ready(page);
  for (const each of [page, other])
    assert.equal(await each.getByLabel("Topology", { exact: true }).inputValue(), "preset ethernet-lab");

  const own =
    "---\nversion: 1\ntitle: Slow start\ncheck: 4\nscenario:\n  alpha: 3ms\n---\n\nAny allreduce will do.";
  const cleared = await world.open(`challenge=${encodeURIComponent(own)}`);
  await shows(cleared, ".summary", "Wrong");
  assert.equal((await settingsOf(cleared)).alpha, "3ms");
  await cleared.locator(".more-button").click();
  await enter(cleared, await textOf(cleared, "label[for=alpha]"), "");
  await cleared.reload();
  await shows(cleared, ".verdict", "the challenge’s own settings");
  assert.equal((await settingsOf(cleared)).alpha, "");
});

test("a challenge's setting that the lab itself clears stays so after a reload", SOAK_ONLY, async () => {
  const own =
    "---\nversion: 1\ntitle: Named ranks\ncheck: 2-4\nscenario:\n  ids: 9, 3, 5, 7\n  count: 8\n---\n\nAny allreduce will do.";
  for (const [key, act] of [
    ["ids", (page) => page.locator(".problem-link").first().click()],
    ["count", (page) => choose(page, "Drafts", { label: "From the starter code" })],
  ]) {
    const page = await world.open(`challenge=${encodeURIComponent(own)}`);
    await shows(page, ".summary", "Wrong");
    assert.ok((await settingsOf(page))[key]);
    await act(page);
    await ready(page);
    const before = await settingsOf(page);
    assert.ok(!before[key]);
    await page.reload();
    await shows(page, ".summary", "Wrong");
    assert.deepEqual(await settingsOf(page), before);
  }
});

test("another person's link shows their program, and offers the draft", SOAK_ONLY, async () => {
  const page = await world.open("challenge=through-rank-0");
  await write(page, "// mine");
  await page.waitForURL(/mine/);
  await press(page, "Lessons");
  await page.reload();
  await ready(page);
  assert.equal(await page.locator("[role=alert]").count(), 0);
  await page.goto(`${world.site.origin}/#challenge=through-rank-0&program=%2F%2F+theirs`);
  await shows(page, ".cm-content", "// theirs");
  await press(page, "Open my draft");
  await shows(page, ".cm-content", "// mine");
});

test(
  "a board is there after writing code, and Undo goes back to the step of its move",
  SOAK_ONLY,
  async () => {
    const page = await world.open("view=lab&speed=16");
    await press(page, "By hand");
    for (const cell of ["0 0", "1 0"]) await page.locator(`[data-cell="${cell}"]`).click();
    await press(page, "Send and continue");
    await shows(page, ".builder", "Step 2.");
    await press(page, "Undo");
    await shows(page, ".builder", "Step 1.");
    await press(page, "Redo");
    await press(page, "JavaScript");
    await press(page, "By hand");
    await shows(page, ".move", "0 → 1");
    await press(page, "Send and continue");
    await shows(page, ".builder", "Step 2.");
    for (const cell of ["1 0", "2 0"]) await page.locator(`[data-cell="${cell}"]`).click();
    await press(page, "JavaScript");
    await press(page, "By hand");
    await shows(page, ".builder", "Step 2.");
    await shows(page, ".move", "1 → 2");
  },
);

test("predictions and replies outlast a reload, and a mark goes while another reply is typed", async () => {
  const page = await world.open("lesson=naive");
  await page.locator(".predict button").first().click();
  await page.reload();
  await page.locator(".predict [aria-pressed=true]").waitFor();
  await press(page, "Start this lesson again");
  assert.equal(await page.locator(".predict [aria-pressed=true]").count(), 0);
  await page.goto(`${world.site.origin}/#lesson=exercises&student=Ada`);
  await page.locator("#reply-time").fill("20,01");
  await page.locator("#reply-time").blur();
  await page.reload();
  await shows(page, ".replying", "✓");
  await page.locator("#reply-time").pressSequentially("9");
  assert.doesNotMatch(await textOf(page, ".lesson"), /✓/);
});

test("a long lesson in Cyrillic is shared in a packed link, and survives Back", async () => {
  const lesson = `---\nversion: 1\ntitle: Кольцо\n---\n\n${"Каждый ранг передаёт соседу свою часть вектора. ".repeat(330)}`;
  const page = await world.open("view=lessons");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.md", mimeType: "text/plain", buffer: Buffer.from(lesson) });
  await shows(page, "h2", "Кольцо");
  await press(page, "Share");
  const box = page.getByRole("textbox", { name: "Link" });
  await page.waitForFunction((element) => element.value !== "", await box.elementHandle());
  const link = await box.inputValue();
  assert.match(link, /#v=2&z=[\w-]+$/);
  assert.equal((await settingsOf(await world.visit(link))).lesson, lesson);
  await press(page, "Close");
  await press(page, "← All lessons");
  await back(page);
  await shows(page, "h2", "Кольцо");
});

test("the snippet follows the preview, and neither touches the history", async () => {
  const page = await world.open();
  const entries = await page.evaluate(() => history.length);
  await press(page, "Embed");
  await page.locator(".preview").getByLabel("Ranks", { exact: true }).selectOption("6");
  await shows(page, ".contents-list", "ranks 6");
  assert.match(await page.getByRole("textbox", { name: "Snippet" }).inputValue(), /ranks=6/);
  assert.equal(await page.evaluate(() => history.length), entries);
  assert.equal((await settingsOf(page)).ranks, undefined);
});

test("a scenario that is taken to Explore can be undone, by Undo or by Back", async () => {
  const page = await world.open("algorithm=binomial&inputs=1 2;3 4;5 6", {
    viewport: { width: 900, height: 500 },
  });
  const own = await settingsOf(page);
  const top = () =>
    page
      .locator(".app")
      .first()
      .evaluate(({ scrollTop }) => scrollTop);
  const take = async () => {
    await page.getByRole("button", { name: "Open it with all controls" }).scrollIntoViewIfNeeded();
    const left = await top();
    await press(page, "Open it with all controls");
    await shows(page, ".decision", "This replaced what you had in Explore.");
    return left;
  };
  await press(page, "Lessons");
  await page.getByRole("button", { name: /The ring/ }).click();
  await page.locator(".predict button").first().click();
  const left = await take();
  await back(page);
  assert.ok(left > 0);
  assert.equal(await top(), left);
  await press(page, "Explore");
  assert.deepEqual(await settingsOf(page), own);
  await press(page, "Lessons");
  await take();
  await press(page, "Undo");
  assert.deepEqual(await settingsOf(page), own);
});
