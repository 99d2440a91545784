// The timeline in the page, with the transfer that is selected on it.

import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { joined, msg } from "../core/msg.js";
import { type CollectiveCall, SCENARIO_KEYS, TRAINING_KEYS, type Transfer } from "../core/types.js";
import { SHARED_KEYS } from "../model/places.js";
import { changed, only, type Settings } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { textOf } from "../views/controls.js";
import { pointOf } from "../views/pointer.js";
import { canLeave } from "../views/to-explore.js";
import {
  heightFor,
  lanesOf,
  timelinePicture,
  transferAt,
  transferOutline,
} from "../views/training/timeline.js";
import { stepSummary, transferName, transferText } from "../views/training/words.js";
import type { TrainingContext } from "./context.js";
import type { Timed } from "./state.js";

/** While a slider is dragged the axis stays, until the step has shrunk to this share of it. */
const LEAST_SHARE = 0.4;

/** One collective of the step, as a scenario of Explore. */
function scenarioFor({ settings }: Timed, { changes }: CollectiveCall): Settings {
  const scenario = only(settings, (key) => SCENARIO_KEYS.some((each) => each === key));
  return only(
    changed(scenario, Object.fromEntries(changes)),
    (key) => !TRAINING_KEYS.some((each) => each === key),
  );
}

/** Where there is no header to come back by, the stage is shown in place. */
function stageInPlace({ giveWay }: TrainingContext, settings: Settings): unknown {
  const prepare = (element?: Element): void =>
    queueMicrotask(() => {
      const stage = element as HTMLElementTagNameMap["allreduce-playground"] | undefined;
      stage?.replaceSettings(settings);
      if (stage) giveWay(stage.ready);
    });
  return guard(
    [JSON.stringify(settings)],
    () => html`<allreduce-playground class="step-stage" ${ref(prepare)}></allreduce-playground>`,
  );
}

export class TimelineView {
  /** The transfer's position, which holds for as long as the step has as many. */
  #selected: { index: number; among: number } | undefined;
  #isStaged = false;
  #span = 0;

  render(context: TrainingContext, timed: Timed, isDragging: boolean): TemplateResult {
    const { step } = timed;
    const { transfers, seconds } = step;
    if (!isDragging || seconds > this.#span || seconds < LEAST_SHARE * this.#span) this.#span = seconds;
    if (this.#selected?.among !== transfers.length) [this.#selected, this.#isStaged] = [undefined, false];
    const size = {
      width: context.sizeOf("training-timeline").width,
      height: heightFor(step, context.isCompact ? 24 : 34),
    };
    const lanes = lanesOf(step, size, context.formatter, this.#span);
    const index = this.#selected?.index ?? -1;
    const selected = transfers[index];
    const select = (at: number): void => {
      this.#selected = at < 0 ? undefined : { index: at, among: transfers.length };
      context.show({});
    };
    const onClick = (event: MouseEvent): void => {
      const part = event.currentTarget as HTMLElement;
      const transfer = transferAt(lanes, ...pointOf(event, size.width));
      select(transfer ? transfers.indexOf(transfer) : -1);
      part.querySelector("input")?.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    };
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === "Enter" && selected) this.#open(context, timed, selected);
      if (event.key === "Escape" && selected) select(-1);
    };
    const fit = (part?: Element): void =>
      (part as HTMLElement | undefined)?.style.setProperty("height", `${size.height}px`);
    const said = selected && joined([transferName(selected), transferText(step, selected)], ": ");
    return html`<div class="track step-timeline" data-measure="training-timeline" ${ref(fit)} @click=${onClick} @dblclick=${() => selected && this.#open(context, timed, selected)}>
      <svg role="img" aria-label=${stepSummary(step)}>${guard([step, size.width, size.height, this.#span], () => (size.width > 0 ? timelinePicture(lanes) : nothing))}${selected ? transferOutline(lanes, selected) : nothing}</svg>
      ${transfers.length > 0 ? html`<input class="drag" type="range" aria-label=${msg`Transfer`} aria-valuetext=${said ?? msg`none`} min="-1" max=${transfers.length - 1} .value=${live(String(index))} @input=${(event: Event) => select(Number(textOf(event)))} @keydown=${onKey} />` : nothing}
    </div>
    ${selected ? this.#details(context, timed, selected) : transfers.length > 0 ? html`<p class="step-transfer faint">${msg`Select a transfer to see what it is, and to open it on the stage.`}</p>` : nothing}`;
  }

  #open(context: TrainingContext, timed: Timed, transfer: Transfer): void {
    const call = timed.step.calls[transfer.call];
    if (!call || !context.shows("stage") || context.isBehind || context.isOutdated) return;
    if (canLeave(context)) context.go("explore", scenarioFor(timed, call));
    else {
      this.#isStaged = !this.#isStaged;
      context.reveal(".step-stage");
    }
  }

  #details(context: TrainingContext, timed: Timed, transfer: Transfer): TemplateResult {
    const { step } = timed;
    const call = step.calls[transfer.call];
    const groups = Math.ceil(step.job.ranks / (call?.ranks ?? step.job.ranks));
    const looks = only(context.settings, (key) => SHARED_KEYS.includes(key) && key !== "hide");
    // This element has been zoomed already.
    if (looks.theme === "projector") looks.theme = "light";
    return html`<div class="step-transfer">
      <p><strong>${transferName(transfer)}.</strong> ${transferText(step, transfer)}
        ${groups > 1 ? html`<span class="faint">${msg`${groups} groups do this at once, and the stage shows one group alone.`}</span>` : nothing}</p>
      ${context.shows("stage") ? html`<button @click=${() => this.#open(context, timed, transfer)}>${this.#isStaged ? msg`Close the stage` : msg`Open it on the stage`}</button>` : nothing}
    </div>
    ${this.#isStaged && call ? stageInPlace(context, { ...scenarioFor(timed, call), ...looks, view: "stage" }) : nothing}`;
  }
}
