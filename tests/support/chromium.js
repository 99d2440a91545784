import { chromium } from "playwright-core";
import { CHROMIUM_FLAGS, ensureBrowsers } from "../../scripts/lib/browsers.js";

export async function launchChromium() {
  const [executablePath] = await ensureBrowsers(["chromium"]);
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
}
