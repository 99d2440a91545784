// Puts the views together for the room that there is.

import { msg } from "../core/msg.js";
import { sectionOf } from "../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "./context.js";
import { closeOtherMenus } from "./controls.js";
import { header, openDialog } from "./header.js";
import { lazyPanel, searching } from "./waiting.js";
import { workspace } from "./workspace.js";

const PHONE = 480;
const NARROW = 760;
/** A short stage needs more width to keep its values legible beside the chart. */
const TWO_SHORT_PANELS = 860;
const SHORT = 610;

export function app(context: Context): TemplateResult {
  const { settings, model, isFullPage } = context;
  const { width, height } = context.sizeOf("app");
  const isNarrow = width < NARROW || settings.theme === "projector";
  const section = sectionOf(settings);
  const ready = model && { ...context, model, isPhone: width < PHONE, isCompact: isNarrow || height < SHORT };
  const isOnePanel = isNarrow || (height < SHORT && width < TWO_SHORT_PANELS);
  const content = ready
    ? section
      ? lazyPanel(ready, section)
      : workspace(ready, isOnePanel)
    : notice(context);
  return html`<div class="app" data-measure="app" @pointerdown=${closeOtherMenus} lang=${context.language} data-theme=${settings.theme ?? "auto"} ?data-narrow=${isNarrow} ?data-phone=${width < PHONE} ?data-short=${height < SHORT}>
    ${isFullPage && context.shows("header") ? header(context) : nothing}
    <div class="workspace" role=${isFullPage ? "main" : nothing}>
      ${isFullPage && !context.shows("header") ? html`<h1 class="unseen">${msg`Allreduce playground`}</h1>` : nothing}${content}
    </div>
    ${openDialog(context)}
  </div>`;
}

function notice(context: Context): TemplateResult {
  const { error } = context;
  return error
    ? html`<div class="notice" role="alert"><strong>${msg`The allreduce playground could not start.`}</strong> ${error.words}</div>`
    : (searching(context) ?? html`<div class="notice" role="status">${msg`Starting…`}</div>`);
}
