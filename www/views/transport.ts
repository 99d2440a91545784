// The clock's buttons, the step's caption and the timeline.

import { captionAt } from "../model/model.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "./context.js";
import { including, picker } from "./controls.js";
import { icon } from "./icons.js";
import { liveCaption } from "./live/controls.js";
import type { Shown } from "./panels.js";
import { timeline } from "./timeline/view.js";

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8"].map((value) => ({ value, label: `${value}×` }));
const CLOCKS = [
  { value: "steps", label: "Step clock" },
  { value: "model", label: "Modelled time" },
];

export function transport(
  context: Ready,
  { groups, hasNetwork }: Shown,
  isCompact: boolean,
): TemplateResult | typeof nothing {
  const { model, settings, shows, change } = context;
  if (!["transport", "caption", "timeline"].some(shows)) return nothing;
  const { phase, text } = context.live ? liveCaption(context) : captionAt(model, context.clock.step);
  const [isAlone, isCompared] = [groups.length === 0, Boolean(model.take && model.compared?.take)];
  const usual = hasNetwork && !isCompact ? "model" : "steps";
  const clock = context.live
    ? "steps"
    : (CLOCKS.find(({ value }) => value === settings.clock)?.value ?? usual);
  const hasChoice =
    !context.live &&
    shows("timeline") &&
    shows("clock") &&
    (isAlone || hasNetwork || clock === "model" || !(isCompact || isCompared));
  // While playing, announcements would pile up faster than they can be spoken.
  const announces = context.isPlaying && (context.clock.speed > 0.5 || !model.take) ? "off" : "polite";
  return html`<div class="card transport" ?data-alone=${isAlone} ?data-compared=${isCompared} data-clock=${clock}>
    ${shows("transport") ? buttons(context) : nothing}
    <div class="caption-line">
      <p class=${shows("caption") && !isCompared ? "caption" : "unseen"} aria-live=${announces} aria-atomic="true"><strong>${phase}:</strong> ${text} ${invitation(context)}</p>
      ${shows("live") && shows("transport") && model.take && !model.compared ? liveSwitch(context) : nothing}
      ${hasChoice ? picker("Clock", CLOCKS, clock, (value) => change({ clock: value === usual ? null : value })) : nothing}
    </div>
    ${shows("timeline") ? timeline(context, clock === "model") : nothing}
  </div>`;
}

/** A phone's header has no room to show that there are lessons. */
function invitation({ isPhone, isFullPage, clock, settings, live, shows, change }: Ready): unknown {
  const isFirstSight =
    isPhone && isFullPage && clock.step === 0 && !settings.view && !settings.compare && !live;
  return isFirstSight && ["header", "sections", "caption"].every(shows)
    ? html`<button class="invitation" @click=${() => change({ view: "lessons" })}>New to this? Take a lesson.</button>`
    : nothing;
}

function liveSwitch({ live, change, transport }: Ready): TemplateResult {
  const toggle = (): void => {
    transport.pause();
    change(live ? { mode: null, fault: null } : { mode: "live", tab: null });
    if (!live) transport.play();
  };
  return html`<button class="live-switch" title="Run on Workers at watching speed, and break them" aria-pressed=${Boolean(live)} @click=${toggle}>Live</button>`;
}

function buttons({ clock, live, model, isPlaying, transport, shows, change, show }: Ready): TemplateResult {
  const button = (
    label: string,
    name: "play" | "pause" | "next" | "previous",
    isIdle: boolean,
    act: () => void,
  ): TemplateResult =>
    html`<button class="round ${name}" aria-label=${label} title=${label} ?data-idle=${isIdle} @click=${act}>${icon(name)}</button>`;
  const speed = String(clock.speed);
  const ranks = [
    { value: "", label: "Break a rank" },
    ...(model.take?.film.buffers ?? []).map((_, rank) => ({ value: String(rank), label: `Rank ${rank}` })),
  ];
  return html`<div class="buttons">
    <div class="rounds">
      ${live ? nothing : button("Previous step", "previous", clock.step === 0, transport.previous)}
      ${shows("play") ? button(isPlaying ? "Pause" : "Play", isPlaying ? "pause" : "play", false, transport.toggle) : nothing}
      ${live ? nothing : button("Next step", "next", clock.time === clock.steps, transport.next)}
    </div>
    ${live ? html`<span class="count">${picker("Select a rank", ranks, "", (value) => show({ inspected: value ? Number(value) : null }))}</span>` : html`<strong class="count">Step ${clock.step} of ${clock.steps}</strong>`}
    ${shows("speed") ? picker("Speed", including(SPEEDS, { value: speed, label: `${speed}×` }), speed, (value) => change({ speed: value === "1" ? null : value })) : nothing}
  </div>`;
}
