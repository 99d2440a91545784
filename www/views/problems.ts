// What a proof found wrong, as buttons that show it on the stage.

import type { Problem } from "../core/types.js";
import * as format from "../format/index.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "./context.js";

function showOnStage({ transport, change, show, reveal }: Ready, problem: Problem): void {
  transport.pause();
  change({ tab: null, mode: null, fault: null, step: String(problem.step) });
  show({ problem });
  reveal(".stage");
}

export function problemButton(context: Ready, problem: Problem): TemplateResult {
  return html`<button class="quiet problem-link" @click=${() => showOnStage(context, problem)}>${format.capitalised(problem.message)}</button>`;
}

/** The selected problem, or else the first, above everything. */
export function problemBanner(context: Ready): TemplateResult | typeof nothing {
  const problems = context.model.proof?.problems ?? [];
  const problem = problems.find((each) => each === context.transient.problem) ?? problems[0];
  return problem && context.shows("proof") && !context.isOutdated
    ? html`<p class="message problem" role="status">Not correct. ${problemButton(context, problem)}</p>`
    : nothing;
}
