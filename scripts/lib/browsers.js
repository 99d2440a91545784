// Finds or installs the browsers that the tests drive.
import { join } from "node:path";
import { installFromDebian } from "./debian.js";
import { isExecutable, onPath, root, Stop } from "./shell.js";

/**
 * @typedef {object} Program
 * @property {string[]} settings Environment variables that may give its path.
 * @property {string[]} names What it is called on PATH.
 * @property {string} debian Its Debian package.
 * @property {string} download Its name for @puppeteer/browsers.
 */

/** @satisfies {Record<string, Program>} */
const PROGRAMS = {
  chromium: {
    settings: ["CHROME_PATH", "CHROME_BIN"],
    names: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
    debian: "chromium",
    download: "chrome",
  },
  chromedriver: {
    settings: ["CHROMEDRIVER"],
    names: ["chromedriver"],
    debian: "chromium-driver",
    download: "chromedriver",
  },
  firefox: {
    settings: ["FIREFOX_PATH", "FIREFOX_BIN"],
    names: ["firefox-esr", "firefox"],
    debian: "firefox-esr",
    download: "firefox",
  },
};

/** @typedef {keyof typeof PROGRAMS} ProgramName */

/** Chromium without its windows, where a page costs a third less. */
const HEADLESS_SHELL = "chromium-headless-shell";

/** Flags that keep a test browser off the network and the GPU. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Each window would also start two pages for its address bar, which doubles the cost of a test.
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,Translate,MediaRouter,OptimizationHints",
];

/** @param {Program} program */
function find({ settings, names }) {
  const setting = settings.find((name) => process.env[name]);
  if (!setting) return onPath(names);
  const path = process.env[setting] ?? "";
  const found = isExecutable(path) ? path : onPath([path]);
  if (!found) throw new Stop(`${setting} is ${path}, which is not a program. Correct it or unset it.`);
  return found;
}

/** @param {Program} program */
async function download({ download: name }) {
  const { detectBrowserPlatform, getInstalledBrowsers, install, resolveBuildId } = await import(
    "@puppeteer/browsers"
  );
  const browser = /** @type {import("@puppeteer/browsers").Browser} */ (name);
  const [cacheDir, platform] = [join(root, ".cache", "browsers"), detectBrowserPlatform()];
  const cached = (await getInstalledBrowsers({ cacheDir })).find((each) => each.browser === browser);
  if (cached || !platform) return cached?.executablePath;
  return (await install({ browser, cacheDir, buildId: await resolveBuildId(browser, platform, "stable") }))
    .executablePath;
}

/**
 * The Debian packages to install for those of these programs that are missing.
 * @param {ProgramName[]} names
 */
export function browserPackages(names) {
  const missing = names.filter((name) => !find(PROGRAMS[name])).map((name) => PROGRAMS[name].debian);
  if (missing.includes("chromium")) missing.push(HEADLESS_SHELL);
  return missing.length > 0 ? [...missing, "fonts-liberation"] : [];
}

/**
 * The path of each program: from a setting or PATH, else Debian's package, else a download.
 * @param {ProgramName[]} names
 */
export async function ensureBrowsers(names) {
  installFromDebian(browserPackages(names));
  /** @type {string[]} */
  const paths = [];
  for (const program of names.map((name) => PROGRAMS[name])) {
    const path = find(program) ?? (await download(program).catch(() => undefined));
    if (!path) {
      throw new Stop(
        `${program.names[0]} was not found and could not be installed. Set ${program.settings[0]} to its path, or run:\n  sudo apt-get install ${program.debian}`,
      );
    }
    paths.push(path);
  }
  return paths;
}

/** The Chromium that a setting names, or else the lightest. */
export async function lightChromium() {
  const [full] = await ensureBrowsers(["chromium"]);
  return PROGRAMS.chromium.settings.some((name) => process.env[name])
    ? full
    : (onPath([HEADLESS_SHELL]) ?? full);
}

const WEBKIT = [
  { name: "WebKitWebDriver", debian: "webkit2gtk-driver" },
  { name: "Xvfb", debian: "xvfb" },
];

/** The Debian packages to install, if WebKit's driver or a screen for it is missing. There is no download. */
export const webKitPackages = () => WEBKIT.filter(({ name }) => !onPath([name])).map(({ debian }) => debian);

/** WebKit's driver and the X server that it draws on, installed first if they are missing and may be. */
export function ensureWebKit() {
  installFromDebian(webKitPackages());
  const [driver, xvfb] = WEBKIT.map(({ name }) => onPath([name]));
  return driver && xvfb ? { driver, xvfb } : undefined;
}
