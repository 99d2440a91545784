import type { Spot, Trace } from "../../core/types.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { partOf } from "./parts.js";
import { focusPicture, toggleTrace } from "./toggle.js";

/** A chunk in a table, which shows its part in a trace and can start one. Only a table's first is a tab stop. */
export function chunkButton(
  context: ViewContext,
  trace: Trace | undefined,
  spot: Spot,
  isFirst: boolean,
  content: TemplateResult,
): TemplateResult {
  if (context.live) return content;
  const part = trace && partOf(trace, spot);
  const toggle = (event: Event): void => {
    if (context.transient.inspected !== null) focusPicture(event);
    toggleTrace(context, spot);
  };
  return html`<button class="chunk" data-part=${part ?? nothing} aria-pressed=${part === "chosen"} tabindex=${isFirst ? 0 : -1} ?disabled=${!context.shows("trace")} @click=${toggle}>${content}</button>`;
}
