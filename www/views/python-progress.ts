import { msg } from "../core/msg.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";

/** Stands in for whatever waits for Python. Once all of it has come, it still takes a while to start. */
export function pythonProgress(share: number): TemplateResult {
  const doing = share < 1 ? msg`Loading Python (about 12 MB, only once)` : msg`Starting Python`;
  return html`<p class="waiting python-progress"><span role="status">${doing}…</span><progress aria-label=${doing} value=${share < 1 ? share : nothing}></progress></p>`;
}
