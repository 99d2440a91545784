// The controls above the cost chart.

import { live } from "lit/directives/live.js";
import { capitalised, msg } from "../../core/msg.js";
import type { Axis, Library } from "../../core/types.js";
import { type Changes, changed } from "../../model/settings.js";
import { canSynthesize, rivalsOf } from "../../model/synthesis.js";
import { axisOf, isDetailed, measureOf, offersDetail, rivalsIn } from "../../model/view-keys.js";
import { nameIn } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { menu, options, picker, tab, textOf } from "../controls.js";
import { icon } from "../icons.js";
import { chartedRivals } from "./rivals.js";

const MOST_RIVALS = 3;
const LIBRARY_NAMES: Record<Library, string> = { openmpi: "Open MPI", mpich: "MPICH" };
const MEASURES = [
  { value: "time", label: msg`Time` },
  { value: "busbw", label: "busbw" },
  { value: "ratio", label: msg`Vs. best` },
];

const AXIS_NAMES = { size: msg`Cost by size`, ranks: msg`Cost by ranks`, map: msg`Map` };

export function costBar(context: ViewContext, hasTitle: boolean): TemplateResult {
  const { settings, change } = context;
  const axis = settings.axis === "map" ? "map" : axisOf(settings);
  const [isOpen, canClose] = [isDetailed(settings), offersDetail(settings)];
  const toggle = (): void =>
    change({ detail: isOpen ? (isDetailed(changed(settings, { detail: null })) ? "off" : null) : "on" });
  // The key that a control clears may be all that had the detail open.
  const keepingOpen = (changes: Changes): void =>
    change(isDetailed(changed(settings, changes)) ? changes : { ...changes, detail: "on" });
  return html`<div class="panel-bar cost-bar">
    ${isOpen ? controls({ ...context, change: keepingOpen }, axis, hasTitle || canClose) : html`<strong>${AXIS_NAMES[axis]}</strong>`}
    ${canClose ? html`<button class="quiet detail-button" aria-label=${msg`Details`} title=${isOpen ? msg`Hide the details` : nothing} aria-expanded=${isOpen} @click=${toggle}>${isOpen ? nothing : msg`Details`}${icon(isOpen ? "close" : "down")}</button>` : nothing}
  </div>`;
}

function controls(context: ViewContext, axis: Axis | "map", isBrief: boolean): TemplateResult {
  const { settings, model, shows, change } = context;
  const choosers = [
    { value: "fastest", label: msg`Fastest` },
    ...model.catalogue.libraries.map(([value]) => ({
      value,
      label: msg`${LIBRARY_NAMES[value]}’s choice`,
    })),
  ];
  return html`${tab(context, isBrief ? msg`By size` : AXIS_NAMES.size, axis === "size", { axis: null })}${tab(context, msg`By ranks`, axis === "ranks", { axis: "ranks" })}
    ${shows("map") ? tab(context, msg`Map`, axis === "map", { axis: "map" }) : nothing}
    ${
      axis === "map"
        ? picker(msg`Whose choice`, choosers, settings.map ?? "fastest", (value) =>
            change({ map: value === "fastest" ? null : value }),
          )
        : html`${shows("measure") && shows("rivals") ? picker(msg`Measure`, MEASURES, measureOf(settings), (value) => change({ measure: value === "time" ? null : value })) : nothing}${rivalsMenu(context)}`
    }`;
}

function rivalsMenu(context: ViewContext): TemplateResult | typeof nothing {
  const { model, settings, shows, change } = context;
  const { curves, catalogue } = model;
  if (!shows("rivals")) return nothing;
  const own = curves.bySize.series[0]?.algorithm;
  // A box stays as it was ticked while a schedule is sought.
  const rivals =
    context.synthesisShare !== undefined && settings.rivals !== undefined
      ? rivalsIn(settings.rivals)
      : model.timing === "network"
        ? chartedRivals(context)
        : rivalsOf(model);
  const toggle = (name: string, isOn: boolean): void => {
    const others = rivals.filter((rival) => nameIn(rival) !== name);
    change({ rivals: (isOn ? [...others, name].slice(-MOST_RIVALS) : others).join(" ") });
  };
  const candidates = [
    ...catalogue.algorithms.filter(({ name }) => curves.comparable.includes(name)),
    ...(canSynthesize(model) ? [catalogue.synthesized] : []),
  ].filter(({ name }) => name !== own);
  return menu(
    msg`Rivals`,
    html`<fieldset class="card">
      <legend class="unseen">${msg`Up to three rivals`}</legend>
      <label>${msg`NCCL’s estimate`} <select @change=${(event: Event) => change({ nccl: textOf(event) || null })}>
        ${options([{ value: "", label: msg`off` }, ...catalogue.gpus.map((value) => ({ value, label: capitalised(value) }))], nameIn(settings.nccl ?? ""))}
      </select></label>
      ${candidates.map(
        ({ name, title }) => html`<label>
        <input type="checkbox" .checked=${live(rivals.some((rival) => nameIn(rival) === name))} @change=${(event: Event) => toggle(name, (event.target as HTMLInputElement).checked)} />${title}
      </label>`,
      )}
    </fieldset>`,
  );
}
