import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { grade } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { choose, press, ready, shows, textOf, usePlayground, valuesOf, write } from "../support/page.js";
import { program, RING, solution } from "../support/programs.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();
const says = (page, text) => page.locator(".summary", { hasText: text }).waitFor();
const shown = (page) => page.locator(".cm-content").innerText();
const linkTo = (text) => `view=lab&${new URLSearchParams({ program: text })}`;

test("a student sees where a ring is wrong, fixes it, and runs it on Workers", async () => {
  const page = await world.open("speed=8", { isOwnTab: true });
  assert.ok(!world.site.requests.some((path) => /-(lab|tools)\.js/.test(path)));
  await press(page, "Lab");
  await choose(page, "Challenge", "fix-this-ring");
  await says(page, "Wrong with 2 ranks");
  await page.locator(".verdict .problem-link").nth(1).click();
  await page.locator(".spotlight").waitFor();
  assert.equal(await textOf(page, ".count"), "Step 2 of 2");
  assert.match(await textOf(page, ".cm-activeLine"), /comm\.recv/);
  await write(page, RING);
  await says(page, "meets par");
  await press(page, "Play");
  await page.getByText("Ran on 4 Workers").waitFor();
  await press(page, "Open it with all controls");
  await press(page, "+ Compare");
  await page.locator(".figures tbody tr", { hasText: "Your program" }).waitFor();
});

test("a challenge's verdict sets the student's time among the ring's, the record and the bound", async () => {
  const text = solution("broken-torus");
  const page = await world.open(`${linkTo(text)}&challenge=broken-torus`);
  const { summary, record } = await grade("broken-torus", text);
  await says(page, summary);
  const titles = await page.locator(".ladder dt").allTextContents();
  assert.deepEqual(titles, ["Ring", "Yours", "Record (synthesized)", "Lower bound"]);
  assert.ok((await textOf(page, ".ladder")).includes(`${Number((record.seconds * 1e3).toPrecision(4))} ms`));
});

test("completion offers comm's members, and the console shows what is logged as text", async () => {
  const page = await world.open(linkTo(program('console.log("<b>", comm.rank);')));
  await page.locator(".console", { hasText: "rank 1: <b> 1" }).waitFor();
  await write(page, "");
  await page.keyboard.type("comm.scr");
  await page.getByRole("option", { name: /scratch/ }).waitFor();
});

test("the page stays live during an endless loop", async () => {
  const page = await world.open("view=lab");
  await says(page, "Correct");
  await write(page, program("for (let turns = 0; ; ) turns = (turns + 1) % 7;"));
  const framesWhileChecking = await page.locator(".verdict").evaluate(async (verdict) => {
    let frames = 0;
    while (!verdict.textContent.includes("never ends")) {
      await new Promise(requestAnimationFrame);
      frames += Number(verdict.ariaBusy === "true");
    }
    return frames;
  });
  assert.ok(framesWhileChecking > 5, `${framesWhileChecking} frames`);
});

test("a slow check takes the last verdict away", SOAK_ONLY, async () => {
  const page = await world.open("view=lab", { isOwnTab: true });
  await says(page, "Correct");
  await page.clock.install();
  await write(page, program("for (;;);"));
  await page.locator('.verdict[aria-busy="true"]').waitFor();
  await page.clock.fastForward(1000);
  await page.getByText("Checking…").waitFor();
  assert.equal(await page.getByText("Correct for").isVisible(), false);
});

test(
  "the run keeps the scored size, and More leaves the verdict and the player in sight",
  SOAK_ONLY,
  async () => {
    const page = await world.open("view=lab&count=10");
    await says(page, "Correct");
    await page.locator(".more-button").click();
    await page.locator(".more").waitFor();
    assert.equal(await page.getByLabel("Size per rank", { exact: true }).inputValue(), "64 MiB");
    assert.match(await textOf(page, ".verdict .results"), /64 MiB.*Sequential start-ups ?6at least/);
    for (const part of [".verdict", ".transport"]) {
      const { y, height } = await page.locator(part).boundingBox();
      assert.ok(y + height <= 800, part);
    }
  },
);

test("a deadlock is called one, and its step is named once", SOAK_ONLY, async () => {
  const page = await world.open("challenge=why-deadlock");
  await says(page, "It deadlocks with 2 ranks, the first case that fails.");
  assert.equal((await textOf(page, ".verdict .problem-link")).match(/step \d/g).length, 1);
});

