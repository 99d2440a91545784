// A lane for each participant on either clock, with the playhead that is dragged over them.

import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { msg, type Words } from "../../core/msg.js";
import { drawnScenario, isSmallVersion, type RecordedRun, raceOf } from "../../model/model.js";
import { beforeImpairments } from "../../model/synthesis.js";
import { html, nothing, svg, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { textOf } from "../controls.js";
import { runsOf } from "../run.js";
import { AXIS_HEIGHT, laneNames } from "./lanes.js";
import { activityPath, phaseLabels, recordingActivity } from "./steps.js";

/** The longer of the recordings that share the clock. */
function longerRun({ model }: ViewContext): RecordedRun | null {
  const [own, other] = [model.recordedRun, model.compared?.recordedRun];
  return own && other && other.recording.frames.length > own.recording.frames.length ? other : own;
}

export function timeline(context: ViewContext, wantsModel: boolean): TemplateResult {
  const race = raceOf(context.model, context.settings);
  // Only the step clock of a recording is in the first script, and it stands in for the others until they have loaded.
  const views =
    race || wantsModel || !longerRun(context) || context.settings.trace ? context.views() : undefined;
  if (race && views) return views.raceTimeline(context, race);
  const { clock, model, transport, sizeOf, asyncTask } = context;
  const [size, recording, mended] = [
    sizeOf("timeline"),
    longerRun(context)?.recording,
    beforeImpairments(model),
  ];
  // The clock counts the steps of a synthesized schedule's small version.
  const [scenario, steps] = isSmallVersion(model)
    ? [drawnScenario(model), clock.steps]
    : [model.scenario, model.cost.steps];
  const isSimulated = views && (wantsModel || !recording);
  const simulationReport = isSimulated
    ? asyncTask({ verb: "simulationReport", scenario })?.result
    : undefined;
  const modelled = wantsModel ? simulationReport : undefined;
  const before =
    modelled && mended ? asyncTask({ verb: "simulationReport", scenario: mended })?.result : undefined;
  const hasLanes = size.height >= 48 && Boolean(recording ?? simulationReport);
  const top = hasLanes ? AXIS_HEIGHT : size.height / 2 - 4;
  const area = { width: size.width, height: hasLanes ? size.height - top : 8 };
  const span = views && modelled ? views.spanOf(modelled, before) : clock.steps;
  // The slider counts in steps on either clock, but in modelled time they are not evenly spaced.
  const place =
    span && (views && modelled ? views.secondsAt(modelled.timeline, steps, clock.time) : clock.time) / span;
  const scrub = (event: Event): void => {
    const at = Number(textOf(event));
    const time = views && modelled ? views.stepsAt(modelled.timeline, steps, (at / clock.steps) * span) : at;
    transport.seek(
      Math.abs(time - Math.round(time)) * size.width < 4 * clock.steps ? Math.round(time) : time,
    );
  };
  const names = hasLanes
    ? laneNames(
        modelled ? model.recordedRun : longerRun(context),
        simulationReport?.timeline.rows,
        area.height,
      )
    : [];
  const bars = guard([recording, simulationReport, area.width, area.height], () => {
    const activity = recording
      ? recordingActivity(recording)
      : views && simulationReport
        ? views.simulatedActivity(simulationReport.timeline)
        : [[0]];
    return svg`<path d=${activityPath(activity, names.length || 1, area)} />`;
  });
  const labels = guard([recording, size.width, hasLanes], () =>
    hasLanes && recording ? phaseLabels(recording, size.width, context.formatter) : nothing,
  );
  const trace = hasLanes ? views?.traceOf(context, modelled && "network") : undefined;
  const playhead = place * size.width;
  if (context.live && recording) {
    const done = runsOf(context)[0]?.done ?? [];
    const past = (): unknown => {
      const activity = recordingActivity(recording).map((acting, step) =>
        acting.filter((lane) => (done[lane] ?? 0) > step),
      );
      return svg`<path d=${activityPath(activity, names.length || 1, area)} />`;
    };
    return frame(
      names,
      html`<svg aria-hidden="true">${labels}<svg y=${top} class="to-come">${bars}</svg><svg y=${top} class="done">${guard([recording, size, String(done)], past)}</svg></svg>`,
    );
  }
  return frame(
    names,
    html`<svg aria-hidden="true">
        ${
          modelled && hasLanes
            ? guard([modelled, before, size], () =>
                views?.modelledPicture(modelled, size, context.formatter, before),
              )
            : svg`${labels}
              <svg y=${top} class="to-come">${bars}</svg><svg y=${top} width=${playhead} class="done">${bars}</svg>`
        }
        <svg y=${top}>${guard([trace, span, area.width, area.height], () => trace && views?.traceOverLanes(trace, span, area))}</svg>
        <path class="playhead" d="M${playhead} ${top - 2}v${area.height + 4}" /><circle class="knob" cx=${playhead} cy=${hasLanes ? top - 2 : top + 4} r=${hasLanes ? 4 : 7} />
      </svg>
      <input class="scrubber" type="range" aria-label=${msg`Step`} aria-valuetext=${msg`Step ${clock.step} of ${clock.steps}`} min="0" max=${clock.steps} step="any" .value=${live(String(place * clock.steps))} @input=${scrub} />`,
  );
}

export function frame(names: Words[], track: TemplateResult, isRace = false): TemplateResult {
  return html`<div class="timeline" ?data-race=${isRace} ?data-names=${names.length > 0}>
    <div class="lane-names" aria-hidden="true">${names.map((name) => html`<span>${name}</span>`)}</div>
    <div class="track" data-measure="timeline">${track}</div>
  </div>`;
}
