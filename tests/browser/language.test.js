import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { catalogue } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { examples } from "../support/manual.js";
import { press, ready, textOf, usePlayground } from "../support/page.js";

const world = usePlayground();
const { algorithms, topologies } = await catalogue();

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

test("with every entry of the catalogue translated, no English is left on any screen", async () => {
  const file = JSON.parse(readFileSync(join(root, "course/text/en.json"), "utf8"));
  const greek = (text) =>
    text.replace(/[a-z]/gi, (letter) => String.fromCharCode(0x3b1 + (letter.charCodeAt(0) % 17)));
  file.text = Object.fromEntries(Object.keys(file.text).map((english) => [english, greek(english)]));
  world.site.file("/text/el.json", JSON.stringify(file));
  const screens = [
    ...algorithms.flatMap(({ name, forTheStage, collectives }) =>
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
    // Names that are typed into keys stay as they are.
    const names = new RegExp(
      [...algorithms, ...topologies]
        .map(({ name }) => name)
        .sort((a, b) => b.length - a.length)
        .join("|"),
      "g",
    );
    for (const text of texts)
      if (/[a-z]{3,} [a-z]{2,}|\b[A-Z][a-z]{3,}/.test(text.replace(names, ""))) left.add(text.trim());
  }
  assert.equal([...left].join("\n"), "");
});
