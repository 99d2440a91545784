// The network with its loads, its time, and what is to blame for it.

import { guard } from "lit/directives/guard.js";
import { isSameText, msg, plural, type Words } from "../../core/msg.js";
import { withoutKeys } from "../../core/prepared.js";
import type { Drawing, Loads, Simulation } from "../../core/types.js";
import * as format from "../../format/index.js";
import { type Model, orUndefined, snapshotOf } from "../../model/model.js";
import { linkIn } from "../../model/written.js";
import type { Formatter } from "../../text/templates.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { Size, Transient, ViewContext } from "../context.js";
import { picker } from "../controls.js";
import { split } from "../split.js";
import { waiting } from "../waiting.js";
import { distance } from "../wires.js";
import { linkAt, linkOf, pointOf } from "./hit-test.js";
import { type Layout, layOut } from "./layout.js";
import { highlight, idleCables, lanes, messages, spots } from "./picture.js";
import { selection } from "./selection.js";

/** The most links, and the most ranks, that the picker lists. */
const LISTED = 64;

const layouts = new WeakMap<Drawing, { size: Size; layout: Layout }>();

function layoutOf(drawing: Drawing, size: Size, formatter: Formatter): Layout {
  const known = layouts.get(drawing);
  const layout =
    known?.size === size && known.layout.formatter === formatter
      ? known.layout
      : layOut(drawing, size, formatter);
  layouts.set(drawing, { size, layout });
  return layout;
}

export function networkView(context: ViewContext): TemplateResult {
  const { model, clock, transient } = context;
  const size = context.sizeOf("network");
  const frame = size.height > 0 ? size : { width: 2, height: 1 };
  // Coarse, so that a small change of size does not ask again.
  const aspect = 2 ** (Math.round(2 * Math.log2(frame.width / frame.height || 1)) / 2);
  const drawn = context.asyncTask(
    { verb: "drawing", scenario: model.scenario, aspect },
    { key: ["drawing", aspect, withoutKeys(model.scenario, ["bytes"])] },
  );
  const asyncTask = context.asyncTask({ verb: "simulationReport", scenario: model.scenario });
  const snapshot = clock.step > 0 && !context.live ? orUndefined(snapshotOf(model, clock.step)) : undefined;
  const { simulation, loads: overall } = asyncTask?.result ?? {};
  const loads = snapshot?.loads ?? overall;
  const layout =
    size.height > 0 && drawn?.result ? layoutOf(drawn.result, size, context.formatter) : undefined;
  const selected = transient.selected && "link" in transient.selected ? transient.selected.link : undefined;
  const marked = selected ?? (loads === overall ? simulation?.bottleneckLink?.name : undefined);
  const select = (event: MouseEvent): void =>
    layout && context.show({ selected: pick(layout, event, loads) });
  const picture = (shown: Layout): unknown => [
    guard([shown], () => idleCables(shown)),
    guard([shown, marked], () => (marked ? highlight(shown, marked) : nothing)),
    guard([shown, loads], () => (loads ? lanes(shown, loads) : nothing)),
    guard([shown], () => spots(shown)),
    snapshot && !clock.isAtRest && !matchMedia("(prefers-reduced-motion: reduce)").matches
      ? messages(shown, snapshot.routes, clock.progress)
      : nothing,
  ];
  return html`${simulation ? guard([simulation, model], () => verdict(simulation, model)) : html`<div class="verdict-line">${waiting(asyncTask ?? drawn, msg`Simulating`)}</div>`}
    <div class="stage network" data-measure="network">
      ${isSameText(drawn?.error?.words, asyncTask?.error?.words) ? nothing : waiting(drawn?.error && drawn, msg`Drawing`)}
      <svg class="picture pointable" role="img" tabindex="-1" aria-label=${msg`The network. ${simulation?.bottleneck ?? ""}`} @click=${select}>${layout ? picture(layout) : nothing}</svg>
      ${selection(context, layout && overall && selected ? remarkOn(layout.drawing, overall, selected) : "")}
    </div>
    ${footer(context, layout, overall, loads === overall ? msg`Whole run` : msg`Step ${clock.step}`)}`;
}

