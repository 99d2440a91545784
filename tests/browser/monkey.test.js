// Random use of the page. SEED picks another walk, and TIMES makes it that many times as long.
import assert from "node:assert/strict";
import { test } from "node:test";
import { drawsFrom, installMonkey } from "../support/monkey.js";
import { press, ready, show, usePlayground } from "../support/page.js";
import { SEED, sized } from "../support/soak.js";

const world = usePlayground();
const TIMES = Number(process.env.TIMES ?? 1);
const [CHANGES, MOVES, timeout] = [sized(120, 600) * TIMES, sized(18, 150) * TIMES, 400_000 * TIMES];

/** These start work that takes seconds or a download, or point links at another site. */
const SLOW =
  "Measure this|Time a run|Map|Download|SVG|PNG|GIF|CSV|JSON|XML|GOAL|C$|Open$|Open files|Open a lesson|published";
const LEAVING =
  "Share|Embed|Export|Questions|Lessons|Lab|Training|Train a model|Your cluster|Section|Live|preset";

async function open(fragment) {
  const page = await world.open(fragment, { reducedMotion: "reduce", isOwnTab: true });
  await page.addInitScript(installMonkey);
  await page.evaluate(installMonkey);
  return page;
}

test(`${CHANGES} random changes to the controls leave no error, blank view or stale figure`, {
  timeout,
}, async () => {
  const page = await open();
  const changeAll = async ({ draws, skipped }) => {
    const [element, seen] = [document.querySelector("allreduce-playground"), new Set()];
    for (let change = 0; draws.length > 0; change++) {
      if (change % 40 === 0) element.replaceSettings({ topology: "ring" });
      await element.ready;
      const name = monkey.act(draws.splice(0, 3), skipped);
      const fault = await monkey.fault();
      if (fault)
        return { wrong: `${fault} after ${name}, change ${change}: ${JSON.stringify(element.settings)}` };
      seen.add(name);
    }
    return { controls: seen.size };
  };
  const draws = drawsFrom(SEED)(3 * CHANGES);
  const { wrong, controls } = await page.evaluate(changeAll, { draws, skipped: `^(${SLOW}|${LEAVING})` });
  assert.equal(wrong, undefined);
  assert.ok(controls > sized(30, 60), `${controls} controls`);
});

async function screenOf(page) {
  await ready(page);
  await page.evaluate(() => monkey.rest());
  return page.evaluate(() => monkey.screen());
}

/** The link that Share gives, with everything in it that it offers, on the site under test. */
async function shared(page) {
  await press(page, "Share");
  const link = page.getByRole("textbox", { name: "Link", exact: true });
  await link.waitFor();
  for (const offer of await page.getByRole("checkbox", { name: /^Include my/ }).all()) await offer.check();
  const url = await link.inputValue();
  await press(page, "Close");
  return `${world.site.origin}/${new URL(url).hash}`;
}

/** Kills a rank of the live run, and looks at the failure in each view. */
async function breakLiveRun(page, where) {
  await page.evaluate(async () => {
    const element = document.querySelector("allreduce-playground");
    const { fault = "", timeout } = element.settings;
    element.setAttribute("fault", `${fault} kill:rank=0,step=1`.trim());
    element.setAttribute("speed", "16");
    if (!timeout) element.setAttribute("timeout", "100ms");
    await element.play();
    while (element.playing) await new Promise(requestAnimationFrame);
  });
  for (const tab of ["results", "grid", "proof", "floats", "stage"]) {
    await page.evaluate(
      (name) => document.querySelector("allreduce-playground").setAttribute("tab", name),
      tab,
    );
    assert.equal(await page.evaluate(() => monkey.fault()), undefined, `${where}, in ${tab}`);
  }
}

const INPUTS =
  /^(algorithm|ranks|inputs|ids|bytes|topology|preset|slow|cut|late|compare|challenge|measured|given|lesson|model|parallel|tokens)$/;
const inputsOf = ({ settings }) =>
  JSON.stringify(Object.entries(settings).filter(([key]) => INPUTS.test(key)));
/** Left to chance, a walk would seldom reach these among so many controls. */
const WANTED = [
  "^(Questions|Lessons|Lab|Training|Your cluster)$",
  "^Explore$",
  "^Explore$",
  "^(Share|Embed|Export|Live)$",
  "^(Topology|Challenge|Try a made)",
];

test(`${MOVES} random moves through all places: Back, a reload and Share bring the screen back`, {
  timeout,
}, async () => {
  const [page, other, draw] = [await open(), await open(), drawsFrom(SEED)];
  const done = { back: 0, reload: 0, share: 0, failure: 0 };
  const entry = () => page.evaluate(() => navigation.currentEntry.key);
  const hasDialog = () => page.evaluate(() => monkey.all("dialog[open]").length > 0);
  const trail = [];
  for (let move = 0; move < MOVES; move++) {
    const [before, entryBefore, [bias, check]] = [await screenOf(page), await entry(), draw(2)];
    const wanted = (await hasDialog()) && bias % 2 ? "^Close$" : WANTED[bias % (3 * WANTED.length)];
    const skipped = `^(${SLOW}|preset (?!h100-node|dgx|ethernet))`;
    trail.push(await page.evaluate((given) => monkey.act(...given), [draw(3), skipped, wanted]));
    const after = await screenOf(page);
    const where = `move ${move}, after ${trail.slice(-4).join(", ")}: ${JSON.stringify(after.settings).slice(0, 300)}`;
    assert.equal(await page.evaluate(() => monkey.fault()), undefined, where);
    const isEntry = (await entry()) !== entryBefore;
    if (inputsOf(before) !== inputsOf(after) || before.texts[0] !== after.texts[0])
      assert.ok(isEntry, `no entry at ${where}`);
    if (await hasDialog()) continue;
    // Chance alone may leave one of these checks out of a short walk.
    const isLate = move > MOVES / 2;
    if (isEntry && (check % 2 === 0 || done.back === 0)) {
      await page.goBack();
      assert.deepEqual(await screenOf(page), before, `Back at ${where}`);
      await page.goForward();
      assert.deepEqual(await screenOf(page), after, `Forward at ${where}`);
      done.back++;
    } else if (check % 14 === 1 || (isLate && done.reload === 0)) {
      await page.reload();
      assert.deepEqual(await screenOf(page), after, `reload at ${where}`);
      done.reload++;
    } else if (check % 14 === 3 || (isLate && done.share === 0)) {
      await other.goto(await shared(page));
      assert.deepEqual(await screenOf(other), after, `Share at ${where}`);
      done.share++;
    } else if (
      (check % 14 === 5 || done.failure === 0) &&
      after.texts[0] === "Explore" &&
      !after.settings.compare &&
      !after.settings.preset
    ) {
      await breakLiveRun(page, where);
      done.failure++;
    }
  }
  // A short walk may never come by a scenario that can run live.
  if (done.failure === 0) {
    if (await hasDialog()) await press(page, "Close");
    await show(page, "topology=ring");
    await breakLiveRun(page, "after the walk");
    done.failure++;
  }
  assert.ok(
    Object.values(done).every((count) => count > 0),
    JSON.stringify(done),
  );
});
