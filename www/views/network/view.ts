// The network with its loads, its time, and what is to blame for it.

import { guard } from "lit/directives/guard.js";
import { isSameText, msg, plural, stopped, type Words } from "../../core/msg.js";
import type { Drawing, Loads, Simulation } from "../../core/types.js";
import * as format from "../../format/index.js";
import { drawnScenario, orUndefined, snapshotOf } from "../../model/model.js";
import { leadingPrediction } from "../../model/prediction.js";
import { linkIn } from "../../model/written.js";
import type { Formatter } from "../../text/templates.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { Transient, ViewContext } from "../context.js";
import { picker } from "../controls.js";
import { split } from "../split.js";
import { boundOf, boundRatio, offer } from "../synthesis/offer.js";
import { traceOf } from "../trace/parts.js";
import { waiting } from "../waiting.js";
import { distance, type Point } from "../wires.js";
import type { Viewport } from "../zoom.js";
import { askDrawing, mostGrowth, rankAt, remembered, zoomOf } from "./frame.js";
import { linkAt, linkOf } from "./hit-test.js";
import { type Layout, layOut } from "./layout.js";
import { messages, networkPicture } from "./picture.js";
import { selection } from "./selection.js";

/** The most links, and the most ranks, that the picker lists. */
const LISTED = 64;

const layoutOf = remembered((drawing, { size, part, sight }: Viewport, formatter: Formatter) =>
  layOut(drawing, size, formatter, part, sight),
);

export function networkView(context: ViewContext): TemplateResult {
  const { model, clock, transient } = context;
  const { formatter, settings } = context;
  const zoom = zoomOf(context);
  const { width, height } = zoom.frame;
  const drawn = askDrawing(context, zoom.frame);
  // One for another shape of frame serves until this one has come.
  const drawing = drawn?.result ?? drawn?.earlier;
  const asyncTask = context.asyncTask({ verb: "simulationReport", scenario: model.scenario });
  if (model.prediction && drawn?.error?.code === "limit")
    return html`<p class="notice" role="status">${msg`These are too many GPUs to draw.`}</p>`;
  const isUnderway = clock.step > 0 && !context.live;
  const snapshot = isUnderway
    ? orUndefined(snapshotOf({ scenario: drawnScenario(model) }, clock.step))
    : undefined;
  const trace = traceOf(context);
  const { simulation, loads: overall } = asyncTask?.result ?? {};
  const loads = snapshot?.loads ?? overall;
  const layout = width * height > 0 && drawing ? layoutOf(drawing, zoom.viewport, formatter) : undefined;
  if (layout) {
    zoom.growth = () => mostGrowth(layout.drawing, width, height, formatter);
    zoom.aim = (middle) => nearestSpot(layout, middle);
  }
  const selected = transient.selected && "link" in transient.selected ? transient.selected.link : undefined;
  const marked = selected ?? (loads === overall && !trace ? simulation?.bottleneckLink?.name : undefined);
  const isBeside = model.timing !== "network" || Boolean(leadingPrediction(model, settings));
  const scope = snapshot ? msg`Step ${clock.step}` : asyncTask?.error ? undefined : msg`Whole run`;
  const select = (event: MouseEvent): void =>
    layout && context.show({ selected: pick(layout, zoom.pointOf(event), loads) });
  const picture = (shown: Layout): unknown =>
    networkPicture(
      shown,
      loads,
      marked,
      guard,
      trace,
      snapshot && !trace && !clock.isAtRest && !matchMedia("(prefers-reduced-motion: reduce)").matches
        ? messages(shown, snapshot, clock.progress)
        : nothing,
    );
  return html`${simulation ? guard([simulation, model, isBeside, context.offerIn, context.hasOverlays], () => verdict(context, simulation, isBeside)) : html`<div class="verdict-line">${waiting(asyncTask ?? drawn, msg`Simulating`)}</div>`}
    <div class="stage network" ?data-tiered=${drawing?.diagram.isTiered} data-measure="network">
      ${isSameText(drawn?.error?.words, asyncTask?.error?.words) ? nothing : waiting(drawn?.error && drawn, msg`Drawing`)}
      ${zoom.framed(html`<svg class="picture pointable" role="img" tabindex="-1" aria-label=${msg`The network. ${simulation?.bottleneck ?? ""}`} @click=${select}>${layout ? zoom.moved(picture(layout)) : nothing}</svg>`)}
      ${selection(context, layout && overall && selected ? remarkOn(layout.drawing, overall, selected) : "")}
    </div>
    ${trace ? nothing : footer(context, layout, overall, scope)}`;
}

