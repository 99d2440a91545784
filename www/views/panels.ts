// Which views are on screen, and the tabs that choose between them.
import { html, nothing, type TemplateResult } from "lit";
import { reasonOf } from "../core/errors.js";
import * as format from "../format.js";
import type { Model, Take } from "../model/model.js";
import { axisOf, PANELS, type Panel, viewOf } from "../model/view-keys.js";
import { about } from "./about.js";
import { comparison, figures } from "./comparison.js";
import type { Ready } from "./context.js";
import { costView, rivalsMenu } from "./cost/view.js";
import { floats } from "./floats.js";
import { grid } from "./grid.js";
import { proofView } from "./proof.js";
import { results } from "./results.js";
import { stageView } from "./stage/view.js";

export interface Shown {
  /** The views of each panel, and the one that is on top. */
  groups: { views: Panel[]; active: Panel }[];
  /** Whether `view` names one view, which then has no scenario controls. */
  isAlone: boolean;
  hasClock: boolean;
}

export function shownViews({ settings, shows, model }: Ready, isOnePanel: boolean): Shown {
  const named = viewOf(settings);
  if (named === "timeline") return { groups: [], isAlone: true, hasClock: true };
  const views = named === "all" ? PANELS.filter(shows) : [named];
  const parts =
    isOnePanel || model.compared
      ? [views]
      : [views.filter((view) => view !== "cost"), views.filter((view) => view === "cost")];
  const groups = parts.flatMap((part) =>
    part[0] ? { views: part, active: part.find((view) => view === settings.tab) ?? part[0] } : [],
  );
  const hasClock = groups.some(
    ({ active }) => active === "stage" || active === "grid" || (active !== "cost" && groups.length > 1),
  );
  return { groups, isAlone: named !== "all", hasClock };
}

export function panels(context: Ready, { groups }: Shown): TemplateResult | typeof nothing {
  if (groups.length === 0) return nothing;
  return html`<div class="panels" aria-busy=${context.isBehind}>${groups.map(({ views, active }) => panel(context, views, active))}</div>`;
}

function panel(context: Ready, views: Panel[], active: Panel): TemplateResult {
  const { take, compared } = context.model;
  const byRanks = axisOf(context.settings) === "ranks";
  const tab = (label: string, isActive: boolean, pick: () => void): TemplateResult | typeof nothing =>
    context.shows("tabs")
      ? html`<button class="tab" aria-pressed=${isActive} @click=${pick}>${label}</button>`
      : nothing;
  const axisTabs = (sizeLabel: string): TemplateResult => html`
    ${tab(sizeLabel, !byRanks, () => context.change({ axis: null }))}${tab("By ranks", byRanks, () => context.change({ axis: "ranks" }))}`;
  const viewTabs =
    views.length > 1
      ? views.map((view) =>
          tab(format.capitalised(view), view === active, () =>
            context.change({ tab: view === "stage" ? null : view }),
          ),
        )
      : nothing;
  if (active === "cost") {
    return html`<div class="card panel cost-panel">
      ${views.length > 1 ? html`<div class="panel-bar">${viewTabs}</div>` : nothing}
      <div class="panel-bar">${axisTabs(views.length > 1 ? "By size" : "Cost by size")}${rivalsMenu(context)}</div>
      ${costView(context)}
    </div>`;
  }
  const body = { stage: compared ? comparison : stageView, grid, results, proof: proofView, floats, about }[
    active
  ];
  const content = active === "about" ? about(context) : take ? body(context, take) : tooLarge(context);
  return html`<div class="card panel run-panel">
    <div class="panel-bar">${viewTabs}${take && context.shows("status") ? status(context.model, take) : nothing}</div>
    ${content}
  </div>`;
}

function tooLarge({ model }: Ready): TemplateResult {
  const reason = model.stageError && format.capitalised(reasonOf(model.stageError));
  return html`<p class="notice" role="status">${reason}</p>${model.compared ? figures([model, model.compared]) : nothing}`;
}

function status({ proof }: Model, { outcome, isPreview, isStuck }: Take): TemplateResult {
  const messages = outcome.sent.reduce((sum, { messages }) => sum + messages, 0);
  const where =
    outcome.engine === "workers"
      ? `Ran on ${format.counted(outcome.threads, "Worker")}`
      : isPreview
        ? "Preview"
        : "Ran in one thread";
  const isWrong = proof?.correct === false || outcome.checks.includes("differs");
  const verdict = isStuck
    ? "does not end cleanly ✗"
    : isWrong
      ? "not correct ✗"
      : outcome.agree
        ? "ranks agree ✓"
        : "ranks’ bits differ";
  return html`<span class="status not-on-phones" ?data-wrong=${isWrong}>${where}<span class="wide-only"> · ${format.counted(messages, "message")} · ${verdict}</span></span>`;
}
