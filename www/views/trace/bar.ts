// Says what is traced, and chooses it by keyboard.

import { guard } from "lit/directives/guard.js";
import { capitalised, joined, msg, plural, type Words } from "../../core/msg.js";
import type { Spot, Trace } from "../../core/types.js";
import { traceKey } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { chunkName, contributors } from "../cell.js";
import type { ViewContext } from "../context.js";
import { type Choice, picker } from "../controls.js";
import { icon } from "../icons.js";
import { askTrace, traceOf } from "./parts.js";
import { focusPicture } from "./toggle.js";

const whenOf = (step: number): Words => (step === 0 ? msg`at the start` : msg`after step ${step}`);

function nameOf(participant: number, ranks: number, helpers: Words[] = []): Words {
  return participant < ranks
    ? msg`Rank ${participant}`
    : (helpers[participant - ranks] ?? msg`Server ${participant - ranks}`);
}

/** Where it came from, and where it goes. */
function story({ spot, slots, legs, reached }: Trace): [before: Words, onward: Words] {
  const messages = (isOnward: boolean): number =>
    new Set(
      legs
        .filter((leg) => leg.isOnward === isOnward)
        .map(({ from, to }) => `${from.step},${from.participant},${to.participant}`),
    ).size;
  const [brought, who] = [messages(false), contributors({ slots, complete: false })];
  const passedOn = legs.find(({ isOnward }) => isOnward);
  return [
    brought > 0
      ? plural(
          brought,
          "It holds the data of {1}, gathered by {0} message.",
          "It holds the data of {1}, gathered by {0} messages.",
          who,
        )
      : msg`It holds the data of ${who}.`,
    joined(
      [
        passedOn && passedOn.from.step < spot.step
          ? msg`It was passed on in step ${passedOn.from.step + 1}.`
          : "",
        reached > 0
          ? plural(
              reached,
              "From here it goes into the result of {0} rank.",
              "From here it goes into the results of {0} ranks.",
            )
          : msg`From here it goes into no result.`,
      ],
      " ",
    ),
  ];
}

/** A trace in words, for a picture that is taken away. */
export function traceRemark(trace: Trace, helpers: Words[]): Words {
  const { participant, chunk, step } = trace.spot;
  const what = msg`Traced: ${nameOf(participant, trace.slots.length, helpers)}, ${chunkName(trace.chunks, chunk)}, ${whenOf(step)}.`;
  return joined([what, ...story(trace)], " ");
}

export function traceBar(context: ViewContext): TemplateResult {
  const { model, clock, change, shows } = context;
  const [error, trace] = [askTrace(context)?.error, traceOf(context)];
  const choices = (count: number, label: (at: number) => Words): Choice[] =>
    Array.from({ length: count }, (_, at) => ({ value: String(at), label: label(at) }));
  const pickers = ({ spot, participants, chunks, slots }: Trace): TemplateResult[] => {
    const pick = (key: keyof Spot, label: Words, all: Choice[]): TemplateResult =>
      picker(label, all, String(spot[key]), (value) =>
        change({ trace: traceKey({ ...spot, [key]: Number(value) }) }),
      );
    const helpers = model.recordedRun?.recording.helpers;
    return [
      pick(
        "participant",
        msg`Traced rank`,
        choices(participants, (at) => nameOf(at, slots.length, helpers)),
      ),
      pick(
        "chunk",
        msg`Traced chunk`,
        choices(chunks * (1 + Math.floor(spot.chunk / chunks)), (at) => chunkName(chunks, at)),
      ),
      pick("step", msg`Traced step`, choices(clock.steps + 1, whenOf)),
    ];
  };
  const [before, onward] = trace ? story(trace) : [];
  const stop = (event: Event): void => {
    focusPicture(event);
    change({ trace: null });
  };
  return html`<div class="trace-bar" role="group" aria-label=${msg`Trace`}>
    ${trace && shows("trace") ? guard([trace, clock.steps], () => pickers(trace)) : nothing}
    <p role="status">${
      trace
        ? html`<span><i></i>${before}</span> <span><i class="onward"></i>${onward}</span>`
        : error
          ? capitalised(error.reason)
          : msg`Tracing…`
    }</p>
    ${shows("trace") ? html`<button class="round" aria-label=${msg`Stop tracing`} title=${msg`Stop tracing`} @click=${stop}>${icon("close")}</button>` : nothing}
  </div>`;
}
