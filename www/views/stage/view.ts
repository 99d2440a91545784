import { guard } from "lit/directives/guard.js";
import { isSameText, msg, plural } from "../../core/msg.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { strip } from "../cell.js";
import type { ViewContext } from "../context.js";
import { picker } from "../controls.js";
import { pointOf } from "../pointer.js";
import { type Run, usualLayout } from "../run.js";
import { isTracing, toggleTrace } from "../trace/toggle.js";
import { distance, type Point, towards } from "../wires.js";
import type { Zoom } from "../zoom.js";
import { cellBoxes } from "./cards.js";
import type { Geometry } from "./geometry.js";
import { type Fitted, geometryOf, stagePicture } from "./picture.js";

/** How far from a moving message a pointer may land. */
const REACH = 30;

const LAYOUTS = [
  { value: "algorithm", label: msg`Algorithm’s shape` },
  { value: "network", label: msg`Network’s shape` },
];

/** A stage with more ranks than this has small cards, and so can be zoomed. */
const MOST_UNZOOMED = 12;

function framed(
  context: ViewContext,
  run: Run,
  name: string,
): { zoom: Zoom | undefined; geometry: Fitted | undefined } {
  const { algorithm, ranks, topology } = run.algorithmResult.cost;
  const subject = `${algorithm} ${ranks} ${topology} ${run.layout}`;
  const zoom = ranks > MOST_UNZOOMED ? context.views()?.Zoom.of(context, name, subject) : undefined;
  const size = zoom?.viewport.size ?? context.sizeOf(name);
  const geometry = size.width > 0 && size.height > 0 ? geometryOf(run, size, context.formatter) : undefined;
  if (zoom && geometry) {
    const centres = geometry.floor.seats.map(
      ({ centre: [x, y] }): Point => [x * geometry.scale, y * geometry.scale],
    );
    zoom.aim = (middle) =>
      centres.reduce((best, each) => (distance(each, middle) < distance(best, middle) ? each : best));
  }
  return { zoom, geometry };
}

export function stageView(context: ViewContext, run: Run): TemplateResult {
  const { shows, change, live } = context;
  const { geometry } = framed(context, run, "stage");
  const pick = (value: string): void =>
    change({ layout: value === usualLayout(run.recordedRun) ? null : value });
  // A trace has the line under the picture, so the picker moves up beside the tabs.
  const isTraced = isTracing(context);
  return html`${stage(context, run, "stage")}<div class="view-bar" ?data-raised=${isTraced}>
    ${shows("legend") && !isTraced ? legend(run, geometry, shows("trace") && !live) : nothing}${shows("layout") && shows("tabs") ? picker(msg`Layout`, LAYOUTS, run.layout, pick) : nothing}
  </div>`;
}

/** A run's picture, measured under `name`. */
export function stage(context: ViewContext, run: Run, name: string): TemplateResult {
  const [{ clock, model, transient, live }, { recordedRun }] = [context, run];
  const [{ zoom, geometry }, { inspected }] = [framed(context, run, name), transient];
  const problem =
    run.algorithmResult === model &&
    transient.problem?.step === clock.step &&
    model.proof?.problems.some(({ message }) => isSameText(message, transient.problem?.message)) &&
    transient.problem;
  const isTraceable = run.algorithmResult === model && !live;
  const inspect = (event: MouseEvent): void => {
    const participant = (event.target as Element).closest<SVGElement>(".rank")?.dataset.participant;
    if (!geometry) return;
    const [x, y] = towards([0, 0], zoom?.pointOf(event) ?? pointOf(event), 1 / geometry.scale);
    const near =
      live?.run &&
      context
        .views()
        ?.placesOf(recordedRun, geometry, live.run, live.run.transits)
        .find(({ at }) => distance(at, [x, y]) < REACH);
    if (near && context.shows("fault")) {
      context.inject(
        `drop:rank=${near.transit.from},step=${near.transit.tick + 1},to=${near.transit.to}`,
        true,
      );
      return;
    }
    const cell = cellBoxes(geometry).find(
      ({ box }) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
    );
    // Smaller chunks are hard to aim at, so their card opens them in full.
    if (cell && isTraceable && geometry.detail === "values" && context.shows("trace")) {
      toggleTrace(context, {
        participant: cell.participant,
        chunk: cell.at,
        step: run.done[cell.participant] ?? 0,
      });
      return;
    }
    context.show({
      inspected: participant === undefined || Number(participant) === inspected ? null : Number(participant),
      selected: participant === undefined && !model.compared && !live ? geometry.floor.linkAt([x, y]) : null,
    });
  };
  const views = run.live || run.racing || isTracing(context) ? context.views() : undefined;
  const trace = isTraceable ? views?.traceOf(context) : undefined;
  const marks = {
    problem: problem || null,
    tracing: trace && views?.stageTracing(trace, recordedRun.recording),
  };
  const picture =
    geometry &&
    (views?.runPicture(run, geometry.size, context.formatter, guard, marks) ??
      stagePicture(run, geometry, guard, marks));
  const label = plural(
    recordedRun.recording.ranks,
    "{0} rank and its messages at step {1}. The Grid tab shows the same data as a table.",
    "{0} ranks and their messages at step {1}. The Grid tab shows the same data as a table.",
    Math.min(run.position.step, recordedRun.recording.frames.length),
  );
  const drawn = html`<svg class="picture" role="img" tabindex="0" aria-label=${label} data-glides-to=${geometry?.isRearranged ? geometry.layout : nothing} @click=${inspect}>${zoom ? zoom.moved(picture) : picture}</svg>`;
  return html`<div class="stage" data-measure=${name}>
    ${zoom ? zoom.framed(drawn) : drawn}
    ${inspected !== null && inspected < recordedRun.recording.buffers.length ? context.views()?.inspector(context, run, inspected) : nothing}
    ${transient.selected && !model.compared ? context.views()?.selection(context) : nothing}
  </div>`;
}

function legend({ recordedRun }: Run, geometry: Geometry | undefined, isTraceable: boolean): TemplateResult {
  const detail = geometry?.detail ?? "values";
  const sample = html`<svg width="38" height="13" aria-hidden="true">${strip("1100", { x: 0, y: 0, width: 38, height: 13 })}</svg>`;
  const key =
    detail !== "shades"
      ? msg`Slot k fills once rank k’s data is in.`
      : geometry?.valuesShown
        ? msg`A box is a chunk with its first value; it fills as contributions arrive.`
        : msg`A square is a chunk; it fills as contributions arrive.`;
  const signs = html`<span class="signs"><b>+</b> ${msg`combines on arrival,`} <b>=</b> ${msg`overwrites.`}</span>`;
  const hint = recordedRun.recording.buffers.some((count) => count > 1)
    ? msg`Outlines are scratch space, where a rank needs it.`
    : detail === "values"
      ? isTraceable && msg`Select a chunk to trace it.`
      : !geometry?.valuesShown && msg`Select a rank to see its slots and values.`;
  return html`<p class="legend">${detail === "shades" ? nothing : sample}<span>${key} ${detail === "values" ? signs : nothing} <span class="wide-only">${hint || nothing}</span></span></p>`;
}
