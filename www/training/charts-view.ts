// The charts in the page. An unseen slider over each moves its marker from point to point.

import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { repeat } from "lit/directives/repeat.js";
import { capitalised, joined, msg, type Words } from "../core/msg.js";
import type { TrainingCurve, TrainingPoint, TrainingStep } from "../core/types.js";
import { differ, type Settings } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { textOf } from "../views/controls.js";
import { chartPicture, type Plot, placeText, plotOf } from "../views/training/chart.js";
import { axisName, chartTitle, time } from "../views/training/words.js";
import type { TrainingContext } from "./context.js";
import type { TrainingState } from "./state.js";

const KEYS = { bucket: "parallel", ranks: "ranks", tokens: "tokens" } as const;

/** The slider's notches in each doubling. */
const NOTCHES = 32;

const notchOf = (at: number): number => Math.round(Math.log2(at) * NOTCHES);

export class ChartsView {
  /** The curve under the pointer, which keeps its axes until it is let go. */
  #dragged: TrainingCurve | undefined;
  /** The point that a slider has chosen. Its own curve still holds for the settings that it has made. */
  #chosen: { curve: TrainingCurve; point: TrainingPoint; settings?: Settings } | undefined;
  #listed: TrainingCurve[] = [];

  get isDragging(): boolean {
    return this.#dragged !== undefined;
  }

  render(context: TrainingContext, { charted, charts }: TrainingState): unknown {
    if (this.#chosen) this.#chosen.settings ??= context.settings;
    const { settings } = this.#chosen ?? {};
    if ((settings && differ(settings, context.settings)) || (charts && !this.#dragged))
      this.#chosen = undefined;
    if (!charted) return context.isOutdated ? nothing : html`<div class="step-charts"></div>`;
    // One GPU has no chart of buckets, but no chart may come or go while another is dragged.
    if (!this.#dragged) this.#listed = charted.curves;
    const named = this.#listed.filter(({ axis }) => axis === context.settings.axis);
    const figure = (listed: TrainingCurve): TemplateResult => {
      const latest = charted.curves.find(({ axis }) => axis === listed.axis);
      const chosen = this.#chosen?.curve.axis === listed.axis ? this.#chosen : undefined;
      const curve = chosen?.curve ?? latest ?? listed;
      const here = chosen?.point ?? curve.points[curve.current];
      return this.#figure(context, charted.step, curve, here, !chosen && !(charts && latest));
    };
    return html`<div class="step-charts">${repeat(named.length > 0 ? named : this.#listed, ({ axis }) => axis, figure)}</div>`;
  }

  #figure(
    context: TrainingContext,
    { job }: TrainingStep,
    curve: TrainingCurve,
    here: TrainingPoint | undefined,
    isStale: boolean,
  ): TemplateResult {
    const { axis, summary } = curve;
    const size = context.sizeOf(`training-${axis}`);
    const plot = plotOf(curve, size);
    const canSlide = here && context.shows(KEYS[axis]) && context.shows("marker") && curve.points.length > 1;
    const title = chartTitle(axis, job);
    return html`<div class="card step-chart" data-axis=${axis} ?data-stale=${isStale}>
      <h2>${title}</h2>
      <div class="chart" data-measure="training-${axis}">
        <svg class="picture" role="img" aria-label=${title}>${guard([curve, here, size, context.settings.units], () => (size.width > 0 ? chartPicture(plot, here, context.formatter) : nothing))}</svg>
        ${canSlide ? this.#slider(context, plot, here, capitalised(axisName(axis, job)), isStale) : nothing}
      </div>
      <p class="faint">${summary}</p>
    </div>`;
  }

  #slider(
    context: TrainingContext,
    { curve, x }: Plot,
    here: TrainingPoint,
    name: Words,
    isStale: boolean,
  ): TemplateResult {
    const { points, axis } = curve;
    const onInput = (event: Event): void => {
      const notch = Number(textOf(event));
      const distance = ({ at }: TrainingPoint): number => Math.abs(notchOf(at) - notch);
      const nearest = points.reduce((one, other) => (distance(other) < distance(one) ? other : one));
      // A key moves the slider by less than the way to the next point.
      const isNudge = nearest === here && !this.#dragged;
      const point = isNudge ? points[points.indexOf(here) + Math.sign(notch - notchOf(here.at))] : nearest;
      if (point && point !== here && !isStale) {
        this.#chosen = { curve, point };
        context.choose([KEYS[axis]], () => Object.fromEntries(point.changes));
      }
      context.show({});
    };
    const hold = (held: TrainingCurve | undefined) => (): void => {
      this.#dragged = held;
      context.show({});
    };
    const place = (element?: Element): void => {
      if (element instanceof HTMLElement)
        Object.assign(element.style, { left: `${x.range[0]}px`, width: `${x.range[1] - x.range[0]}px` });
    };
    return html`<input ${ref(place)} class="drag" type="range" aria-label=${msg`${name} on the chart`} aria-valuetext=${joined([placeText(curve, here.at), time(here.seconds)], ": ")}
      min=${notchOf(x.domain[0])} max=${notchOf(x.domain[1])} .value=${live(String(notchOf(here.at)))}
      @input=${onInput} @pointerdown=${hold(curve)} @pointerup=${hold(undefined)} @pointercancel=${hold(undefined)} @blur=${hold(undefined)} />`;
  }
}
