// Ranks by chunks, as a real table: the stage's twin for screen readers and for many ranks.

import { guard } from "lit/directives/guard.js";
import { msg, type Words } from "../core/msg.js";
import type { Trace } from "../core/types.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { cellContent, cellName, participantName } from "./cell.js";
import type { ViewContext } from "./context.js";
import { fateOf } from "./live/picture.js";
import { momentOf, type Run } from "./run.js";
import { chunkButton } from "./trace/button.js";
import { traceOf } from "./trace/parts.js";

export function grid(context: ViewContext, run: Run): TemplateResult {
  const [trace, { settings }] = [traceOf(context), context];
  return html`<div class="scrolls" tabindex="0" role="group" aria-label=${msg`Grid`}>${guard([run.recordedRun, run.state, String(run.done), trace, settings.trace, settings.hide, settings.mode], () => table(context, run, trace))}</div>`;
}

function moment({ done }: Run): Words {
  const [least, most] = [Math.min(...done), Math.max(...done)];
  if (most === 0) return msg`at the start`;
  return least === most ? msg`after step ${most}` : msg`after ${least} to ${most} steps`;
}

function table(context: ViewContext, run: Run, trace: Trace | undefined): TemplateResult {
  const [{ cells }, { recording }] = [momentOf(run), run.recordedRun];
  const state = (participant: number): unknown =>
    run.state === "failed" ? html`<br /><span class="problem">${fateOf(run, participant)}</span>` : nothing;
  const columns = Array.from({ length: Math.max(...cells.map((row) => row.length)) }, (_, at) => at);
  const mostValues = Math.max(1, Math.floor(8 / columns.length));
  return html`<table class="grid">
    <caption class="unseen">${msg`Whose data is in each chunk ${moment(run)}`}</caption>
    <thead><tr><td></td>${columns.map((at) => html`<th scope="col">${cellName(recording, at)}</th>`)}</tr></thead>
    <tbody>${cells.map(
      (row, participant) => html`<tr>
        <th scope="row">${participantName(recording, participant)}${state(participant)}</th>
        ${columns.map((at) => html`<td>${at < row.length ? chunkButton(context, trace, { participant, chunk: at, step: run.done[participant] ?? 0 }, participant + at === 0, cellContent(recording, row[at], mostValues)) : ""}</td>`)}
      </tr>`,
    )}</tbody>
  </table>`;
}