function verdict(context: ViewContext, simulation: Simulation, isBeside: boolean): TemplateResult {
  // The headline has the ratio too, wherever it has the button.
  const [{ algorithm, compared, cost }, bound] = [context.model, boundOf(simulation)];
  return html`<div class="verdict-line">
    <p class="total" ?data-beside=${isBeside}><strong>${format.seconds(simulation.seconds)}</strong> <span class="bottleneck"><b>${cost.ignored.includes("fault") ? msg`Network model, without the fault.` : msg`Network model.`}${compared ? html` ${stopped(algorithm.title)}` : nothing}</b> ${simulation.bottleneck} ${simulation.idleCards ?? nothing} ${simulation.approximation ?? nothing}</span></p>
    <div class="verdict-foot">${split(format.parts(simulation))}${bound && context.offerIn !== "cost" ? html`<span>${boundRatio(context, simulation.seconds / bound, Boolean(context.hasOverlays))}</span>` : nothing}${offer(context, "network", simulation)}</div>
  </div>`;
}

function nearestSpot({ patches, sight }: Layout, point: Point): Point {
  const { centre } = patches.reduce((best, each) =>
    distance(each.centre, point) < distance(best.centre, point) ? each : best,
  );
  // One that would stay well in sight anyway is no reason to move.
  return distance(centre, point) < sight.size.height / 5 ? point : centre;
}

function pick(layout: Layout, point: Point, loads?: Loads): Transient["selected"] {
  const rank = rankAt(layout, point);
  return rank === undefined ? linkAt(point, layout.drawing, layout.strokes, loads) : { rank };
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

/** The legend, and a picker that does by keyboard what a pointer does in the picture. No `scope` means no loads. */
function footer(
  context: ViewContext,
  layout: Layout | undefined,
  loads: Loads | undefined,
  scope: Words | undefined,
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
  const hasSharing = loads?.flows.some((count) => count > 1);
  // On one plain switch, every place is like every other.
  const canShuffle = shows("placement") && (isShuffled || !model.recordedRun?.recording.isNetworkPlain);
  const facts = layout?.drawing.facts;
  const isGathered = layout && layout.crowded.size > 0;
  return html`<div class="network-bar">
    ${
      shows("legend")
        ? html`<p class="legend"><span>${scope ? html`<b>${scope}:</b> ${msg`stronger colours are busier.`}` : nothing}${!hasSharing ? nothing : html` <b class="problem">×n</b> ${msg`marks n messages that slow each other.`}`}${isGathered && scope ? html`<span class="not-on-phones"> ${msg`Links drawn as one show the worst among them.`}</span>` : nothing}${layout?.hasStubs && !isGathered ? html`<span class="not-on-phones"> ${msg`Loose ends wrap round.`}</span>` : nothing}<span class="not-on-phones"><br />${facts && format.facts(facts)}${settings.cut ? msg`, before cuts` : ""}</span></span></p>`
        : nothing
    }
    ${canShuffle ? html`<button aria-pressed=${isShuffled} @click=${() => change({ placement: isShuffled ? null : "shuffled" })}><span>${msg`Shuffle`}<span class="wide-only"> ${msg`ranks`}</span></span></button>` : nothing}
    ${["slow", "cut", "late"].some(shows) ? guard([layout, loads, context.transient.selected], choices) : nothing}
  </div>`;
}
