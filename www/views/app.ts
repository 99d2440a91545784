// Puts the views together for the room that there is.
import { html, nothing, type TemplateResult } from "lit";
import type { Context, Ready } from "./context.js";
import { header, openDialog } from "./header.js";
import { more } from "./more.js";
import { panels, shownViews } from "./panels.js";
import { messages, sentence } from "./sentence.js";
import { transport } from "./transport.js";

const PHONE = 480;
const NARROW = 760;
/** A short stage needs more width to keep its values legible beside the chart. */
const TWO_SHORT_PANELS = 860;
const SHORT = 610;

export function app(context: Context): TemplateResult {
  const { settings, model, isFullPage } = context;
  const { width, height } = context.sizeOf("app");
  const isNarrow = width < NARROW || settings.theme === "projector";
  const content = model
    ? workspace(
        { ...context, model, isPhone: width < PHONE },
        isNarrow || (height < SHORT && width < TWO_SHORT_PANELS),
        isNarrow || height < SHORT,
      )
    : notice(context);
  return html`<div class="app" data-measure="app" data-theme=${settings.theme ?? "auto"} ?data-narrow=${isNarrow} ?data-phone=${width < PHONE} ?data-short=${height < SHORT}>
    ${isFullPage && context.shows("header") ? header(context) : nothing}
    <div class="workspace" role=${isFullPage ? "main" : nothing}>
      ${isFullPage && !context.shows("header") ? html`<h1 class="unseen">Allreduce playground</h1>` : nothing}${content}
    </div>
    ${openDialog(context)}
  </div>`;
}

function workspace(context: Ready, isOnePanel: boolean, isCompact: boolean): TemplateResult {
  const shown = shownViews(context, isOnePanel);
  const hasControls = !shown.isAlone && context.shows("scenario");
  const isMoreOpen = hasControls && context.transient.isMoreOpen && context.shows("more");
  return html`
    ${hasControls ? sentence(context) : nothing}
    ${messages(context, isMoreOpen)}
    ${isMoreOpen ? more(context) : nothing}
    ${panels(context, shown)}
    ${shown.hasClock ? transport(context, shown, isCompact) : nothing}
  `;
}

function notice({ error }: Context): TemplateResult {
  return error
    ? html`<div class="notice" role="alert"><strong>The allreduce playground could not start.</strong> ${error.message}</div>`
    : html`<div class="notice" role="status">Starting…</div>`;
}
