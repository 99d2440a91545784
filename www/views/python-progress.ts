import { msg } from "../core/msg.js";
import { html, type TemplateResult } from "../text/templates.js";

/** Stands in for whatever waits for Python. */
export function pythonProgress(share: number): TemplateResult {
  const doing = msg`Loading Python for the first time`;
  return html`<p class="waiting python-progress"><span role="status">${doing}…</span><progress aria-label=${doing} value=${share}></progress></p>`;
}
