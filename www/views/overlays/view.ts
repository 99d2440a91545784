// The Network view while it explains the lower bound or a synthesized schedule.

import { guard } from "lit/directives/guard.js";
import { joined, msg, type Words } from "../../core/msg.js";
import type { Forest, Synthesis } from "../../core/types.js";
import { drawingOf, orUndefined } from "../../model/model.js";
import { OVERLAYS, type Overlay } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { picker } from "../controls.js";
import { icon } from "../icons.js";
import { askDrawing, mostGrowth, rankAt, remembered, zoomOf } from "../network/frame.js";
import { offer } from "../synthesis/offer.js";
import { waiting } from "../waiting.js";
import { explained, overlayTask } from "./explain.js";
import { OVERLAY_NAMES } from "./names.js";
import { divided, panesOf, panesPicture } from "./panes.js";
import { chosenTree } from "./tree.js";

const panesFor = remembered(panesOf);

export function overlayView(context: ViewContext, overlay: Overlay): TemplateResult {
  const { model, settings, formatter, transient } = context;
  const zoom = zoomOf(context);
  const task = overlayTask(model, overlay);
  const count =
    task.verb === "synthesis" && (overlay === "change" || model.cost.collective === "allreduce") ? 2 : 1;
  const drawn = askDrawing(
    context,
    divided(zoom.frame, count, count > 1 ? orUndefined(drawingOf(model, 1)) : undefined).size,
  );
  const drawing = drawn?.result ?? drawn?.earlier;
  const asked = context.asyncTask(task, { isHeavy: false, isDeferred: context.isBehind });
  const simulation = context.asyncTask({ verb: "simulationReport", scenario: model.scenario })?.result
    ?.simulation;
  const answer = asked?.result;
  const followed = transient.selected && "rank" in transient.selected ? transient.selected.rank : undefined;
  const explanation = answer && explained(model, settings, answer, followed);
  const panes =
    explanation && drawing && zoom.frame.width * zoom.frame.height > 0
      ? panesFor(drawing, zoom.viewport.size, explanation.panes.length, formatter)
      : undefined;
  if (drawing)
    zoom.growth = () => mostGrowth(drawing, zoom.frame.width / count, zoom.frame.height, formatter);
  zoom.aim = (middle) => middle;
  const synthesis = overlay === "trees" && answer && "full" in answer && answer.full ? answer : undefined;
  const follow = (event: MouseEvent): void => {
    const [x, y] = zoom.pointOf(event);
    const [rank] =
      panes?.corners.flatMap(([left, top]) => rankAt(panes.layout, [x - left, y - top]) ?? []) ?? [];
    if (synthesis) context.show({ selected: rank === undefined || rank === followed ? null : { rank } });
  };
  const caveat =
    overlay === "bound" && simulation?.isBounded === false
      ? msg`That holds where only ranks combine. Here servers or switches do too, which may beat it.`
      : "";
  const picture = (): unknown => panes && explanation && panesPicture(panes, explanation.panes);
  return html`${tabs(context, overlay)}
    <div class="overlay-words">${explanation ? html`<p><span role="status"><b>${explanation.heading}</b> ${explanation.remark} ${caveat}</span> ${synthesis ? otherVersion(context, synthesis) : nothing}</p>` : waiting(asked ?? drawn, msg`Working it out`)}</div>
    <div class="stage network" ?data-tiered=${drawing?.diagram.isTiered} data-panes=${count} data-measure="network">
      ${waiting(drawn?.error && drawn, msg`Drawing`)}
      ${zoom.framed(html`<svg class="picture ${synthesis ? "pointable" : ""}" role="img" tabindex="-1" aria-label=${joined([OVERLAY_NAMES[overlay], explanation?.legend ?? ""], ". ")} @click=${follow}>${panes ? zoom.moved(guard([panes, answer, overlay, settings.tree, followed], picture)) : nothing}</svg>`)}
    </div>
    <div class="network-bar overlay-bar">
      ${context.shows("legend") ? html`<p class="legend"><span>${explanation?.legend} ${panes?.layout.hasStubs ? msg`Loose ends wrap round.` : nothing} ${synthesis && followed === undefined ? msg`Select a rank to follow its messages.` : nothing}</span></p>` : nothing}
      ${offer(context, "network", simulation)}${synthesis ? stepper(context, synthesis) : nothing}
    </div>`;
}

function tabs(context: ViewContext, shown: Overlay): unknown {
  const { model, shows, change, show, focus } = context;
  const hasTrees = model.algorithm === model.catalogue.synthesized;
  const tab = (overlay: Overlay | null, label: Words): TemplateResult => {
    const pick = (): void => {
      change({ overlay });
      show({ selected: null });
      focus(".run-panel .bound-link");
    };
    return html`<button aria-pressed=${overlay === shown} @click=${pick}>${label}</button>`;
  };
  const offered = OVERLAYS.filter((each) => hasTrees || each === "bound");
  return shows("overlay")
    ? html`<div class="overlay-tabs" role="group" aria-label=${msg`What the network shows`}>${tab(null, msg`Loads`)}${offered.map((each) => tab(each, OVERLAY_NAMES[each]))}</div>`
    : nothing;
}

function otherVersion({ settings, change }: ViewContext, synthesis: Synthesis): unknown {
  if (!synthesis.small) return nothing;
  const isSmall = chosenTree(synthesis, settings)?.forest === synthesis.small;
  return html`<button class="quiet other-version" @click=${() => change({ tree: isSmall ? "full:1" : null })}>${isSmall ? msg`Show the full schedule` : msg`Show the small version`}</button>`;
}

/** Previous and next go round the trees of one version. The picker has those of both. */
function stepper({ settings, change }: ViewContext, synthesis: Synthesis): unknown {
  const chosen = chosenTree(synthesis, settings);
  if (!chosen) return nothing;
  const { small, full } = synthesis;
  const keyOf = (forest: Forest, index: number): string =>
    `${small && forest === full ? "full:" : ""}${index + 1}`;
  const pick = (key: string): void => change({ tree: key === "1" ? null : key });
  const choices = (forest: Forest | null, group: Words) =>
    forest?.trees.map((_, index) => ({
      value: keyOf(forest, index),
      label: msg`Tree ${index + 1}`,
      group,
    })) ?? [];
  const { forest, index } = chosen;
  const { length } = forest.trees;
  const button = (label: Words, name: "previous" | "next", by: number): TemplateResult =>
    html`<button class="round" aria-label=${label} title=${label} @click=${() => pick(keyOf(forest, (index + by + length) % length))}>${icon(name)}</button>`;
  return html`<span class="stepper">${button(msg`Previous tree`, "previous", -1)}${picker(msg`Tree`, [...choices(small, msg`Small version`), ...choices(full, msg`Full schedule`)], keyOf(forest, index), pick)}${button(msg`Next tree`, "next", 1)}</span>`;
}
