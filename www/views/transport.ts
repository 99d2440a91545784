// The clock's buttons, the step's caption and the timeline.
import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { Film } from "../core/types.js";
import { captionAt } from "../model/model.js";
import { participantName, roundedRectangle } from "./cell.js";
import type { Ready, Size } from "./context.js";
import { including, picker, textOf } from "./controls.js";
import { icon } from "./icons.js";

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8"].map((value) => ({ value, label: `${value}×` }));

export function transport(context: Ready, own: Film, isAlone: boolean): TemplateResult | typeof nothing {
  if (!["transport", "caption", "timeline"].some(context.shows)) return nothing;
  const other = context.model.compared?.take?.film;
  const film = other && other.frames.length > own.frames.length ? other : own;
  const { phase, text } = captionAt(own, context.clock.step);
  // While playing, announcements would pile up faster than they can be spoken.
  const announces = context.isPlaying && context.clock.speed > 0.5 ? "off" : "polite";
  return html`<div class="card transport" ?data-alone=${isAlone} ?data-compared=${other !== undefined}>
    ${context.shows("transport") ? buttons(context) : nothing}
    <p class=${context.shows("caption") && !other ? "caption" : "unseen"} aria-live=${announces} aria-atomic="true"><strong>${phase}:</strong> ${text}</p>
    ${context.shows("timeline") ? timeline(context, film) : nothing}
  </div>`;
}

function buttons({ clock, isPlaying, transport, shows, change }: Ready): TemplateResult {
  const button = (
    label: string,
    name: "play" | "pause" | "next" | "previous",
    isIdle: boolean,
    act: () => void,
  ): TemplateResult =>
    html`<button class="round ${name}" aria-label=${label} title=${label} ?data-idle=${isIdle} @click=${act}>${icon(name)}</button>`;
  const speed = String(clock.speed);
  return html`<div class="buttons">
    <div class="rounds">
      ${button("Previous step", "previous", clock.step === 0, transport.previous)}
      ${shows("play") ? button(isPlaying ? "Pause" : "Play", isPlaying ? "pause" : "play", false, transport.toggle) : nothing}
      ${button("Next step", "next", clock.time === clock.steps, transport.next)}
    </div>
    <strong class="count">Step ${clock.step} of ${clock.steps}</strong>
    ${shows("speed") ? picker("Speed", including(SPEEDS, { value: speed, label: `${speed}×` }), speed, (value) => change({ speed: value === "1" ? null : value })) : nothing}
  </div>`;
}

const PHASE_LABELS = 16;

function timeline({ clock, transport, sizeOf }: Ready, film: Film): TemplateResult {
  const size = sizeOf("timeline");
  const playhead = clock.steps > 0 ? (clock.time / clock.steps) * size.width : 0;
  const hasLanes = size.height >= 48;
  const top = hasLanes ? PHASE_LABELS : size.height / 2 - 4;
  const area = { width: size.width, height: hasLanes ? size.height - top : 8 };
  const names = hasLanes && area.height / film.buffers.length >= 12;
  const scrub = (event: Event): void => {
    const time = Number(textOf(event));
    transport.seek(
      Math.abs(time - Math.round(time)) * size.width < 4 * clock.steps ? Math.round(time) : time,
    );
  };
  const bars = guard(
    [film, area.width, area.height],
    () => svg`<path d=${activity(film, area, hasLanes)} />`,
  );
  return html`<div class="timeline" ?data-names=${names}>
    <div class="lane-names" aria-hidden="true">${names ? film.buffers.map((_, participant) => html`<span>${participantName(film, participant)}</span>`) : nothing}</div>
    <div class="track" data-measure="timeline">
      <svg aria-hidden="true">
        ${guard([film, size.width, hasLanes], () => (hasLanes ? phaseLabels(film, size.width) : nothing))}
        <svg y=${top} class="to-come">${bars}</svg>
        <svg y=${top} width=${playhead} class="done">${bars}</svg>
        <path class="playhead" d="M${playhead} ${top - 2}v${area.height + 4}" /><circle class="knob" cx=${playhead} cy=${hasLanes ? top - 2 : top + 4} r=${hasLanes ? 4 : 7} />
      </svg>
      <input class="scrubber" type="range" aria-label="Step" aria-valuetext="Step ${clock.step} of ${clock.steps}" min="0" max=${clock.steps} step="any" .value=${live(String(clock.time))} @input=${scrub} />
    </div>
  </div>`;
}

/** A bar for each step in which a participant sends or writes; waiting is blank. */
function activity(film: Film, { width, height }: Size, hasLanes: boolean): string {
  const [pitch, lanePitch] = [width / film.frames.length, hasLanes ? height / film.buffers.length : height];
  const [gap, laneGap] = [Math.min(3, pitch / 5), hasLanes ? Math.min(4, lanePitch / 4) : 0];
  const radius = Math.min(pitch, lanePitch) >= 8 ? 2 : 0;
  const bars = film.frames.flatMap(({ flights, changes }, step) => {
    const lanes = hasLanes
      ? new Set([...flights.map(({ from }) => from), ...changes.map(({ participant }) => participant)])
      : [0];
    return [...lanes].map((lane) =>
      roundedRectangle(
        {
          x: step * pitch,
          y: lane * lanePitch + laneGap / 2,
          width: pitch - gap,
          height: lanePitch - laneGap,
        },
        radius,
      ),
    );
  });
  return bars.join("");
}

function phaseLabels({ frames }: Film, width: number): SVGTemplateResult[] {
  const starts = frames.flatMap(({ phase }, step) =>
    phase === frames[step - 1]?.phase ? [] : { phase, x: (step / frames.length) * width },
  );
  return starts
    .filter(({ phase, x }, index) => (starts[index + 1]?.x ?? width) - x > phase.length * 6 + 8)
    .map(({ phase, x }) => svg`<text class="small" x=${x + 7} y="10">${phase}</text>`);
}