function verdict(simulation: Simulation, { cost, timing }: Model): TemplateResult {
  return html`<div class="verdict-line">
    <p class="total" ?data-beside=${timing !== "network"}><strong>${format.seconds(simulation.seconds)}</strong> <span class="bottleneck"><b>${cost.ignored.includes("fault") ? msg`Network model, without the fault.` : msg`Network model.`}</b> ${simulation.bottleneck}</span></p>
    ${split(format.parts(simulation))}
  </div>`;
}

function pick(layout: Layout, event: MouseEvent, loads?: Loads): Transient["selected"] {
  const point = pointOf(event);
  const { vertices, endpoints } = layout.drawing;
  const vertex = layout.firsts.find(
    (first, spot) => first < endpoints && distance(point, layout.centres[spot] ?? point) <= layout.radius + 1,
  );
  const rank = vertices[vertex ?? -1]?.participant ?? null;
  return rank === null ? linkAt(point, layout.drawing, layout.wires, loads) : { rank };
}

function remarkOn(drawing: Drawing, { from, to, card, busy, flows }: Loads, link: string): Words {
  const named = linkIn(drawing, link);
  const at = from.findIndex(
    (vertex, index) =>
      vertex === named.from && to[index] === named.to && (named.card === null || named.card === card[index]),
  );
  return at < 0
    ? msg`carries nothing`
    : msg`busy ${format.percent(busy[at] ?? 0)}, with up to ${plural(Math.abs(flows[at] ?? 0), "{0} message", "{0} messages")} at once`;
}

/** The legend, and a picker that does by keyboard what a pointer does in the picture. */
function footer(
  context: ViewContext,
  layout: Layout | undefined,
  loads: Loads | undefined,
  scope: Words,
): TemplateResult {
  const { model, settings, shows, change, show } = context;
  const isShuffled = settings.placement === "shuffled";
  const choices = (): TemplateResult => {
    const busiest = loads
      ? [...loads.busy.keys()]
          .sort((one, other) => (loads.busy[other] ?? 0) - (loads.busy[one] ?? 0))
          .slice(0, LISTED)
      : [];
    const links = busiest.flatMap((at) =>
      layout && loads ? linkOf(layout.drawing, loads.from[at] ?? 0, loads.to[at] ?? 0, loads.card[at]) : [],
    );
    const ranks = Array.from({ length: Math.min(LISTED, model.cost.ranks) }, (_, rank) => String(rank));
    return picker(
      msg`Select a link or a rank`,
      [
        { value: "", label: msg`Select` },
        ...links.map(({ link }) => ({ value: link, label: link, group: msg`Links, the busiest first` })),
        ...ranks.map((rank) => ({ value: rank, label: msg`Rank ${rank}`, group: msg`Ranks` })),
      ],
      "",
      (value) =>
        show({
          selected: links.find(({ link }) => link === value) ?? (value ? { rank: Number(value) } : null),
        }),
    );
  };
  const facts = layout?.drawing.facts;
  const isGathered = layout && layout.centres.length < layout.spotOf.length;
  return html`<div class="network-bar">
    ${
      shows("legend")
        ? html`<p class="legend"><span><b>${scope}:</b> ${msg`stronger colours are busier.`} <b class="problem">×n</b> ${msg`marks n messages that slow each other.`}${isGathered ? html`<span class="not-on-phones"> ${msg`Links drawn as one show the worst among them.`}</span>` : nothing}<span class="not-on-phones"><br />${facts && format.facts(facts)}${settings.cut ? msg`, before cuts` : ""}</span></span></p>`
        : nothing
    }
    ${shows("placement") ? html`<button aria-pressed=${isShuffled} @click=${() => change({ placement: isShuffled ? null : "shuffled" })}><span>${msg`Shuffle`}<span class="wide-only"> ${msg`ranks`}</span></span></button>` : nothing}
    ${["slow", "cut", "late"].some(shows) ? guard([layout, loads, context.transient.selected], choices) : nothing}
  </div>`;
}
