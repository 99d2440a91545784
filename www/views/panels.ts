// Which views are on screen, and the tabs that choose between them.

import { capitalised, msg, plural, type Words } from "../core/msg.js";
import { withoutKeys } from "../core/prepared.js";
import { PATTERN_RANKS } from "../core/types.js";
import { algorithmResultsOf, isSmallVersion, pipelineNote } from "../model/model.js";
import { leadingPrediction } from "../model/prediction.js";
import { shownOverlay } from "../model/synthesis.js";
import { PANELS, type Panel, viewOf } from "../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "./context.js";
import { picker, tab } from "./controls.js";
import { costBar } from "./cost/bar.js";
import { costView } from "./cost/view.js";
import { type Run, runsOf, verdictOf } from "./run.js";
import { stageView } from "./stage/view.js";
import { stillIfAsked } from "./still.js";
import { isTracing } from "./trace/toggle.js";
import { lazyView, tooLarge } from "./waiting.js";

/** The views that follow the clock. */
const CLOCKED: Panel[] = ["stage", "pattern", "network", "grid"];

const NAMES: Record<Panel, Words> = {
  stage: msg`stage`,
  pattern: msg`pattern`,
  network: msg`network`,
  grid: msg`grid`,
  results: msg`results`,
  proof: msg`proof`,
  floats: msg`floats`,
  workers: msg`workers`,
  about: msg`about`,
  cost: msg`cost`,
};

export interface Shown {
  /** The views of each panel, and the one that is on top. */
  groups: { views: Panel[]; active: Panel }[];
  /** Whether `view` names one view, which then has no scenario controls. */
  isAlone: boolean;
  hasClock: boolean;
  hasNetwork: boolean;
  /** Whether the stage is on screen, or a tab away. */
  offersStage: boolean;
}

/** Whether there are too many GPUs for any picture, which leaves the prediction. */
function isBeyondDrawing({ model: { prediction, recordedRun, scenario }, asyncTask }: ViewContext): boolean {
  if (!prediction || recordedRun) return false;
  const key = ["drawable", withoutKeys(scenario, ["bytes"])];
  return asyncTask({ verb: "drawing", scenario, aspect: 1, marks: 16 }, { key })?.error?.code === "limit";
}

export function shownViews(context: ViewContext, hasOnePanel: boolean): Shown {
  const { settings, shows, model, live } = context;
  const named = viewOf(settings);
  if (named === "timeline")
    return { groups: [], isAlone: true, hasClock: true, hasNetwork: false, offersStage: false };
  // The network stands in for a stage that would be too large.
  const standIn = (view: Panel): Panel =>
    view === "stage" && !model.recordedRun && shows("network") ? "network" : view;
  // A link that asks for too large a pattern is told the limit.
  const isOffered = (view: Panel): boolean =>
    shows(view) && (view !== "pattern" || model.cost.ranks <= PATTERN_RANKS || settings.tab === view);
  const offered = [...new Set((named === "all" ? PANELS.filter(isOffered) : [named]).map(standIn))];
  const isUndrawn = isBeyondDrawing(context);
  const views =
    isUndrawn && offered.includes("cost") ? offered.filter((view) => !CLOCKED.includes(view)) : offered;
  const isOnePanel = hasOnePanel || isUndrawn;
  const parts =
    isOnePanel || model.compared
      ? [views]
      : [views.filter((view) => view !== "cost"), views.filter((view) => view === "cost")];
  // A panel that stands alone opens on the prediction.
  const opensOnCost =
    isUndrawn || (isOnePanel && !live && !model.compared && leadingPrediction(model, settings));
  const wanted = [standIn(settings.tab as Panel), opensOnCost && "cost"];
  const groups = parts.flatMap((part) =>
    part[0]
      ? { views: part, active: wanted.flatMap((each) => part.filter((view) => view === each))[0] ?? part[0] }
      : [],
  );
  const hasNetwork = groups.some(({ active }) => active === "network");
  const hasClock =
    !isUndrawn &&
    !(hasNetwork && shownOverlay(model, settings)) &&
    groups.some(({ active }) => CLOCKED.includes(active) || (active !== "cost" && groups.length > 1));
  return {
    groups,
    isAlone: named !== "all",
    hasClock,
    hasNetwork,
    offersStage: views.includes("stage"),
  };
}

export function panels(context: ViewContext, { groups }: Shown): TemplateResult | typeof nothing {
  if (groups.length === 0) return nothing;
  return html`<div class="panels" aria-busy=${context.isBehind} ?data-outdated=${context.isOutdated}>${groups.map(({ views, active }) => panel(context, views, active))}</div>`;
}