test("a challenge from a link is listed for as long as it has a draft", SOAK_ONLY, async () => {
  const challenge = "---\nversion: 1\ntitle: Week 2\npoints: 5\n---\n";
  const page = await world.open(String(new URLSearchParams({ challenge })));
  await write(page, `${RING}// mine`);
  await page.getByText("Points: 5 of 5.").waitFor();
  await page.goto("about:blank");
  await page.goto(`${world.site.origin}/#view=lab`);
  await choose(page, "Challenge", "Week 2");
  await page.locator(".cm-content", { hasText: "// mine" }).waitFor();
  await choose(page, "Drafts", "discard");
  assert.deepEqual(
    await page.evaluate(() => Object.keys(localStorage).filter((key) => /Week/.test(key))),
    [],
  );
});

test("drafts survive a reload, a second tab and a link", async () => {
  const context = await world.browser.newContext();
  const open = async (fragment) => {
    const page = await context.newPage();
    await page.goto(`${world.site.origin}/#${fragment}`);
    await ready(page);
    return page;
  };
  const one = await open("view=lab");
  await write(one, "// first");
  await one.reload();
  assert.equal(await shown(one), "// first");
  const other = await open("view=lab");
  assert.equal(await shown(other), "// first");
  await write(one, "// one tab");
  await write(other, "// the other tab");
  const linked = await open(linkTo("// from a link"));
  assert.equal(await shown(linked), "// from a link");
  await write(linked, "// the link, edited");
  const kept = await linked.evaluate(() =>
    Object.values(localStorage).map((draft) => JSON.parse(draft).text),
  );
  assert.deepEqual(kept.sort(), ["// one tab", "// the link, edited", "// the other tab"]);
  await context.close();
});

test("a draft of version 1 still opens", async () => {
  const page = await world.open();
  await page.evaluate(() =>
    localStorage.setItem(
      "allreduce-playground:v1:draft:1-2",
      '{"challenge":"fold","kind":"program","text":"// kept","savedAt":1}',
    ),
  );
  await press(page, "Lab");
  await choose(page, "Challenge", "fold");
  await page.locator(".cm-content", { hasText: "// kept" }).waitFor();
});

test("without storage the lab says so, and its download has the text", async () => {
  const page = await world.visit(
    world.site.page(
      `<link rel="icon" href="data:,"><iframe sandbox="allow-scripts allow-downloads" src="/#view=lab" width="1200" height="700"></iframe>`,
    ),
  );
  const frame = page.frames()[1];
  await frame.getByText("not keeping your drafts").waitFor();
  await says(frame, "Correct");
  const [download] = await Promise.all([page.waitForEvent("download"), press(frame, "Download")]);
  assert.match(
    String(Buffer.concat(await (await download.createReadStream()).toArray())),
    /^function allreduce/,
  );
});

test("a schedule is built by keyboard, click and drag, with undo", async () => {
  const page = await world.open("view=lab&challenge=by-hand&speed=16");
  const cell = (rank) => page.locator(`[data-cell="${rank} 0"]`);
  const send = async (from, to) => {
    await cell(from).click();
    await cell(to).click();
  };
  await cell(0).focus();
  for (const key of ["Enter", "ArrowDown", "Enter", "Enter", "ArrowUp", "Enter"])
    await page.keyboard.press(key);
  await cell(2).dragTo(cell(3));
  await send(3, 0);
  await press(page, "Undo");
  await send(3, 2);
  await ready(page);
  await press(page, "Send and continue");
  await page.getByText("Step 2.").waitFor();
  await says(page, "Not finished");
  assert.doesNotMatch(await page.locator(".run-panel").textContent(), /not correct/);
  for (const rank of [0, 1, 2, 3]) await send(rank, rank ^ 2);
  await says(page, "meets par");
  await ready(page);
  await press(page, "Send and continue");
  await page.locator('.rank[data-participant="3"] .value', { hasText: "1111" }).waitFor();
  assert.match((await valuesOf(page, 0)).join(), /^1111/);
});

test("the lab works in the offline file", async () => {
  await says(
    await world.visit(`${pathToFileURL(join(root, "dist/offline.html"))}#${linkTo(RING)}`),
    "Correct for P = 1 to 17",
  );
});

test("a deadlock's messages are drawn as waiting, and the status names it", async () => {
  const page = await world.open("challenge=why-deadlock");
  await shows(page, ".status", "Deadlocks ✗");
  assert.equal(await page.locator(".stage .awaited").count(), 0);
  await press(page, "Next step");
  await page.locator(".stage .awaited .route").waitFor();
  assert.equal(await page.locator(".stage .capsule").count(), 0);
});
