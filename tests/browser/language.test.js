import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { catalogue } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { examples } from "../support/manual.js";
import { press, ready, textOf, usePlayground } from "../support/page.js";
import { isSoak, sample } from "../support/soak.js";

const world = usePlayground();
const { algorithms, topologies } = await catalogue();

const read = (path) => readFileSync(join(root, path), "utf8");
const fileOf = (text, version = 2) => JSON.stringify({ format: "allreduce-text", version, text });
const greek = (text) =>
  text.replace(/[a-z]/gi, (letter) => String.fromCharCode(0x3b1 + (letter.charCodeAt(0) % 17)));

async function exported(page, row, kind) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("group", { name: row }).getByRole("button", { name: kind }).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

test("the manual's translation reorders a sentence and translates a caption of the core's", async () => {
  world.site.file(
    "/text/de.json",
    examples("json").find((text) => text.includes("allreduce-text")),
  );
  const page = await world.open("language=de&step=5");
  assert.equal(await textOf(page, ".count"), "Von 6 Schritten: 5");
  assert.match(await textOf(page, ".caption"), /^Allgather: .*Rang/);
  await press(page, "Abspielen");
  assert.equal(await page.locator(".app").getAttribute("lang"), "de");
});

test("a translation that cannot be read leaves the page in English, and says why", async () => {
  world.site.file("/text/fr.json", "{");
  const page = await world.open("language=fr");
  assert.match(await textOf(page, "[role=alert]"), /text\/fr\.json did not load/);
  await press(page, "Next step");
});

test("a count takes the form that its language has for it", async () => {
  const forms = { one: "{0} wiadomość", few: "{0} wiadomości (kilka)", many: "{0} wiadomości (wiele)" };
  world.site.file("/text/pl.json", fileOf({ "{0} messages": { ...forms, other: "{0} wiadomości" } }));
  const page = await world.open();
  for (const [ranks, said] of [
    [2, "1 wiadomość"],
    [4, "3 wiadomości (kilka)"],
    [13, "12 wiadomości (wiele)"],
    [23, "22 wiadomości (kilka)"],
  ]) {
    await page.$eval("allreduce-playground", (element, settings) => element.replaceSettings(settings), {
      language: "pl",
      collective: "reduce",
      algorithm: "binomial",
      ranks,
    });
    await ready(page);
    assert.equal(await textOf(page, ".status .roomy-only"), `· ${said}`);
  }
});

test("two elements differ in language and units, on screen, in what they set and in what they export", async () => {
  world.site.file(
    "/text/de.json",
    fileOf({ "Rank {0}": "Rang {0}", "{0} ranks": "{0} Ränge", Time: "Zeit" }),
  );
  world.site.file("/text/fr.json", fileOf({ "Rank {0}": "Rang nº {0}", Time: "Temps" }));
  const page = await world.open("language=de&units=binary&notation=alpha-beta", { isOwnTab: true });
  // The second is drawn again all the time, so that it is the latest to have been drawn.
  await page.evaluate(() => {
    const other = document.createElement("allreduce-playground");
    other.replaceSettings({ language: "fr", units: "decimal" });
    document.body.append(other);
    setInterval(() => other.requestUpdate(), 5);
    document.body.firstElementChild.addController({ hostUpdated: () => other.requestUpdate() });
  });
  await ready(page);
  const [first, second] = await page.locator("allreduce-playground").all();
  assert.equal(await textOf(first, ".rank text"), "Rang 0");
  assert.equal(await textOf(second, ".rank text"), "Rang nº 0");

  await first.getByLabel("Size on the chart").press("ArrowRight");
  assert.equal(await first.getAttribute("bytes"), "80MiB");
  await ready(page);

  await press(first, "Export");
  const chart = await exported(page, "Cost by size", "SVG");
  assert.match(chart, /<title>Zeit by size, on 4 Ränge<.*β = .*MiB/s);
  assert.doesNotMatch(chart, /Temps|\bMB|\[object/);
  assert.match(await exported(page, "The stage at step 0", "SVG"), />Rang 0</);
  assert.match(await exported(page, "Cost by size", "CSV"), /^bytes,ring \(s\)/);
});

test("the offline page shows a translation that is pasted into it", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "allreduce-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const pasted = read("dist/offline.html").replace(
    'data-allreduce-text="" data-default>',
    `data-allreduce-text="de" data-default>${fileOf({ Play: "Abspielen" })}`,
  );
  const others = `<script type="application/json" data-allreduce-text="fr">${fileOf({ Play: "Lire" }, 1)}</script>
    <script type="application/json" data-allreduce-text="it">{</script>`;
  writeFileSync(join(folder, "offline.html"), pasted + others);
  // Or the page would first play its welcome to the end.
  const still = { reducedMotion: "reduce" };
  const open = (fragment) => world.visit(pathToFileURL(join(folder, "offline.html")).href + fragment, still);
  await press(await open(""), "Abspielen");
  // Each of the rest is another load of the whole file.
  if (!isSoak) return;
  await press(await open("#language=fr"), "Lire");
  await press(await open("#language=en"), "Play");
  assert.match(
    await textOf(await open("#language=it"), "[role=alert]"),
    /data-allreduce-text="it"> did not load/,
  );
  writeFileSync(
    join(folder, "offline.html"),
    pasted.replace('text="de" data-default>', 'text="" data-default>'),
  );
  assert.match(await textOf(await open(""), "[role=alert]"), /needs its language's code/);
});

