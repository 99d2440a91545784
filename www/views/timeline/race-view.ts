// The timeline of a race, with its playhead.

import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { msg } from "../../core/msg.js";
import * as format from "../../format/index.js";
import { algorithmResultsOf } from "../../model/model.js";
import { type Race, secondsAt, timeAt } from "../../model/race.js";
import { html, svg, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { textOf } from "../controls.js";
import { racePath } from "./race.js";
import { frame } from "./view.js";

export function raceTimeline(context: ViewContext, race: Race): TemplateResult {
  const { clock, model, transport } = context;
  const [size, span] = [context.sizeOf("timeline"), race.stops.at(-1) ?? 1];
  const seconds = secondsAt(race.stops, clock);
  const playhead = (seconds / span) * size.width;
  const bars = guard([race, size], () => svg`<path d=${racePath(race, size)} />`);
  const scrub = (event: Event): void =>
    transport.seek(timeAt(race.stops, (Number(textOf(event)) / clock.steps) * span));
  return frame(
    algorithmResultsOf(model).map(({ algorithm }) => algorithm.title),
    html`<svg aria-hidden="true"><svg class="to-come">${bars}</svg><svg width=${playhead} class="done">${bars}</svg>
        <path class="playhead" d="M${playhead} 0v${size.height}" /><circle class="knob" cx=${playhead} cy=${size.height / 2} r="4" />
      </svg>
      <input class="scrubber" type="range" aria-label=${msg`Step`} aria-valuetext=${msg`${format.seconds(seconds, 3)} of ${format.seconds(span, 3)}`} min="0" max=${clock.steps} step="any" .value=${live(String((seconds / span) * clock.steps))} @input=${scrub} />`,
    true,
  );
}
