import { guard } from "lit/directives/guard.js";
import { isSameText, msg, plural } from "../../core/msg.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { cellContent, cellName, participantName, strip } from "../cell.js";
import type { Ready } from "../context.js";
import { icon } from "../icons.js";
import { faultActions } from "../live/controls.js";
import { placesOf } from "../live/picture.js";
import type { CellState } from "../moment.js";
import { linkAt, pointOf, rankActions, selection } from "../network/selection.js";
import { momentOf, type Run } from "../run.js";
import { distance } from "../wires.js";
import { geometryOf } from "./picture.js";
import { runPicture } from "./run-picture.js";

/** How far from a moving message a pointer may land. */
const REACH = 30;

export function stageView(context: Ready, run: Run): TemplateResult {
  const size = context.sizeOf("stage");
  const detail =
    size.width > 0 && size.height > 0
      ? geometryOf(run.recordedRun, size, context.formatter).detail
      : "values";
  return html`${stage(context, run, "stage")}${context.shows("legend") ? legend(detail) : nothing}`;
}

/** A run's picture, measured under `name`. */
export function stage(context: Ready, run: Run, name: string): TemplateResult {
  const [{ clock, model, transient, live }, { recordedRun }] = [context, run];
  const [size, { inspected }] = [context.sizeOf(name), transient];
  const problem =
    run.algorithmResult === model &&
    transient.problem?.step === clock.step &&
    model.proof?.problems.some(({ message }) => isSameText(message, transient.problem?.message)) &&
    transient.problem;
  const inspect = (event: MouseEvent): void => {
    const participant = (event.target as Element).closest<SVGElement>(".rank")?.dataset.participant;
    const geometry = geometryOf(recordedRun, size, context.formatter);
    const { drawing, wires, scale } = geometry;
    const near =
      live?.run &&
      placesOf(recordedRun, geometry, live.run, live.run.transits).find(
        ({ at }) => distance(at, pointOf(event, scale)) < REACH,
      );
    if (near && context.shows("fault")) {
      context.inject(
        `drop:rank=${near.transit.from},step=${near.transit.tick + 1},to=${near.transit.to}`,
        true,
      );
      return;
    }
    context.show({
      inspected: participant === undefined || Number(participant) === inspected ? null : Number(participant),
      selected:
        participant === undefined && !model.compared && !live
          ? linkAt(pointOf(event, scale), drawing, wires)
          : null,
    });
  };
  const label = plural(
    recordedRun.recording.ranks,
    "{0} rank and its messages at step {1}. The Grid tab has the same as a table.",
    "{0} ranks and their messages at step {1}. The Grid tab has the same as a table.",
    Math.min(run.position.step, recordedRun.recording.frames.length),
  );
  return html`<div class="stage" data-measure=${name}>
    <svg class="picture" role="img" tabindex="0" aria-label=${label} @click=${inspect}>${size.width > 0 && size.height > 0 ? runPicture(run, size, context.formatter, guard, problem || null) : nothing}</svg>
    ${inspected !== null && inspected < recordedRun.recording.buffers.length ? inspector(context, run, inspected) : nothing}
    ${model.compared ? nothing : selection(context)}
  </div>`;
}

function legend(detail: string): TemplateResult {
  const key =
    detail === "shades"
      ? html`<span>${msg`A square is a chunk; it fills as contributions arrive.`}</span>`
      : html`<svg width="38" height="13" aria-hidden="true">${strip("1100", { x: 0, y: 0, width: 38, height: 13 })}</svg><span>${msg`Slot k fills once rank k’s data is in.`}</span>`;
  const hint =
    detail === "values"
      ? html`<b>+</b> ${msg`combines on arrival,`} <b>=</b> ${msg`overwrites.`}`
      : msg`Select a rank to see its slots and values.`;
  return html`<p class="legend">${key}<span class="wide-only">${hint}</span></p>`;
}

/** One participant's chunks in full, however small its card is. */
function inspector(context: Ready, run: Run, participant: number): TemplateResult {
  const [{ show }, { recording }] = [context, run.recordedRun];
  const row = (state: CellState | undefined, at: number): TemplateResult =>
    html`<tr><th scope="row">${cellName(recording, at)}</th><td>${cellContent(recording, state, 4)}</td></tr>`;
  const name = participantName(recording, participant);
  return html`<div class="card inspector">
    <div class="panel-bar"><strong>${name}</strong><button class="round" aria-label=${msg`Close ${name}`} @click=${() => show({ inspected: null })}>${icon("close")}</button></div>
    <div class="scrolls" tabindex="0" role="group" aria-label=${name}><table>
      ${guard([recording, participant, run.done[participant]], () => momentOf(run).cells[participant]?.map(row))}
    </table></div>
    ${faultActions(context, participant)}${participant < recording.ranks && !context.live && !context.model.compared ? rankActions(context, participant) : nothing}
  </div>`;
}