test("a version 1 file with all of its keys still translates the page", async () => {
  const keys = JSON.parse(read("tests/data/text-version-1-keys.json"));
  world.site.file("/text/el.json", fileOf(Object.fromEntries(keys.map((key) => [key, greek(key)])), 1));
  const page = await world.open("language=el&step=5");
  // Version 1 had no such texts.
  const newer = /Questions|Training|Menu|dark|Select a chunk to trace it/g;
  for (const part of ["header", ".sentence > span:not(.picker)", ".count", ".caption", ".status", ".legend"])
    assert.doesNotMatch((await textOf(page, part)).replace(newer, ""), /[a-z]{3}|\{\d\}/i, part);
  const wrong = await world.open("language=el&speed=99");
  assert.doesNotMatch((await textOf(wrong, "[role=alert]")).replace(/^speed: /, ""), /[a-z]{3}|\{\d\}/i);
});

test("with every entry of the catalogue translated, no English is left on any screen", async () => {
  const { text } = JSON.parse(read("course/text/en.json"));
  const entries = Object.entries(text).map(([english, entry]) => [
    english,
    typeof entry === "string" ? greek(entry) : { one: greek(entry.one), other: greek(entry.other) },
  ]);
  world.site.file("/text/el.json", fileOf(Object.fromEntries(entries)));
  const screens = [
    ...sample(algorithms, 3).flatMap(({ name, forTheStage, collectives }) =>
      [1, 99].map((step) => ({
        algorithm: `${name}:${forTheStage}`,
        collective: collectives[0],
        ranks: 6,
        step,
        topology: "cluster:2",
        tab: step > 1 ? "about" : "stage",
      })),
    ),
    ...["network", "grid", "results", "proof", "floats", "workers"].map((tab) => ({
      tab,
      step: 2,
      slow: "h0>sw:2",
      flaw: "double",
    })),
    ...[
      { compare: "binomial" },
      { axis: "ranks" },
      { fault: "kill:rank=1" },
      { ranks: 0 },
      { view: "cluster" },
      { view: "training", gpu: "a100", ranks: 16, parallel: "hsdp:tensor=2" },
      { view: "questions" },
      { question: "late" },
      { lesson: "exercises", student: "7" },
      { view: "lab" },
    ],
  ];
  const page = await world.open("language=el");
  await page.locator(".more-button").click();
  const left = new Set();
  for (const screen of screens) {
    await page.$eval(
      "allreduce-playground",
      (element, settings) => element.replaceSettings({ ...settings, language: "el" }),
      screen,
    );
    await ready(page);
    if (screen.view === "lab") await page.locator(".verdict table").waitFor();
    if (screen.lesson) await page.locator(".replying").first().waitFor();
    const texts = await page.$eval("allreduce-playground", ({ shadowRoot }) =>
      [
        ...shadowRoot.querySelectorAll("*:not(style, option, .cm-editor *, .formula .letters, .report dd)"),
      ].flatMap((part) => [
        ...[...part.childNodes].filter(({ nodeType }) => nodeType === 3).map(({ data }) => data),
        ...["aria-label", "title"].map((name) => part.getAttribute(name) ?? ""),
      ]),
    );
    const markup = await page.$eval("allreduce-playground", ({ shadowRoot }) => shadowRoot.innerHTML);
    for (const [found] of markup.matchAll(/.{0,60}\[object Object\]/g)) left.add(found);
    // Names that are typed into keys stay as they are, and so do quoted lines of a log, NCCL's names for its choices and a fabric's name.
    const names = new RegExp(
      [...algorithms, ...topologies]
        .map(({ name }) => name)
        .sort((a, b) => b.length - a.length)
        .join("|"),
      "g",
    );
    for (const text of texts)
      if (
        /[a-z]{3,} [a-z]{2,}|\b[A-Z][a-z]{3,}/.test(
          text
            .replace(names, "")
            .replace(/“NCCL .*?”|(Ring|Tree)( \S+ \(| )(Simple|LL)|\(Simple\)| Simple$|InfiniBand/g, ""),
        )
      )
        left.add(text.trim());
  }
  assert.equal([...left].join("\n"), "");
});
