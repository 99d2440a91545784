import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { launchChromium } from "./chromium.js";
import { startSite } from "./site.js";

/** Gives a test file a browser and the built site, and fails any test whose page logs an error. */
export function usePlayground() {
  const world = { problems: [], pages: [] };
  before(async () => {
    [world.browser, world.site] = await Promise.all([launchChromium(), startSite()]);
  });
  afterEach(async () => {
    await Promise.all(world.pages.splice(0).map((page) => page.close()));
    assert.deepEqual(world.problems.splice(0), []);
  });
  after(async () => {
    await world.browser.close();
    world.site.close();
  });
  world.visit = async (url, options = {}) => {
    const page = await world.browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    world.pages.push(page);
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => world.problems.push(error.stack));
    page.on("console", (message) => message.type() === "error" && world.problems.push(message.text()));
    await page.goto(url);
    await ready(page);
    return page;
  };
  world.open = (fragment = "", options = {}) =>
    world.visit(`${world.site.origin}/${fragment && `#${fragment}`}`, options);
  return world;
}

export function ready(page) {
  return page.evaluate(() =>
    Promise.all([...document.querySelectorAll("allreduce-playground")].map((element) => element.ready)),
  );
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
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
