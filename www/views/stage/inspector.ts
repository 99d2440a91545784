import { guard } from "lit/directives/guard.js";
import { msg } from "../../core/msg.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { cellContent, cellName, participantName } from "../cell.js";
import type { ViewContext } from "../context.js";
import { icon } from "../icons.js";
import { faultActions } from "../live/controls.js";
import type { CellState } from "../moment.js";
import { rankActions } from "../network/selection.js";
import { momentOf, type Run } from "../run.js";
import { chunkButton } from "../trace/button.js";

/** One participant's chunks in full, however small its card is. */
export function inspector(context: ViewContext, run: Run, participant: number): TemplateResult {
  const [{ show }, { recording }] = [context, run.recordedRun];
  const step = run.done[participant] ?? 0;
  const row = (state: CellState | undefined, at: number): TemplateResult =>
    html`<tr><th scope="row">${cellName(recording, at)}</th><td>${run.algorithmResult === context.model ? chunkButton(context, undefined, { participant, chunk: at, step }, at === 0, cellContent(recording, state, 4)) : cellContent(recording, state, 4)}</td></tr>`;
  const name = participantName(recording, participant);
  return html`<div class="card inspector">
    <div class="panel-bar"><strong>${name}</strong><button class="round" aria-label=${msg`Close ${name}`} @click=${() => show({ inspected: null })}>${icon("close")}</button></div>
    <div class="scrolls" tabindex="0" role="group" aria-label=${name}><table>
      ${guard([recording, participant, step, context.settings.trace], () => momentOf(run).cells[participant]?.map(row))}
    </table></div>
    ${faultActions(context, participant)}${participant < recording.ranks && !context.live && !context.model.compared ? rankActions(context, participant) : nothing}
  </div>`;
}
