import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { frames, press, ready, textOf, usePlayground } from "../support/page.js";
import { sample } from "../support/soak.js";

const world = usePlayground();
const PHONE = { viewport: { width: 360, height: 740 } };

/** The dark theme differs from the light one only in its colours. */
async function violations(page, isDark) {
  const options = { resultTypes: ["violations"], ...(isDark && { runOnly: ["color-contrast"] }) };
  const { violations: found } = await page.evaluate((given) => window.axe.run(given), options);
  return found.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120)).join(" ")}`);
}

const SCREENS = [
  ["step=2"],
  ["step=2&tab=grid&axis=ranks", "Rivals"],
  ["tab=pattern&step=2&algorithm=chain", "Trace a chunk"],
  ["tab=grid&step=2&trace=rank=1,step=1"],
  ["algorithm=double-binary-tree&ranks=8&step=3&trace=rank=1"],
  ["tab=results&shape=2x2&algorithm=tree"],
  ["ranks=0", "More"],
  ["ranks=64&tab=grid"],
  ["tab=network&topology=cluster:2&placement=shuffled&slow=node0>sw:2&nccl=hopper"],
  ["view=cost&axis=map&topology=ring:4"],
  ["tab=proof&flaw=double"],
  ["fault=kill:rank=1"],
  ["tab=workers"],
  [""],
  ["", "Menu"],
  ["view=questions"],
  ["question=late"],
  ["view=cluster"],
  ["view=training&gpu=a100&ranks=16", "More"],
  ["view=lessons"],
  ["lesson=trees", "Recursive doubling"],
  ["lesson=exercises&student=1", "Check"],
  ["view=cluster", "made-up example"],
  ["view=lab&challenge=fix-this-ring", "Reference"],
  ["view=lab&challenge=by-hand"],
  ["tab=floats&dtype=f16&ranks=6"],
  ["tab=about&library=openmpi"],
  ["compare=chain:segments=4&step=2"],
  ["view=timeline&hide=header"],
  ["theme=projector"],
  ["step=1", "Share"],
  ["step=1", "Embed"],
  ["step=1", "Export"],
  ["topology=mesh&ranks=6&slow=h0>h1:4&tab=network&overlay=bound"],
  ["topology=mesh&ranks=6&algorithm=synthesized:trees=2&tab=network&overlay=trees"],
];

for (const [size, options, screens, darkScreens] of [
  ["a laptop, light and dark", {}, sample(SCREENS, 7), sample(SCREENS, 2)],
  ["a phone", PHONE, sample(SCREENS, 3), []],
]) {
  test(`axe finds nothing in any view: ${size}`, async () => {
    const page = await world.open("topology=ring", options);
    await page.evaluate(axe.source);
    for (const screen of screens) {
      const [fragment, opener] = screen;
      // A new element in the same page, since loading takes longer than checking.
      await page.evaluate(
        (settings) => {
          document.querySelector("allreduce-playground").remove();
          location.hash = settings;
          const element = document.createElement("allreduce-playground");
          element.setAttribute("full-page", "");
          document.body.append(element);
        },
        options === PHONE && opener === "Rivals" ? "tab=cost&detail=on" : fragment,
      );
      await ready(page);
      if (["Embed", "Export"].includes(opener)) await press(page, opener);
      else if (opener) await page.locator("button, summary").filter({ hasText: opener }).first().click();
      await page
        .locator("allreduce-playground")
        .evaluateAll((elements) => Promise.all(elements.map((element) => element.ready)));
      // A picture is drawn for its new size a frame later, and axe must not see it half way.
      await frames(page, 3);
      for (const colorScheme of darkScreens.includes(screen) ? ["light", "dark"] : ["light"]) {
        await page.emulateMedia({ colorScheme });
        assert.deepEqual(
          await violations(page, colorScheme === "dark"),
          [],
          `${fragment} ${opener} ${colorScheme}`,
        );
      }
      await page.emulateMedia({ colorScheme: "light" });
      assert.ok(
        await page
          .locator(".app")
          .first()
          .evaluate((app) => app.scrollWidth <= app.clientWidth),
        `${fragment} scrolls sideways`,
      );
    }
  });
}

test("the keyboard alone reaches the scenario, the chart, the clock and the dialogs", async () => {
  const page = await world.open();
  const tabTo = async (name) => {
    const focused = () =>
      page.$eval(
        "allreduce-playground",
        ({ shadowRoot: { activeElement: part } }) => part?.ariaLabel ?? part?.textContent,
      );
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert.ok(presses < 40, `${name} cannot be reached`);
      await page.keyboard.press("Tab");
    }
  };
  const use = async (name, key) => {
    await tabTo(name);
    await page.keyboard.press(key);
    await ready(page);
  };
  await use("Share", "Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await use("Ranks", "ArrowDown");
  await use("Details", "Enter");
  await use("Size on the chart", "ArrowRight");
  await use("Next step", "Space");
  assert.equal(await textOf(page, ".numbers"), "8 × 5 µs + 1.6 × 80 MiB ÷ 25 GiB/s");
  assert.equal(await textOf(page, ".count"), "Step 1 of 8");
});

test("a screen reader gets the caption, and the grid as a table", async () => {
  const page = await world.open("tab=grid");
  await press(page, "Next step");
  assert.match(await textOf(page, "[aria-live=polite]"), /^Reduce-scatter: /);
  await page
    .getByRole("row", { name: /^Rank 1 / })
    .getByRole("cell", { name: "ranks 0, 1 11" })
    .waitFor();
});

test("with reduced motion, messages stand on their arrows", async () => {
  const page = await world.open("topology=ring&speed=0.25", { reducedMotion: "reduce" });
  await press(page, "Next step");
  const places = () =>
    page
      .locator(".flight")
      .evaluateAll((flights) => flights.map((flight) => flight.getAttribute("transform")));
  const first = await places();
  await frames(page, 10);
  assert.deepEqual(
    [
      await places(),
      first.length,
      (await page.locator(".arrowhead").getAttribute("d")).split("z").length - 1,
    ],
    [first, 4, 4],
  );
});

test("a phone gets buttons of 44 px on screen, and a projector text of 24 px", async () => {
  const phone = await world.open("topology=ring", PHONE);
  for (const name of ["Previous step", "Play", "Next step"]) {
    const { width, height, y } = await phone.getByRole("button", { name }).boundingBox();
    assert.ok(width >= 44 && height >= 44 && y + height <= 740, name);
  }
  const wall = await world.open("theme=projector", { viewport: { width: 1024, height: 768 } });
  for (const selector of [".caption", ".sentence", ".count"]) {
    assert.ok(
      await wall
        .locator(selector)
        .evaluate((part) => Number.parseFloat(getComputedStyle(part).fontSize) * part.currentCSSZoom >= 24),
      selector,
    );
  }
});
