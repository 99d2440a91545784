import type { ViewContext } from "./context.js";
import { liveBanner } from "./live/controls.js";
import { impairmentsBanner } from "./network/selection.js";
import { problemBanner, resultBanner } from "./problems.js";
import { synthesisBanner } from "./synthesis/banner.js";

/** What is said above the panels of a scenario that is wrong, impaired, synthesized or has faults. */
export function banners(context: ViewContext): unknown[] {
  return [problemBanner, resultBanner, impairmentsBanner, synthesisBanner, liveBanner].map((banner) =>
    banner(context),
  );
}
