import * as format from "../format/index.js";
import { html, svg, type TemplateResult } from "../text/templates.js";

/** A total as one bar of its causes, with their names and times beneath. */
export function split(parts: format.Part[]): TemplateResult {
  const sum = (some: format.Part[]): number => some.reduce((total, part) => total + part.seconds, 0);
  const share = (some: format.Part[]): string => `${(100 * sum(some)) / sum(parts)}%`;
  return html`<div class="split">
    <svg aria-hidden="true">${parts.map((part, index) => svg`<rect class=${part.key} x=${share(parts.slice(0, index))} width=${share([part])} height="100%" />`)}</svg>
    <p>${parts.map((part) => html`<span><i class=${part.key}></i>${part.name} ${format.seconds(part.seconds)}</span>`)}</p>
  </div>`;
}
