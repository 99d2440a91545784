// The controls above the cost chart.

import { live } from "lit/directives/live.js";
import { capitalised, msg } from "../../core/msg.js";
import type { Library } from "../../core/types.js";
import { axisOf, measureOf } from "../../model/view-keys.js";
import { nameIn } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { options, picker, tab, textOf } from "../controls.js";

const MOST_RIVALS = 3;
const LIBRARY_NAMES: Record<Library, string> = { openmpi: "Open MPI", mpich: "MPICH" };
const MEASURES = [
  { value: "time", label: msg`Time` },
  { value: "busbw", label: "busbw" },
  { value: "ratio", label: msg`Vs. best` },
];

export function costBar(context: ViewContext, hasTitle: boolean): TemplateResult {
  const { settings, model, shows, change } = context;
  const axis = settings.axis === "map" ? "map" : axisOf(settings);
  const choosers = [
    { value: "fastest", label: msg`Fastest` },
    ...model.catalogue.libraries.map(([value]) => ({
      value,
      label: msg`${LIBRARY_NAMES[value]}’s choice`,
    })),
  ];
  return html`<div class="panel-bar cost-bar">
    ${tab(context, hasTitle ? msg`By size` : msg`Cost by size`, axis === "size", { axis: null })}${tab(context, msg`By ranks`, axis === "ranks", { axis: "ranks" })}
    ${shows("map") ? tab(context, msg`Map`, axis === "map", { axis: "map" }) : nothing}
    ${
      axis === "map"
        ? picker(msg`Whose choice`, choosers, settings.map ?? "fastest", (value) =>
            change({ map: value === "fastest" ? null : value }),
          )
        : html`${shows("measure") && shows("rivals") ? picker(msg`Measure`, MEASURES, measureOf(settings), (value) => change({ measure: value === "time" ? null : value })) : nothing}${rivalsMenu(context)}`
    }
  </div>`;
}

function rivalsMenu({
  model: { curves, catalogue },
  settings,
  shows,
  change,
}: ViewContext): TemplateResult | typeof nothing {
  if (!shows("rivals")) return nothing;
  const [own, ...rivals] = curves.bySize.series.map(({ algorithm }) => algorithm);
  const toggle = (name: string, isOn: boolean): void => {
    const others = rivals.filter((rival) => nameIn(rival) !== name);
    change({ rivals: (isOn ? [...others, name].slice(-MOST_RIVALS) : others).join(" ") });
  };
  const candidates = catalogue.algorithms.filter(
    ({ name }) => name !== own && curves.comparable.includes(name),
  );
  const closeOnLeave = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    const menu = currentTarget as HTMLDetailsElement;
    if (relatedTarget instanceof Node && !menu.contains(relatedTarget)) menu.open = false;
  };
  return html`<details class="menu" @focusout=${closeOnLeave}>
    <summary class="quiet">${msg`Rivals`}</summary>
    <fieldset class="card">
      <legend class="unseen">${msg`Up to three rivals`}</legend>
      <label>${msg`NCCL’s estimate`} <select @change=${(event: Event) => change({ nccl: textOf(event) || null })}>
        ${options([{ value: "", label: msg`off` }, ...catalogue.gpus.map((value) => ({ value, label: capitalised(value) }))], nameIn(settings.nccl ?? ""))}
      </select></label>
      ${candidates.map(
        ({ name, title }) => html`<label>
        <input type="checkbox" .checked=${live(rivals.some((rival) => nameIn(rival) === name))} @change=${(event: Event) => toggle(name, (event.target as HTMLInputElement).checked)} />${title}
      </label>`,
      )}
    </fieldset>
  </details>`;
}
