import { chromium } from "playwright-core";
import { CHROMIUM_FLAGS, lightChromium } from "../../scripts/lib/browsers.js";

export async function launchChromium() {
  return chromium.launch({ executablePath: await lightChromium(), args: CHROMIUM_FLAGS });
}
