// A diagnosis in words, for the page and the report alike. Nothing here has a listener, so it can be written out as text.

import { joined, msg, type Words } from "../core/msg.js";
import type { Diagnosis } from "../core/types.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { icon } from "../views/icons.js";
import { besides } from "./wording.js";

/** Draws a command. The page adds a button that copies it. */
export type Command = (text: string) => unknown;

export function verdictBanner({ verdict, headline, summary }: Diagnosis, role = "group"): TemplateResult {
  return html`<div class="card diagnosis" data-health=${verdict} role=${role}>
    ${icon(verdict)}<h2>${headline}</h2> <p>${summary}</p>
  </div>`;
}

export function section(title: Words, content: unknown): TemplateResult {
  return html`<div class="finding-part"><h3>${title}</h3>${content}</div>`;
}

export const list = (texts: Words[]): TemplateResult =>
  html`<ul>${texts.map((text) => html`<li>${text}</li>`)}</ul>`;

/** What the range in the chart is for. */
export function rangeCaption({ expectedFor, outsideData }: Diagnosis): unknown {
  return expectedFor
    ? html`<p class="faint range-caption">${joined([msg`The range is for a machine like this.`, expectedFor, ...outsideData], " ")}</p>`
    : nothing;
}

export function nextStep({ next }: Diagnosis, command: Command): unknown {
  return next
    ? section(
        msg`What to do next`,
        html`<p>${next.text}</p>${next.command ? command(next.command) : nothing}`,
      )
    : nothing;
}

export function causeList({ causes }: Diagnosis, command: Command): unknown {
  const items = causes.map(
    ({ kind, title, evidence, check, advice }) => html`<li class="likely-cause" data-kind=${kind}>
      <p><strong>${title}.</strong> ${evidence}</p>${command(check)}<p class="faint">${advice}</p>
    </li>`,
  );
  if (items.length === 0) return nothing;
  return section(
    items.length > 1 ? msg`Likely causes, the likeliest first` : msg`The likely cause`,
    html`<ol class="causes">${items}</ol>`,
  );
}

export function warningList({ warnings }: Diagnosis): unknown {
  return warnings.length > 0 ? section(msg`Warnings`, list(besides(warnings, []))) : nothing;
}

export const measuredText = ({ measured }: Diagnosis): unknown =>
  measured.length > 0 ? section(msg`Measured`, html`<p>${joined(measured, " ")}</p>`) : nothing;

export function assumptionText({ assumptions }: Diagnosis): unknown {
  return assumptions.length > 0 ? section(msg`Assumed`, html`<p>${joined(assumptions, " ")}</p>`) : nothing;
}
