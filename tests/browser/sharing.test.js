import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, press, ready, textOf, usePlayground, valuesOf } from "../support/page.js";
import { sized } from "../support/soak.js";

const world = usePlayground();
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const PUBLISHED = "https://example.edu/cs/allreduce";

test("Share copies a link that restores everything", async () => {
  const page = await world.open(
    "inputs=1e%2B2,2%0A3,4&algorithm=tree:arity=1&step=1&hide=more,formula&tab=grid",
    CLIPBOARD,
  );
  const before = await textOf(page, ".workspace");
  await press(page, "Share");
  await page.getByText("Copied.").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(link, /#v=1&/);
  assert.equal(await textOf(await world.visit(link), ".workspace"), before);
  assert.match(before, /103/);
});

test("links of format 1 open as they always did", async () => {
  const page = await world.open(
    "v=1&algorithm=tree:arity=3&ids=9,3,5&inputs=1,2%0A3,4%0A5,6&bytes=1MiB&dtype=i32&op=max&alpha=1+us&bandwidth=400Gb/s&topology=line&step=2&hide=header,more&theme=dark&axis=ranks&rivals=ring+naive&speed=2",
  );
  assert.deepEqual(await valuesOf(page, 2), ["5\u20026"]);
  assert.equal(await textOf(page, ".numbers"), "4 × 1 µs + 4 × 1 MiB ÷ 50 GB/s = 87.89 µs");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a link from a later format, or too long a one, is named as such", async () => {
  const later = await world.open("v=2&ranks=3");
  assert.match(await textOf(later, "[role=alert]"), /format "2"/);
  assert.equal(await later.locator(".rank").count(), 3);
  assert.match(await textOf(await world.open(`inputs=${"1,".repeat(40_000)}`), "[role=alert]"), /64 KiB/);
});

test("a private address is warned of, and the published one is remembered", async () => {
  const page = await world.open("ranks=6");
  await press(page, "Share");
  await page.getByRole("dialog").waitFor();
  assert.ok(await page.getByText("will not open for your class").isVisible());
  await page.getByLabel("Where is the playground published?").fill(PUBLISHED);
  assert.ok(await page.getByText("will not open for your class").isHidden());
  await page.reload();
  await press(page, "Share");
  assert.equal(await page.getByLabel("Link").inputValue(), `${PUBLISHED}/#v=1&ranks=6`);
});

test("Embed's snippets work where they are pasted, and keep a user's text as text", async () => {
  const page = await world.open(`step=1&ids=${encodeURIComponent("<img/src=x>,{{b}},'c")}`);
  await press(page, "Embed");
  await page.getByLabel("Show", { exact: true }).selectOption("stage");
  await page.locator("summary", { hasText: "Controls to show" }).click();
  await page.getByLabel("Caption").uncheck();
  const preview = page.getByRole("group", { name: "Preview" });
  await preview.locator(".chart, .caption").first().waitFor({ state: "detached" });
  assert.equal(await preview.locator(".rank").count(), 3);
  for (const kind of ["Iframe", "Script tag"]) {
    await press(page, kind);
    const snippet = await page.getByLabel("Snippet").inputValue();
    assert.doesNotMatch(snippet, /<img|{{/);
    const course = await world.visit(
      world.site.page(`<!doctype html><link rel="icon" href="data:,">${snippet}`),
    );
    const frame = course.frames().at(-1);
    await ready(frame);
    assert.equal(await textOf(frame, ".count"), "Step 1 of 4");
    assert.match(await textOf(frame, ".stage"), /{{b}}/);
    assert.equal(await frame.locator("header, .chart, .caption").count(), 0);
  }
  await press(page, "Notebook");
  assert.match(
    await page.getByLabel("Snippet").inputValue(),
    /^from IPython.display import IFrame\nIFrame\("http.*view=stage/,
  );
});

test("what is embedded from a projector keeps the notation, and not the large text", async () => {
  const page = await world.open("theme=projector&notation=ts-tw");
  await press(page, "Embed");
  const snippet = await page.getByLabel("Snippet").inputValue();
  assert.match(snippet, /notation=ts-tw/);
  assert.doesNotMatch(snippet, /projector/);
});

test("Export saves pictures, curves and the animated run", async () => {
  const page = await world.open("topology=ring&step=2");
  await press(page, "Export");
  const save = async (row, format) => {
    const saving = page.waitForEvent("download", { timeout: 60_000 });
    await page
      .getByRole("dialog")
      .getByRole("group", { name: row })
      .getByRole("button", { name: format })
      .click();
    return readFileSync(await (await saving).path());
  };
  const decoded = (bytes, type) =>
    page.evaluate(
      async ([base64, mime]) => {
        const decoder = new ImageDecoder({
          type: mime,
          data: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
        });
        await decoder.tracks.ready;
        await decoder.completed;
        const { frameCount } = decoder.tracks.selectedTrack;
        const { image } = await decoder.decode({ frameIndex: frameCount - 1 });
        const context = new OffscreenCanvas(image.displayWidth, image.displayHeight).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.displayWidth, image.displayHeight);
        const accented = data.filter((red, at) => at % 4 === 0 && red < 40 && data[at + 2] > 140).length;
        image.close();
        return { width: context.canvas.width, frameCount, isDrawn: accented > 1000 };
      },
      [bytes.toString("base64"), type],
    );

  for (const [row, text] of [
    ["The stage at step 2", /3303/],
    ["Cost by size", /105 KiB/],
    ["Cost by ranks", /Time by ranks/],
  ]) {
    const source = String(await save(row, "SVG"));
    assert.match(
      await page.evaluate(
        (xml) =>
          new DOMParser().parseFromString(xml, "image/svg+xml").querySelector("svg:not(:has(parsererror))")
            .textContent,
        source,
      ),
      text,
    );
    assert.deepEqual(await decoded(await save(row, "PNG"), "image/png"), {
      width: 1920,
      frameCount: 1,
      isDrawn: true,
    });
  }
  assert.match(String(await save("Cost by size", "CSV")), /^bytes,ring \(s\),.*\n1024,0\.00003/);
  const [ranks, frameCount] = sized([2, 27], [4, 79]);
  await press(page, "Close");
  await choose(page, "Ranks", String(ranks));
  await press(page, "Export");
  assert.deepEqual(await decoded(await save("The whole run", "GIF"), "image/gif"), {
    width: 960,
    frameCount,
    isDrawn: true,
  });
});
