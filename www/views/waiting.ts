import { reasonOf } from "../core/errors.js";
import * as format from "../format/index.js";
import type { Study } from "../model/studies.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready, Report, RoomName } from "./context.js";

/** What stands in for a study that has no result: its progress, or why there will be none. */
export function waiting(
  study: Study<unknown> | undefined,
  doing: string,
  share = study?.share,
): TemplateResult | typeof nothing {
  if (!study || study.result) return nothing;
  const { error } = study;
  if (error && error.code !== "cancelled")
    return html`<p class="waiting" role="status">${format.capitalised(reasonOf(error))}</p>`;
  return html`<p class="waiting">
    ${error ? `${doing} was cancelled.` : html`${doing}… <progress aria-label=${doing} value=${Number.isNaN(share) ? nothing : (share ?? 0)}></progress>`}
    <button class="quiet" @click=${error ? study.retry : study.cancel}>${error ? "Start again" : "Cancel"}</button>
  </p>`;
}

/** A view that is loaded on demand, or what stands in for it. */
export function room(context: Ready, name: RoomName, report?: Report): unknown {
  const found = context.room(name);
  if (found && "render" in found) return found.render(context, report);
  if (found) return html`<p class="notice problem" role="alert">${found.message}</p>`;
  return name === "export" ? nothing : html`<p class="notice" role="status">Loading…</p>`;
}

/** What stands in for a view of the run, where the scenario is too large for the stage. */
export function tooLarge({ model: { stageError } }: Ready): TemplateResult {
  return html`<p class="notice" role="status">${stageError && format.capitalised(reasonOf(stageError))}</p>`;
}
