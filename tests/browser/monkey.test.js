import assert from "node:assert/strict";
import { test } from "node:test";
import { usePlayground } from "../support/page.js";

const world = usePlayground();
const CHANGES = 2000;

/** Runs in the page: works the controls that are on screen, and gives the first thing that is wrong. */
async function monkey({ changes, seed }) {
  const { cost } = await import("/api.js");
  const element = document.querySelector("allreduce-playground");
  const all = (selector) => [...element.shadowRoot.querySelectorAll(selector)];
  let state = seed;
  const pick = (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[(state >>> 8) % choices.length];
  };
  const TEXTS = [
    "",
    "",
    "",
    "1",
    "2",
    "3",
    "0",
    "-1",
    "x",
    "5us",
    "3MB",
    "2x3",
    "1 2; 3 4",
    "h0>h1:4",
    "1:1ms",
    "inf",
    "1e400",
    "<b>",
  ];
  // These leave the view, or start work that takes seconds.
  const SKIPPED = /^(Measure this|Time a run|Map|Share|Embed|Export|Lessons|Lab|Your cluster|Section|Live)/;
  const seen = new Set();
  for (let change = 0; change < changes; change++) {
    if (change % 40 === 0) element.replaceSettings({ topology: "ring" });
    await element.ready;
    const control = pick(
      all("button, select, input, textarea").filter(
        (each) => !SKIPPED.test(each.ariaLabel ?? each.textContent.trim()) && each.checkVisibility(),
      ),
    );
    const name = control.ariaLabel ?? (control.id || control.textContent.trim());
    seen.add(name);
    if (control.matches("button, [type=checkbox]")) control.click();
    else {
      const options = [...(control.options ?? [])]
        .map(({ value }) => value)
        .filter((value) => !(value > 12) && !value.startsWith("preset"));
      const between = Number(control.min) + (pick([0, 1, 2, 3, 4, 5, 6]) / 8) * (control.max - control.min);
      control.value = control.options ? pick(options) : control.type === "range" ? between : pick(TEXTS);
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    await element.ready;
    const wrong = (what) => ({
      wrong: `${what} after ${name}, change ${change}: ${JSON.stringify(element.settings)}`,
    });
    const text = all(".workspace")
      .map(({ textContent }) => textContent)
      .join("");
    if (
      /NaN|undefined|\[object|Something went wrong/.test(text.replace(/1e400|NaN is|"NaN"/g, "")) &&
      !/prod|1e400/.test(JSON.stringify(element.settings))
    )
      return wrong("nonsense");
    if (
      all(".panel").length === 0 ||
      all(".panel").some((panel) => !panel.querySelector(".picture *, table, .report, .notice, .waiting"))
    )
      return wrong("a blank view");
    if (element.error) {
      if (all("[role=alert]").length === 0) return wrong("an error that is not shown");
      continue;
    }
    const [total] = all(".cost-panel .total strong");
    if (!total) continue;
    const VIEW_KEYS =
      /^(step|theme|tab|axis|rivals|speed|compare|element|measure|nccl|map|clock|mode|notation|units|view)$/;
    const { seconds } = await cost(
      Object.fromEntries(Object.entries(element.settings).filter(([key]) => !VIEW_KEYS.test(key))),
    );
    const [number, unit] = total.textContent.split(" ");
    if (
      !(
        Math.abs(number * { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9, ps: 1e-12 }[unit] - seconds) <=
        1e-3 * seconds
      )
    )
      return wrong(`a stale ${total.textContent}`);
  }
  return { controls: seen.size };
}

test(`${CHANGES} random changes to the controls leave no error, blank view or stale figure`, {
  timeout: 400_000,
}, async () => {
  const page = await world.open("", { reducedMotion: "reduce" });
  const { wrong, controls } = await page.evaluate(monkey, {
    changes: CHANGES,
    seed: Number(process.env.SEED ?? 1),
  });
  assert.equal(wrong, undefined);
  assert.ok(controls > 60, `${controls} controls`);
});
