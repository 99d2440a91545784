// Ranks by chunks, as a real table: the stage's twin for screen readers and for many ranks.

import { guard } from "lit/directives/guard.js";
import type { Film } from "../core/types.js";
import type { Take } from "../model/model.js";
import { html, type TemplateResult } from "../text/templates.js";
import { cellContent, cellName, participantName } from "./cell.js";
import type { Ready } from "./context.js";
import { momentAfter, stepsDone } from "./moment.js";

export function grid({ clock }: Ready, { film }: Take): TemplateResult {
  const done = Math.min(stepsDone(clock), film.frames.length);
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="Grid">${guard([film, done], () => table(film, done))}</div>`;
}

function table(film: Film, done: number): TemplateResult {
  const { cells } = momentAfter(film, done);
  const columns = Array.from({ length: Math.max(...cells.map((row) => row.length)) }, (_, at) => at);
  const mostValues = Math.max(1, Math.floor(8 / columns.length));
  return html`<table class="grid">
    <caption class="unseen">Whose data is in each chunk ${done === 0 ? "at the start" : `after step ${done}`}</caption>
    <thead><tr><td></td>${columns.map((at) => html`<th scope="col">${cellName(film, at)}</th>`)}</tr></thead>
    <tbody>${cells.map(
      (row, participant) => html`<tr>
        <th scope="row">${participantName(film, participant)}</th>
        ${columns.map((at) => html`<td>${at < row.length ? cellContent(film, row[at], mostValues) : ""}</td>`)}
      </tr>`,
    )}</tbody>
  </table>`;
}
