// The clock's buttons, the step's caption and the timeline.

import { msg, type Words } from "../core/msg.js";
import * as format from "../format/index.js";
import { captionAt, pipelineNote } from "../model/model.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "./context.js";
import { including, picker } from "./controls.js";
import { icon } from "./icons.js";
import type { Shown } from "./panels.js";
import { type Run, replayCaption, runsOf } from "./run.js";
import { stillIfAsked } from "./still.js";
import { timeline } from "./timeline/view.js";
import { timesOf } from "./times.js";

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8"].map((value) => ({ value, label: `${value}×` }));

export function transport(
  context: ViewContext,
  shown: Shown,
  isCompact: boolean,
): TemplateResult | typeof nothing {
  const [{ model, settings, shows, change }, { groups, hasNetwork }] = [context, shown];
  if (!["transport", "caption", "timeline"].some(shows)) return nothing;
  const [run] = runsOf(stillIfAsked(context));
  const { phase, text } = run
    ? ((run.live && context.views()?.captionOf(run, settings)) ?? replayCaption(run))
    : captionAt(model, context.clock.step);
  const [isAlone, isCompared] = [
    groups.length === 0,
    Boolean(model.recordedRun && model.compared?.recordedRun),
  ];
  const clocks = [
    { value: "steps", label: msg`Step clock` },
    // One algorithm's timeline shows where its time on the network goes.
    { value: "model", label: format.TIME_NAMES[model.race ? model.timing : "network"] },
  ];
  // The steps of a pipeline that is drawn with few segments have no place in the time that is costed.
  const usual = model.race || (hasNetwork && !isCompact && !pipelineNote(model)) ? "model" : "steps";
  const isUntimed =
    !model.race &&
    (hasNetwork || settings.clock === "model") &&
    timesOf(context, model).simulationReport?.error?.code === "limit";
  const isStepped = Boolean(context.live) || (isCompared && !model.race) || isUntimed;
  const clock = isStepped ? "steps" : (clocks.find(({ value }) => value === settings.clock)?.value ?? usual);
  const hasChoice =
    !isStepped &&
    shows("timeline") &&
    shows("clock") &&
    (isAlone ||
      hasNetwork ||
      groups.some(({ active }) => active === "pattern") ||
      clock === "model" ||
      isCompared ||
      !isCompact);
  // In modelled time a pipeline has other steps and chunks.
  const restart = pipelineNote(model) ? { step: null, trace: null } : {};
  // While playing, announcements would pile up faster than they can be spoken.
  const announces = context.isPlaying && (context.clock.speed > 0.5 || !model.recordedRun) ? "off" : "polite";
  return html`<div class="card transport" ?data-alone=${isAlone} ?data-compared=${isCompared} data-clock=${run?.racing ? "race" : clock}>
    ${shows("transport") ? buttons(context, shown, run) : nothing}
    <div class="caption-line">
      <p class=${shows("caption") && !isCompared ? "caption" : "unseen"} aria-live=${announces} aria-atomic="true"><strong>${phase}:</strong> ${text}</p>
      ${shows("live") && shows("transport") && model.recordedRun && !model.compared ? liveSwitch(context) : nothing}
      ${hasChoice ? picker(msg`Clock`, clocks, clock, (value) => change({ clock: value === usual ? null : value, ...restart })) : nothing}
    </div>
    ${shows("timeline") ? timeline(context, clock === "model") : nothing}
  </div>`;
}

function liveSwitch({ live, settings, change, transport }: ViewContext): TemplateResult {
  const toggle = (): void => {
    transport.pause();
    change(
      live
        ? { mode: null, fault: null }
        : { mode: "live", tab: settings.tab === "pattern" || settings.tab === "stage" ? settings.tab : null },
    );
    if (!live) transport.play();
  };
  return html`<button class="live-switch" title=${msg`Run on Workers slowly enough to watch, and break them`} aria-pressed=${Boolean(live)} @click=${toggle}>${msg`Live`}</button>`;
}

function buttons(context: ViewContext, { offersStage }: Shown, run: Run | undefined): TemplateResult {
  const { clock, live, model, isPlaying, transport, shows, change, show } = context;
  const button = (
    label: Words,
    name: "play" | "pause" | "next" | "previous",
    isIdle: boolean,
    act: () => void,
  ): TemplateResult =>
    html`<button class="round ${name}" aria-label=${label} title=${label} ?data-idle=${isIdle || context.isOutdated} @click=${act}>${icon(name)}</button>`;
  const speed = String(clock.speed);
  const ranks = [
    { value: "", label: msg`Break a rank` },
    ...(model.recordedRun?.recording.buffers ?? []).map((_, rank) => ({
      value: String(rank),
      label: msg`Rank ${rank}`,
    })),
  ];
  const inspect = (rank: string): void => {
    // A rank's popup is on the stage.
    if (rank) change({ tab: null });
    show({ inspected: rank ? Number(rank) : null });
  };
  const count = live
    ? html`<span class="count">${offersStage ? picker(msg`Select a rank`, ranks, "", inspect) : nothing}</span>`
    : run?.racing
      ? html`<strong class="count race-time">${format.seconds(run.racing.seconds, 3)}</strong>`
      : html`<strong class="count">${msg`Step ${clock.step} of ${clock.steps}`}</strong>`;
  return html`<div class="buttons">
    <div class="rounds">
      ${live ? nothing : button(msg`Previous step`, "previous", clock.step === 0, transport.previous)}
      ${shows("play") ? button(isPlaying ? msg`Pause` : msg`Play`, isPlaying ? "pause" : "play", false, transport.toggle) : nothing}
      ${live ? nothing : button(msg`Next step`, "next", clock.time === clock.steps, transport.next)}
    </div>
    ${count}
    ${shows("speed") ? picker(msg`Speed`, including(SPEEDS, { value: speed, label: `${speed}×` }), speed, (value) => change({ speed: value === "1" ? null : value })) : nothing}
  </div>`;
}
