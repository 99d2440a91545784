// "Training": how much of a step waits for the network, and what would help.

import { ref } from "lit/directives/ref.js";
import type { AllreduceError } from "../core/errors.js";
import { joined, msg, type Words } from "../core/msg.js";
import { curveFigure, jobText, timelineFigure } from "../export/training.js";
import { SHARED_STYLES } from "../styles/on-demand.js";
import pictures from "../styles/training-pictures.css";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Figure, LazyPanel, ViewContext } from "../views/context.js";
import { impairmentsBanner } from "../views/network/selection.js";
import { errorBanner } from "../views/sentence.js";
import { machineText } from "../views/training/machine.js";
import { lazyPanel, loading, waiting } from "../views/waiting.js";
import { ChartsView } from "./charts-view.js";
import { type TrainingContext, trainingContext } from "./context.js";
import { choiceBanner } from "./decision.js";
import { ModelBox } from "./model-box.js";
import { hasField, more } from "./more.js";
import { assumptions, caution, headline, memory, overflow, whatIfs } from "./reports.js";
import { sentence } from "./sentence.js";
import { type Timed, TrainingState } from "./state.js";
import { TimelineView } from "./timeline-view.js";
import training from "./training.css";

export const styles = [...SHARED_STYLES, pictures, training];

export function open(): LazyPanel {
  return new Training();
}

class Training implements LazyPanel {
  readonly #state = new TrainingState();
  readonly #box = new ModelBox();
  readonly #timeline = new TimelineView();
  readonly #charts = new ChartsView();
  #isShown = false;

  figures: Figure[] | undefined;

  get objection(): AllreduceError | undefined {
    return this.#state.problem;
  }

  get settled(): Promise<unknown> {
    return this.#state.settled;
  }

  pause(): void {
    this.#state.stop();
  }

  /** The work ends when Training leaves the page, since other places wait for the same Worker. */
  readonly #notePresence = (marker?: Element): void => {
    this.#isShown = marker !== undefined;
    // Another language takes it out and puts it back in one go.
    queueMicrotask(() => this.#isShown || this.pause());
  };

  render(outer: ViewContext): TemplateResult {
    return html`${this.#content(outer)}<span hidden ${ref(this.#notePresence)}></span>`;
  }

  #content(outer: ViewContext): TemplateResult {
    const [state, { shows, formatter }] = [this.#state, outer];
    const retry = (): void => {
      state.stop();
      outer.retry();
    };
    state.follow(outer, shows("charts") || shows("what-ifs"), () => outer.show({}));
    const { timed, catalogue, charts } = state;
    const subject =
      timed &&
      catalogue &&
      jobText(timed.step, catalogue, machineText(outer.model.catalogue, timed.scenario, timed.machine));
    this.figures =
      timed && subject && !state.isBehind
        ? [
            timelineFigure(timed.step, subject, formatter),
            ...(charts?.curves ?? []).map((curve) => curveFigure(timed.step, subject, curve, formatter)),
          ]
        : undefined;
    if (!catalogue) return outer.error ? errorBanner({ ...outer, retry }, outer.error) : loading();
    const context = trainingContext({ ...outer, retry }, state, catalogue);
    const hasControls = shows("scenario");
    const isMoreOpen = hasControls && context.transient.isMoreOpen && shows("more");
    const isBoxOpen = hasControls && this.#box.follow(context);
    const { error } = context;
    const isInField =
      error?.key === "model" ? isBoxOpen : isMoreOpen && hasField(context, error?.key ?? null);
    const step = context.isOutdated ? undefined : timed?.step;
    const tooLarge = step && shows("memory") && overflow(step.memory);
    return html`${context.settings.question?.trim() ? lazyPanel(outer, "questions") : nothing}
      ${hasControls ? sentence(context, this.#box) : nothing}
      ${isBoxOpen ? this.#box.render(context) : nothing}
      <div class="messages">
        ${error && !isInField ? errorBanner(context, error) : nothing}${choiceBanner(context)}${impairmentsBanner(context)}
        ${tooLarge ? html`<p class="message problem" role="status">${tooLarge}</p>` : nothing}
        ${step?.notes.length && shows("notes") ? html`<p class="message" role="status">${joined(step.notes, " ")}</p>` : nothing}
      </div>
      ${isMoreOpen ? more(context) : nothing}
      <div class="training" aria-busy=${context.isBehind && !state.task?.error} ?data-outdated=${context.isOutdated}>
        ${context.isBehind ? this.#progress(msg`Timing the collectives`) : nothing}
        ${timed ? this.#results(context, timed) : nothing}
      </div>`;
  }

  #progress(doing: Words): unknown {
    const { task, isSlow } = this.#state;
    return isSlow ? html`<div class="step-progress">${waiting(task, doing)}</div>` : nothing;
  }

  #results(context: TrainingContext, timed: Timed): TemplateResult {
    const [{ shows, isBehind, isOutdated }, { step }, { charted, charts }] = [context, timed, this.#state];
    const isCharting = !isBehind && !isOutdated && !charts && (shows("charts") || shows("what-ifs"));
    const isStale = isBehind && this.#state.isSlow;
    return html`<div class="card step-panel" ?data-stale=${isStale}>
        ${headline(timed)}${shows("notes") ? caution(step) : nothing}${shows("timeline") ? this.#timeline.render(context, timed, this.#charts.isDragging) : nothing}
      </div>
      <div class="step-rest">
        ${isCharting ? this.#progress(msg`Drawing the charts`) : nothing}
        ${shows("charts") ? this.#charts.render(context, this.#state) : nothing}
        <div class="step-reports" ?data-stale=${isStale}>
          ${shows("what-ifs") && charted ? whatIfs(context, charted.step, charted.whatIfs, !charts) : nothing}
          ${shows("memory") ? memory(step.memory) : nothing}${shows("assumptions") ? assumptions(context, step) : nothing}
        </div>
      </div>`;
  }
}
