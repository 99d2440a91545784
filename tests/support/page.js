import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { launchChromium } from "./chromium.js";
import { startSite } from "./site.js";
import { isSoak } from "./soak.js";

const LAPTOP = { width: 1280, height: 800 };

/** In the page: takes the element away, and says whether the next will find all as after a first load. */
function vacate() {
  if (location.pathname !== "/" || performance.getEntriesByType("navigation")[0].type !== "navigate")
    return false;
  document.body.replaceChildren();
  return true;
}

/** In the page. */
function moveIn(url) {
  history.replaceState(null, "", url);
  document.body.innerHTML = "<allreduce-playground full-page></allreduce-playground>";
}

/**
 * Gives a test file a browser and the built site, and fails any test whose page logs an error.
 *
 * Each visit has empty storage and history, but is in a tab that an earlier test has left. Outside a soak run, `open`
 * also keeps that tab's scripts and wasm, and only puts in a new element, which costs far less than a load.
 * A test that changes its tab for good (a route, a global, a listener) or watches what is loaded asks for
 * `{ isOwnTab: true }`, which Playwright's options other than the two below imply.
 */
export function usePlayground({ keepsScripts = !isSoak } = {}) {
  const world = { problems: [] };
  const [own, lent, spare] = [[], [], []];
  const vacant = new Set();
  let blank;

  async function newTab(options) {
    const page = await world.browser.newPage(options);
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => world.problems.push(error.stack));
    page.on("console", (message) => message.type() === "error" && world.problems.push(message.text()));
    return page;
  }

  async function tabFor({ viewport = LAPTOP, reducedMotion = "no-preference", isOwnTab, ...others }) {
    const isOwn = isOwnTab || Object.keys(others).length > 0;
    const used = isOwn ? undefined : spare.pop();
    const page = used ?? (await newTab({ viewport, reducedMotion, ...others }));
    (isOwn ? own : lent).push(page);
    if (used)
      await Promise.all([
        page.setViewportSize(viewport),
        page.emulateMedia({ reducedMotion, colorScheme: "light" }),
      ]);
    return page;
  }

  async function takeBack(page) {
    if (keepsScripts && page.url().startsWith(world.site.origin) && (await page.evaluate(vacate)))
      vacant.add(page);
    else await page.goto(blank);
    const session = await page.context().newCDPSession(page);
    await Promise.all([
      page.evaluate(() => [localStorage, sessionStorage].map((storage) => storage.clear())),
      session.send("Page.resetNavigationHistory"),
      page.mouse.move(0, 0),
    ]);
    await session.detach();
    spare.push(page);
  }

  before(async () => {
    [world.browser, world.site] = await Promise.all([launchChromium(), startSite()]);
    blank = world.site.page('<!doctype html><link rel="icon" href="data:,">');
  });
  afterEach(async () => {
    await Promise.all([...own.splice(0).map((page) => page.close()), ...lent.splice(0).map(takeBack)]);
    world.site.requests.length = 0;
    assert.deepEqual(world.problems.splice(0), []);
  });
  after(async () => {
    await world.browser.close();
    world.site.close();
  });
  world.visit = async (url, options = {}) => {
    // Only the site's storage is cleared.
    const page = await tabFor({ isOwnTab: !url.startsWith(world.site.origin), ...options });
    if (vacant.delete(page) && new URL(url).pathname === "/") await page.evaluate(moveIn, url);
    else await page.goto(url);
    await ready(page);
    return page;
  };
  // With no fragment at all, the page would play by itself.
  world.open = (fragment = "topology=ring", options = {}) =>
    world.visit(`${world.site.origin}/${fragment && `#${fragment}`}`, options);
  return world;
}

export function ready(page) {
  return page.evaluate(() =>
    Promise.all([...document.querySelectorAll("allreduce-playground")].map((element) => element.ready)),
  );
}

/** Gives the page's element other settings, and waits until it has the parts that are `awaited` and stands still. */
export function show(page, link, awaited = []) {
  return page
    .locator("allreduce-playground")
    .first()
    .evaluate(
      async (element, [link, awaited]) => {
        element.replaceSettings(Object.fromEntries(new URLSearchParams(link)));
        await element.ready;
        const [root, deadline] = [element.shadowRoot, performance.now() + 60_000];
        for (let [still, last] = [0, ""]; still < 3; last = root.innerHTML) {
          if (performance.now() > deadline) throw new Error(`${link} does not come to rest`);
          await new Promise(requestAnimationFrame);
          still =
            root.innerHTML === last && awaited.every((part) => root.querySelector(part)) ? still + 1 : 0;
        }
      },
      [link, awaited],
    );
}

/** Lets the page draw, to show that something stays as it is. */
export function frames(page, count) {
  return page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

/** Presses a button, by way of the header's menu if it is in there. */
export async function press(page, name) {
  const closed = page.locator("header .menu:not([open])");
  const button = page.getByRole("button", { name, exact: true });
  if (
    !(await button.count()) &&
    (await closed.getByRole("button", { name, exact: true, includeHidden: true }).count())
  )
    await closed.locator("summary").click();
  await button.click();
}

/** Opens More, and with `isWhole` also its other settings. */
export async function openMore(page, isWhole = false) {
  await page.locator(".more-button").click();
  if (isWhole) await page.getByText("Other settings").click();
}

export async function enter(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).blur();
  await ready(page);
}

export async function choose(page, label, option) {
  await page.getByLabel(label, { exact: true }).selectOption(option);
  await ready(page);
}

export async function textOf(page, selector) {
  return (await page.locator(selector).first().textContent()).replace(/\s+/g, " ").trim();
}

/** The values on one rank's card. */
export function valuesOf(page, rank) {
  return page.locator(`.rank[data-participant="${rank}"] .value`).allTextContents();
}

export function settingsOf(page) {
  return page
    .locator("allreduce-playground")
    .first()
    .evaluate((element) => element.settings);
}

export function shows(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

/** Replaces the text in the lab's editor. */
export async function write(page, text) {
  await page.getByRole("textbox", { name: "Program" }).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}
