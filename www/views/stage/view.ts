import { guard } from "lit/directives/guard.js";
import type { Film } from "../../core/types.js";
import type { Take } from "../../model/model.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { cellContent, cellName, participantName, strip } from "../cell.js";
import type { Ready } from "../context.js";
import { icon } from "../icons.js";
import { faultActions } from "../live/controls.js";
import { livePicture, placesOf } from "../live/picture.js";
import { momentAfter, stepsDone } from "../moment.js";
import { linkAt, pointOf, rankActions, selection } from "../network/selection.js";
import { distance } from "../wires.js";
import { geometryOf, stagePicture } from "./picture.js";

/** How far from a moving message a pointer may land. */
const REACH = 30;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function stageView(context: Ready, take: Take): TemplateResult {
  const size = context.sizeOf("stage");
  const detail = size.width > 0 && size.height > 0 ? geometryOf(take, size).detail : "values";
  return html`${stage(context, take, "stage")}${context.shows("legend") ? legend(detail) : nothing}`;
}

/** A take's picture, measured under `name`. One that is shorter than the clock rests at its end. */
export function stage(context: Ready, take: Take, name: string): TemplateResult {
  const { clock, model, transient, live } = context;
  const [size, steps] = [context.sizeOf(name), take.film.frames.length];
  const isStill = reducedMotion.matches || clock.step > steps;
  const position = isStill ? { step: Math.min(clock.step, steps + 1), progress: 1, isAtRest: true } : clock;
  const { inspected } = transient;
  const done = live
    ? (live.run?.standings[inspected ?? 0]?.stepsDone ?? 0)
    : Math.min(stepsDone(position), steps);
  const problem =
    take === model.take &&
    transient.problem?.step === clock.step &&
    model.proof?.problems.some(({ message }) => message === transient.problem?.message) &&
    transient.problem;
  const inspect = (event: MouseEvent): void => {
    const participant = (event.target as Element).closest<SVGElement>(".rank")?.dataset.participant;
    const geometry = geometryOf(take, size);
    const { drawing, wires, scale } = geometry;
    const near =
      live?.run &&
      placesOf(take, geometry, live.run, live.run.transits).find(
        ({ at }) => distance(at, pointOf(event, scale)) < REACH,
      );
    if (near && context.shows("fault")) {
      context.harm(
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
  const picture = (): unknown =>
    live
      ? livePicture(take, geometryOf(take, size), live.run, guard)
      : stagePicture(take, size, position, guard, problem || null);
  const label = `${take.film.ranks} ranks and their messages at step ${clock.step}. The Grid tab has the same as a table.`;
  return html`<div class="stage" data-measure=${name}>
    <svg class="picture" role="img" tabindex="0" aria-label=${label} @click=${inspect}>${size.width > 0 && size.height > 0 ? picture() : nothing}</svg>
    ${inspected !== null && inspected < take.film.buffers.length ? guard([take, done, inspected, context.settings.late, live?.run?.hasEnded], () => inspector(context, take.film, inspected, done)) : nothing}
    ${model.compared ? nothing : selection(context)}
  </div>`;
}

function legend(detail: string): TemplateResult {
  const key =
    detail === "shades"
      ? html`<span>A square is a chunk; it fills as contributions arrive.</span>`
      : html`<svg width="38" height="13" aria-hidden="true">${strip("1100", { x: 0, y: 0, width: 38, height: 13 })}</svg><span>Slot k fills once rank k’s data is in.</span>`;
  const hint =
    detail === "values"
      ? html`<b>+</b> combines on arrival, <b>=</b> overwrites.`
      : "Select a rank to see its slots and values.";
  return html`<p class="legend">${key}<span class="wide-only">${hint}</span></p>`;
}

/** One participant's chunks in full, however small its card is. */
function inspector(context: Ready, film: Film, participant: number, done: number): TemplateResult {
  const { show } = context;
  const cells = momentAfter(film, done).cells[participant] ?? [];
  const name = participantName(film, participant);
  return html`<div class="card inspector">
    <div class="panel-bar"><strong>${name}</strong><button class="round" aria-label="Close ${name}" @click=${() => show({ inspected: null })}>${icon("close")}</button></div>
    <div class="scrolls" tabindex="0" role="group" aria-label=${name}><table>
      ${cells.map((state, at) => html`<tr><th scope="row">${cellName(film, at)}</th><td>${cellContent(film, state, 4)}</td></tr>`)}
    </table></div>
    ${faultActions(context, participant)}${participant < film.ranks && !context.live && !context.model.compared ? rankActions(context, participant) : nothing}
  </div>`;
}