/** The main views have tabs, and the rest are in a picker. */
function tabs(context: ViewContext, views: Panel[], active: Panel): TemplateResult {
  const isMain = (view: Panel): boolean => ["stage", "pattern", "network", "cost"].includes(view);
  const others = views
    .filter((view) => !isMain(view))
    .map((value) => ({ value, label: capitalised(NAMES[value]) }));
  const choices = isMain(active) ? [{ value: active, label: msg`Others` }, ...others] : others;
  return html`${views.filter(isMain).map((view) => tab(context, capitalised(NAMES[view]), view === active, { tab: view === "stage" && !context.model.prediction ? null : view }))}
    ${others.length > 0 && context.shows("tabs") ? html`<span ?data-chosen=${!isMain(active)}>${picker(msg`Other views`, choices, active, (view) => context.change({ tab: view }))}</span>` : nothing}`;
}

function panel(context: ViewContext, views: Panel[], active: Panel): TemplateResult {
  const viewTabs = views.length > 1 ? tabs(context, views, active) : nothing;
  if (active === "cost") {
    return html`<div class="card panel cost-panel">
      ${views.length > 1 ? html`<div class="panel-bar tabs">${viewTabs}</div>` : nothing}
      ${costBar(context, views.length > 1)}${context.settings.axis === "map" ? lazyView(context, ({ mapView }) => mapView(context)) : costView(context)}
    </div>`;
  }
  const runs = runsOf(stillIfAsked(context));
  const overlay = active === "network" && shownOverlay(context.model, context.settings);
  // The status is that of the stage's run, and the Workers view has runs of its own.
  const hasStatus = context.shows("status") && active !== "workers";
  return html`<div class="card panel run-panel">
    <div class="panel-bar tabs">${viewTabs}${hasStatus ? status(runs) : nothing}</div>
    ${overlay ? lazyView(context, ({ overlayView }) => overlayView(context, overlay)) : [content(context, active, runs), CLOCKED.includes(active) ? remarks(context) : nothing]}
  </div>`;
}

function remarks(context: ViewContext): TemplateResult {
  const small = algorithmResultsOf(context.model).find(isSmallVersion);
  const note = small ? context.views()?.smallVersionNote(context, small) : pipelineNote(context.model);
  return html`${isTracing(context) ? context.views()?.traceBar(context) : nothing}${note ? html`<p class="pipeline-note">${note}</p>` : nothing}`;
}

function content(context: ViewContext, view: Exclude<Panel, "cost">, runs: Run[]): unknown {
  const [{ compared }, [run]] = [context.model, runs];
  if (view === "network")
    return lazyView(
      context,
      ({ networkView, figures }) => html`${networkView(context)}${compared ? figures(context) : nothing}`,
    );
  if (view === "pattern") return lazyView(context, ({ patternView }) => patternView(context, runs));
  if (view === "grid")
    return lazyView(context, ({ grid, overviewView }) =>
      context.model.recordedRun && run ? grid(context, run) : overviewView(context),
    );
  if (view !== "stage") return lazyView(context, ({ report }) => report(context, view));
  if (!context.model.recordedRun || !run) return tooLarge(context);
  return compared
    ? lazyView(context, ({ comparison }) => comparison(context, runs))
    : stageView(context, run);
}

/** Of two runs, the one that went wrong is spoken of. */
function status(runs: Run[]): TemplateResult | typeof nothing {
  const run = runs.find((each) => verdictOf(each).isWrong) ?? runs[0];
  if (!run) return nothing;
  const [{ outcome, recordedRun }, { text, isWrong }] = [run, verdictOf(run)];
  if (!outcome)
    return html`<span class="status not-on-phones" ?data-wrong=${isWrong}>${capitalised(text)}</span>`;
  const messages = outcome.sent.reduce((sum, { messages }) => sum + messages, 0);
  const where =
    outcome.engine === "workers"
      ? msg`Ran on ${plural(outcome.threads, "{0} Worker", "{0} Workers")}`
      : recordedRun.isPreview
        ? msg`Preview`
        : msg`Ran in one thread`;
  return html`<span class="status not-on-phones" ?data-wrong=${isWrong} title=${text}>${run === runs[0] ? where : run.algorithmResult.algorithm.title}<span class="roomy-only"> · ${plural(messages, "{0} message", "{0} messages")}</span><span class="wide-only"> · ${text}</span></span>`;
}
