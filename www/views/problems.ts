// What is wrong with a schedule or with its result, said above everything.

import { capitalised, msg, plural } from "../core/msg.js";
import type { Problem } from "../core/types.js";
import * as format from "../format/index.js";
import { viewOf } from "../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "./context.js";
import { toBytes } from "./picks.js";
import { runsOf, SPOILT } from "./run.js";

function showOnStage(context: ViewContext, problem: Problem): void {
  const { transport, change, show, reveal, model } = context;
  const count = model.proof?.count;
  transport.pause();
  // The run that is shown does not have the problem, so the one that does takes its place.
  const failing = count && {
    count: String(count),
    ...(!context.settings.bytes && toBytes(context, model.cost.bytes)),
  };
  change({ ...failing, tab: null, mode: null, fault: null, step: String(problem.step) });
  show({ problem });
  reveal(".stage");
}

export function problemButton(context: ViewContext, problem: Problem): TemplateResult {
  return html`<button class="quiet problem-link" @click=${() => showOnStage(context, problem)}>${capitalised(problem.message)}</button>`;
}

/** The selected problem, or else the first, above everything. */
export function problemBanner(context: ViewContext): TemplateResult | typeof nothing {
  const problems = context.model.proof?.problems ?? [];
  const problem = problems.find((each) => each === context.transient.problem) ?? problems[0];
  const count = context.model.proof?.count;
  const heading = count
    ? msg`Not correct with ${plural(count, "{0} element", "{0} elements")}.`
    : msg`Not correct.`;
  return problem && context.shows("proof") && !context.isOutdated
    ? html`<p class="message problem" role="status">${heading} ${problemButton(context, problem)}</p>`
    : nothing;
}

/** A result that the type has spoilt looks like any other on the stage. */
export function resultBanner(context: ViewContext): TemplateResult | typeof nothing {
  const { shows, settings, change, live, model } = context;
  const spoilt = runsOf(context)
    .flatMap(({ outcome }) => outcome?.checks ?? [])
    .find((check) => SPOILT.includes(check));
  if (!spoilt || live || !shows("status") || model.proof?.correct === false) return nothing;
  const canShow =
    shows("results") && shows("tabs") && settings.tab !== "results" && viewOf(settings) === "all";
  return html`<p class="message impairments"><span class="problem" role="status">${msg`✗ The result ${format.VERDICTS[spoilt]}.`}</span>
    ${canShow ? html`<button @click=${() => change({ tab: "results" })}>${msg`See the exact result`}</button>` : nothing}</p>`;
}
