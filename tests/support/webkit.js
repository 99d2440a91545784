// WebKitGTK, which has Safari's engine. Playwright and Puppeteer cannot drive it, so Selenium does, behind those of
// Puppeteer's methods that the tests call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { By, Key, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { ensureWebKit } from "../../scripts/lib/browsers.js";
import { isSoak, SOAK_ONLY } from "./soak.js";

const programs = isSoak && ensureWebKit();
const MISSING =
  "WebKit was not found and could not be installed. It needs Debian's webkit2gtk-driver and xvfb";

/** The options of a suite that needs WebKit. */
export const WEBKIT_ONLY = { skip: SOAK_ONLY.skip || (!programs && MISSING) };

const PATIENCE_MS = 240_000;

/** In the page. */
function watch() {
  if (window.pageErrors) return;
  window.pageErrors = [];
  const note = (error) => pageErrors.push(`${error}\n${error?.stack ?? ""}`);
  addEventListener("error", ({ error, message }) => note(error ?? message));
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
  console.error = note;
}

/** WebDriver reports no errors of the page, so this collects them. A site runs it first, as its `prelude`. */
export const WATCHER = `(${watch})();`;

/** The page, or one of its iframes. Each call also passes on the errors since the last. */
function frameOf(driver, onError, iframe) {
  const frame = {
    async evaluate(code, ...args) {
      await driver.switchTo().defaultContent();
      if (iframe) await driver.switchTo().frame(iframe);
      const call = typeof code === "string" ? code : `(${code})(...arguments)`;
      const [value, errors] = await driver.executeScript(
        `${WATCHER} return (async () => [await ${call}, pageErrors.splice(0)])()`,
        ...args,
      );
      for (const error of errors) onError(error);
      return value;
    },
    $eval: (selector, code, ...args) =>
      frame.evaluate(`(${code})(document.querySelector(${JSON.stringify(selector)}), ...arguments)`, ...args),
    waitForFunction: (code, _options, ...args) =>
      driver.wait(() => frame.evaluate(code, ...args), PATIENCE_MS, `${code} ${args}`, 50),
    async waitForSelector(selector) {
      await frame.waitForFunction((wanted) => document.querySelector(wanted) !== null, {}, selector);
      const element = await driver.findElement(By.css(selector));
      return { contentFrame: () => frameOf(driver, onError, element) };
    },
  };
  return frame;
}

function pageOf(driver, onError) {
  const frame = frameOf(driver, onError);
  let address;
  return {
    ...frame,
    async goto(url) {
      await frame.evaluate("null");
      await driver.get(url);
      address = url;
    },
    url: () => address,
    keyboard: {
      /** `ArrowRight` is Selenium's `ARROW_RIGHT`. */
      press: (name) =>
        driver
          .actions()
          .sendKeys(Key[name.replace(/\B[A-Z]/g, "_$&").toUpperCase()])
          .perform(),
      type: (text) => driver.actions().sendKeys(text).perform(),
    },
    mouse: {
      click: (x, y) =>
        driver
          .actions()
          .move({ x: Math.round(x), y: Math.round(y), duration: 0 })
          .click()
          .perform(),
    },
  };
}

/** Starts WebKit on a screen of its own. `isDark` is the reader's preference. */
export async function launchWebKit(onError, { isDark = false } = {}) {
  const screen = spawn(
    programs.xvfb,
    ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"],
    {
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  process.once("exit", () => screen.kill());
  const [display] = await once(screen.stdout, "data", { signal: AbortSignal.timeout(PATIENCE_MS) });
  const port = await findFreePort("127.0.0.1");
  const service = new DriverService(programs.driver, {
    hostname: "127.0.0.1",
    port,
    args: ["--host=127.0.0.1", `--port=${port}`],
    env: {
      ...process.env,
      DISPLAY: `:${Number(display)}`,
      GDK_BACKEND: "x11",
      GTK_THEME: isDark ? "Adwaita:dark" : "Adwaita",
    },
  });
  const stop = () => service.kill().finally(() => screen.kill());
  try {
    const driver = WebDriver.createSession(new Executor(new HttpClient(await service.start())), {});
    await driver.manage().setTimeouts({ script: PATIENCE_MS });
    await driver.manage().window().setRect({ width: 1280, height: 840 });
    return { driver, page: pageOf(driver, onError), close: () => driver.quit().finally(stop) };
  } catch (error) {
    await stop();
    throw error;
  }
}
