import { reasonOf } from "../core/errors.js";
import * as format from "../format/index.js";
import type { AsyncTask } from "../model/async-tasks.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { LazyPanelName, Ready, Report } from "./context.js";

/** What stands in for an async task that has no result: its progress, or why there will be none. */
export function waiting(
  asyncTask: AsyncTask<unknown> | undefined,
  doing: string,
  share = asyncTask?.share,
): TemplateResult | typeof nothing {
  if (!asyncTask || asyncTask.result) return nothing;
  const { error } = asyncTask;
  if (error && error.code !== "cancelled")
    return html`<p class="waiting" role="status">${format.capitalised(reasonOf(error))}</p>`;
  return html`<p class="waiting">
    ${error ? `${doing} was cancelled.` : html`${doing}… <progress aria-label=${doing} value=${Number.isNaN(share) ? nothing : (share ?? 0)}></progress>`}
    <button class="quiet" @click=${error ? asyncTask.retry : asyncTask.cancel}>${error ? "Start again" : "Cancel"}</button>
  </p>`;
}

/** A view that is loaded on demand, or what stands in for it. */
export function lazyPanel(context: Ready, name: LazyPanelName, report?: Report): unknown {
  const found = context.lazyPanel(name);
  if (found && "render" in found) return found.render(context, report);
  if (found) return html`<p class="notice problem" role="alert">${found.message}</p>`;
  return name === "export" ? nothing : html`<p class="notice" role="status">Loading…</p>`;
}

/** What stands in for a view of the run, where the scenario is too large for the stage. */
export function tooLarge({ model: { stageError } }: Ready): TemplateResult {
  return html`<p class="notice" role="status">${stageError && format.capitalised(reasonOf(stageError))}</p>`;
}
