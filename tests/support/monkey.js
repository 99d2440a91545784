/** Runs in the page before its scripts, and gives it `monkey`: a user who works any control that is on screen. */
export function installMonkey() {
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
    "1O",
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
  const VIEW_KEYS =
    /^(step|theme|tab|layout|trace|axis|detail|question|rivals|speed|compare|element|measure|measured|nccl|map|clock|timing|mode|notation|units|view|side|given|(machine|network|schedule)-file|challenge|lesson|student)$/;
  const element = () => document.querySelector("allreduce-playground");
  const all = (selector, within = element().shadowRoot) => [...within.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map(({ textContent }) => textContent.replace(/\s+/g, " ").trim());
  const nameOf = (control) => control.ariaLabel ?? (control.id || control.textContent.trim());
  const isInReach = (control) => (control.closest("header .menu") ?? control).checkVisibility();
  const frame = () => new Promise(requestAnimationFrame);

  /** `draws` are random whole numbers. Controls whose names match `skipped` are left alone, and so are such options. */
  function act(draws, skipped, preferred) {
    const pick = (choices) => choices[draws.pop() % choices.length];
    const [dialog] = all("dialog[open]");
    const usable = all("button, select, input:not([type=file]), textarea:not([readonly])", dialog).filter(
      (each) => !new RegExp(skipped).test(nameOf(each)) && isInReach(each) && !each.disabled,
    );
    const wanted = preferred ? usable.filter((each) => new RegExp(preferred).test(nameOf(each))) : [];
    const control = pick(wanted.length > 0 ? wanted : usable);
    control.dispatchEvent(new Event("pointerdown", { bubbles: true }));
    if (control.matches("button, [type=checkbox]")) control.click();
    else {
      const options = [...(control.options ?? [])]
        .map(({ value }) => value)
        .filter((value) => !(value > 12) && !new RegExp(skipped).test(value));
      const between = Number(control.min) + (pick([0, 1, 2, 3, 4, 5, 6]) / 8) * (control.max - control.min);
      control.value = control.options ? pick(options) : control.type === "range" ? between : pick(TEXTS);
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    return nameOf(control);
  }

  async function staleTotal() {
    const [total] = all(".cost-panel .total strong");
    if (!total || !/\d/.test(total.textContent)) return undefined;
    const api = await import("/api.js");
    const scenario = Object.fromEntries(
      Object.entries(element().settings).filter(([key]) => !VIEW_KEYS.test(key)),
    );
    const isNetwork = total.nextElementSibling.textContent.startsWith("Network model");
    const isPredicted = total.closest("[data-timing=predicted]") !== null;
    const { seconds } = await (isPredicted ? api.predict : isNetwork ? api.simulate : api.cost)(scenario);
    const [number, unit] = total.textContent.split(" ");
    const shown = number * { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9, ps: 1e-12 }[unit];
    // A prediction is shown to three digits, and the other times to four.
    return Math.abs(shown - seconds) <= (isPredicted ? 5e-3 : 1e-3) * seconds
      ? undefined
      : `a stale ${total.textContent}`;
  }

  /** The first thing on screen that is wrong. */
  async function fault() {
    await element().ready;
    const { error, settings } = element();
    const text = texts(".workspace")
      .join("")
      .replace(/1e400|NaN is|is NaN|"NaN"/g, "");
    if (
      /NaN|undefined|\[object|Something went wrong/.test(text) &&
      !/prod|1e400|inf/.test(JSON.stringify(settings))
    )
      return "nonsense";
    const isBlank = (panel) =>
      !panel.querySelector(".picture *, table, .report, .notice, .waiting, .no-result");
    if (all(".panel, .lesson, .bench, .gallery, .training").length === 0 || all(".panel").some(isBlank))
      return "a blank view";
    if (!error) return staleTotal();
    if (all("[role=alert], .verdict[data-verdict=error], .verdict[aria-busy=true]").length === 0)
      return "an error that is not shown";
    return texts(".panels, .transport").join("").includes("✓") ? "a ✓ beside a failure" : undefined;
  }

  /** Resolves once nothing is being worked out, and the address has caught up. */
  async function rest() {
    const isBusy = () =>
      all("progress, [aria-busy=true]").length > 0 ||
      texts(".notice, .total, .summary").some(
        (text) => text.includes("…") && !text.includes("Not finished"),
      ) ||
      (!location.hash.startsWith("#v=2") &&
        location.hash !== "" &&
        [
          "step",
          "tab",
          "theme",
          "axis",
          "detail",
          "question",
          "speed",
          "side",
          "mode",
          "clock",
          "timing",
          "measure",
          "rivals",
          "nccl",
          "map",
          "element",
          "notation",
          "units",
        ].some(
          (key) => (new URLSearchParams(location.hash).get(key) ?? undefined) !== element().settings[key],
        ));
    element().pause();
    for (let calm = 0; calm < 2; calm = isBusy() ? 0 : calm + 1)
      await Promise.all([element().ready, frame()]);
  }

  /** What a link must bring back. A live run starts again, and wrong input has no picture of its own. */
  function screen() {
    const { settings, error } = element();
    const isLive = Boolean(settings.mode || settings.fault);
    const run = isLive ? "" : ", .count, .caption, .side > p, .grid, .results .list";
    const shown =
      error && !isLive
        ? ""
        : `, .sentence .picker > span, .cost-panel .total, .verdict-line .total, .step-headline${run}`;
    return {
      settings: Object.fromEntries(Object.entries(settings).sort()),
      texts: texts(
        `nav [aria-pressed=true], .lesson h2, .answer, .input-pane .summary, .diagnosis, .likely-cause > p, .what-ifs [aria-pressed=true]${isLive ? "" : shown}`,
      ),
    };
  }

  globalThis.monkey = { act, fault, rest, screen, all };
}

/** Seeded whole numbers. */
export function drawsFrom(seed) {
  let state = seed;
  return (count) =>
    Array.from({ length: count }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return state >>> 8;
    });
}
