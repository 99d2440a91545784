// The scenario's sentence, its panels and its clock.
import { msg } from "../core/msg.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "./context.js";
import { more } from "./more.js";
import { panels, shownViews } from "./panels.js";
import { messages, sentence } from "./sentence.js";
import { transport } from "./transport.js";

export function workspace(context: Ready, isOnePanel: boolean): TemplateResult {
  if (context.isForeign) return html`<p class="notice" role="status">${msg`Loading…`}</p>`;
  const shown = shownViews(context, isOnePanel);
  const hasControls = !shown.isAlone && context.shows("scenario");
  const isMoreOpen = hasControls && context.transient.isMoreOpen && context.shows("more");
  return html`
    ${hasControls ? sentence(context) : nothing}
    ${messages(context, isMoreOpen)}
    ${isMoreOpen ? more(context) : nothing}
    ${panels(context, shown)}
    ${shown.hasClock ? transport(context, shown, Boolean(context.isCompact)) : nothing}
  `;
}
