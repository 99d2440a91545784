// The scenario's sentence, its panels and its clock.

import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "./context.js";
import { panels, shownViews } from "./panels.js";
import { messages, sentence } from "./sentence.js";
import { transport } from "./transport.js";
import { lazyPanel, loading } from "./waiting.js";

/** These refine what is on screen, so a newcomer meets them only after using some control. */
const LATER = ["speed", "clock", "live", "layout"];

export function workspace(whole: ViewContext, isOnePanel: boolean): TemplateResult {
  const context = whole.isUntouched
    ? { ...whole, shows: (name: string) => whole.shows(name) && !LATER.includes(name) }
    : whole;
  const progress =
    context.pythonShare === undefined ? undefined : context.views()?.pythonProgress(context.pythonShare);
  if (context.isForeign) return progress ?? loading();
  const shown = shownViews(context, isOnePanel);
  const hasControls = !shown.isAlone && context.shows("scenario");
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
