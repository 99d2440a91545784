// The scenario's sentence, its panels and its clock.

import { leadingPrediction } from "../model/prediction.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "./context.js";
import { panels, type Shown, shownViews } from "./panels.js";
import { messages, sentence } from "./sentence.js";
import { transport } from "./transport.js";
import { lazyPanel, loading, searching } from "./waiting.js";

/** These refine what is on screen, so a newcomer meets them only after using some control. */
const LATER = ["speed", "clock", "live", "layout"];

/** Beside the network's time, wherever that is on screen. */
function offerPlace(
  { model, settings, shows }: ViewContext,
  { groups, hasNetwork }: Shown,
): ViewContext["offerIn"] {
  const hasHeadline =
    groups.some(({ active }) => active === "cost") && shows("formula") && settings.axis !== "map";
  if (hasHeadline && model.timing === "network" && !leadingPrediction(model, settings)) return "cost";
  return hasNetwork ? "network" : "banner";
}

export function workspace(whole: ViewContext, isOnePanel: boolean): TemplateResult {
  const plain = whole.isUntouched
    ? { ...whole, shows: (name: string) => whole.shows(name) && !LATER.includes(name) }
    : whole;
  const progress =
    plain.pythonShare === undefined ? undefined : plain.views()?.pythonProgress(plain.pythonShare);
  if (plain.isForeign) return progress ?? searching(plain) ?? loading();
  const shown = shownViews(plain, isOnePanel);
  const hasControls = !shown.isAlone && plain.shows("scenario");
  const context: ViewContext = {
    ...plain,
    hasControls,
    hasOverlays:
      plain.shows("overlay") &&
      (shown.hasNetwork ||
        (plain.shows("tabs") && shown.groups.some(({ views }) => views.includes("network")))),
    offerIn:
      hasControls && ["algorithm", "synthesize"].every(plain.shows) ? offerPlace(plain, shown) : undefined,
  };
  const isMoreOpen = hasControls && context.transient.isMoreOpen && context.shows("more");
  // Drawn first, so that a picture is asked for before the simulations that the banners wait for.
  const pictures = panels(context, shown);
  return html`
    ${context.settings.question?.trim() ? lazyPanel(context, "questions") : nothing}
    ${hasControls ? sentence(context) : nothing}
    ${messages(context, isMoreOpen)}${progress}
    ${isMoreOpen ? context.views()?.more(context) : nothing}
    ${pictures}
    ${shown.hasClock ? transport(context, shown, Boolean(context.isCompact)) : nothing}
  `;
}
