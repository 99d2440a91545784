import { capitalised, msg, type Words } from "../core/msg.js";
import type { AsyncTask } from "../model/async-tasks.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context, LazyPanelName, LazyViews, ViewContext } from "./context.js";

/** What stands in for an async task that has no result: its progress, or why there will be none. */
export function waiting(
  asyncTask: AsyncTask<unknown> | undefined,
  doing: Words,
  share = asyncTask?.share,
): TemplateResult | typeof nothing {
  if (!asyncTask || asyncTask.result) return nothing;
  const { error } = asyncTask;
  if (error && error.code !== "cancelled")
    return html`<p class="waiting" role="status">${capitalised(error.reason)}</p>`;
  return html`<p class="waiting">
    ${error ? msg`${doing} was cancelled.` : html`${doing}… <progress aria-label=${doing} value=${Number.isNaN(share) ? nothing : (share ?? 0)}></progress>`}
    <button class="quiet" @click=${error ? asyncTask.retry : asyncTask.cancel}>${error ? msg`Start again` : msg`Cancel`}</button>
  </p>`;
}

/** A view that is loaded on demand, or what stands in for it. */
export function lazyPanel(context: ViewContext, name: LazyPanelName): unknown {
  const found = context.lazyPanel(name);
  if (found && "render" in found) return found.render(context);
  if (found) return html`<p class="notice problem" role="alert">${found.words}</p>`;
  return name === "export" ? nothing : loading();
}

/** The progress of synthesis, if the next model waits for that. */
export function searching(context: Context): TemplateResult | undefined {
  return context.synthesisShare === undefined ? undefined : context.views()?.synthesisProgress(context);
}

export function loading(): TemplateResult {
  return html`<p class="notice" role="status">${msg`Loading…`}</p>`;
}

/** What stands in for a view of the run, where the scenario is too large for the stage. */
export function tooLarge({ model: { stageError } }: ViewContext): TemplateResult {
  return html`<p class="notice" role="status">${stageError && capitalised(stageError.reason)}</p>`;
}

/** A panel's content from views/index.ts, or what stands in for it. */
export function lazyView(context: ViewContext, draw: (views: LazyViews) => unknown): unknown {
  const views = context.views();
  if (views) return draw(views);
  return context.error?.code === "part-unavailable" ? nothing : loading();
}
