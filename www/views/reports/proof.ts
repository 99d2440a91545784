import { CATALOGUE } from "../../core/catalogue.js";
import { type Msg, msg, plural } from "../../core/msg.js";
import * as format from "../../format/index.js";
import { nameIn } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { field } from "../more.js";
import { problemButton } from "../problems.js";
import type { Run } from "../run.js";
import { fullProof } from "../synthesis/full-proof.js";
import { waiting } from "../waiting.js";

const FLAW_LABELS: Record<string, Msg> = {
  drop: msg`drop`,
  double: msg`double`,
  lose: msg`lose`,
  misaddress: msg`misaddress`,
  misplace: msg`misplace`,
  reorder: msg`reorder`,
  race: msg`race`,
  "send-first": msg`send-first`,
};

export function proofView(context: ViewContext, run?: Run): TemplateResult {
  const state = run?.state ?? (context.isOutdated ? "outdated" : "ended");
  const { proof, proving } = fullProof(context);
  if (!proof) return html`<div class="scrolls report">${waiting(proving, msg`Proving`, Number.NaN)}</div>`;
  const findings =
    state === "outdated"
      ? html`<p class="no-result" role="status">${msg`Nothing is proved while the input is wrong.`}</p>`
      : html`<p class="faint">${msg`The schedule’s ${plural(proof.messages, "{0} message", "{0} messages")} were run on symbols instead of numbers, so this holds for any inputs${state === "failed" ? msg`, but only in a run without faults` : ""}.`}</p>
        <ul class="findings">${format.findings(proof).map(({ holds, text }) => html`<li ?data-holds=${holds}><span aria-hidden="true">${holds ? (state === "failed" ? "•" : "✓") : "✗"}</span>${text}</li>`)}</ul>`;
  const flaw = nameIn(context.settings.flaw ?? "");
  return html`<div class="scrolls report" tabindex="0" role="group" aria-label=${msg`Proof`}>
    ${findings}
    ${proof.problems.length > 0 && state !== "outdated" ? html`<p class="faint">${msg`Select a problem to see it on the stage.`}</p><ol class="problems">${proof.problems.map((problem) => html`<li>${problemButton(context, problem)}</li>`)}</ol>` : nothing}
    ${
      context.shows("flaw") && (proof.messages > 0 || flaw)
        ? html`<p class="faint">${flaw && proof.correct && !context.error ? msg`That flaw does not break this algorithm. Try another:` : msg`Add a flaw, and see whether the proof catches it:`}</p>
          <div class="flaws">${CATALOGUE.flaws.map(
            ({ name, help }) =>
              html`<button title=${help} aria-pressed=${name === flaw} @click=${() => context.change({ flaw: name === flaw ? null : name, ...(name === "send-first" && { buffered: name === flaw ? null : "0" }) })}>${FLAW_LABELS[name] ?? name}</button>`,
          )}</div>`
        : nothing
    }
    <div class="fields">${field(context, { key: "buffered", label: msg`Sends are buffered up to`, hint: msg`any size` })}</div>
  </div>`;
}
