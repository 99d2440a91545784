// Each rank's input and result, checked against the exact one, and who sent what to whom.

import { guard } from "lit/directives/guard.js";
import { joined, msg, plural, type Words } from "../../core/msg.js";
import type { Verdict } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { RecordedRun } from "../../model/model.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { participantName } from "../cell.js";
import type { ViewContext } from "../context.js";
import { fateOf } from "../live/picture.js";
import type { Run, RunState } from "../run.js";

/** Why a run has no result. */
const NO_RESULT: Record<Exclude<RunState, "ended">, Words> = {
  ready: msg`There is no result yet, as the live run has not started.`,
  running: msg`There is no result yet, as the live run has not ended.`,
  stuck: msg`The run does not end cleanly, so no rank returns a result.`,
  failed: msg`The run failed, so no rank returns a result.`,
  outdated: msg`There is no result while the input is wrong.`,
};

export function results(context: ViewContext, run: Run): TemplateResult {
  const { state, outcome, recordedRun } = run;
  const canPlay = (state === "ready" || state === "running") && !context.isPlaying && context.shows("play");
  return html`<div class="scrolls" tabindex="0" role="group" aria-label=${msg`Results`}>
    ${state === "ended" ? nothing : html`<p class="action no-result" role="status">${NO_RESULT[state]}${canPlay ? html`<button class="primary" @click=${context.transport.play}>${msg`Run it`}</button>` : nothing}</p>`}
    ${guard([recordedRun, state], () => (state === "outdated" ? nothing : [checks(run), outcome ? [traffic(recordedRun), scaleNote(run)] : nothing]))}
  </div>`;
}

const countOf = ({ recording }: RecordedRun): number =>
  recording.chunkElements.reduce((sum, elements) => sum + elements, 0);

/** Without it, the payloads would contradict the caption's bytes. */
function scaleNote({ recordedRun, algorithmResult }: Run): unknown {
  const { recording, outcome } = recordedRun;
  const isCosted = outcome.sent.every(({ bytes }, at) => bytes === (recording.frames.at(-1)?.sent[at] ?? 0));
  const elements = plural(countOf(recordedRun), "{0} element", "{0} elements");
  return isCosted
    ? nothing
    : html`<p class="faint scale-note">${msg`This run has a vector of ${elements}. The times, and the bytes shown elsewhere, are for ${format.bytes(algorithmResult.cost.bytes)}.`}</p>`;
}

function checks(run: Run): TemplateResult {
  const [{ outcome, state }, { recording }] = [run, run.recordedRun];
  const count = countOf(run.recordedRun);
  const list = (values: string[] = [], length = count): TemplateResult =>
    html`<span class="list">${values.join(", ")}${values.length < length ? [", … (", plural(length, "{0} value", "{0} values"), ")"] : length === 0 ? msg`nothing` : ""}</span>`;
  const result = (verdict: Verdict | undefined, rank: number): TemplateResult =>
    verdict
      ? html`<td><strong>${list(recording.outputs[rank], recording.outputLengths[rank])}</strong>${verdict === "equal" ? nothing : html`<span class="faint"><span>${msg`Exact:`}</span> ${list(recording.exact[rank], recording.outputLengths[rank])}</span>`}</td>
        <td class="verdict" data-verdict=${verdict}>${{ equal: "✓", rounded: "≈" }[verdict as string] ?? "≠"} ${format.VERDICTS[verdict]}</td>`
      : html`<td class="faint">${msg`none`}</td><td class="problem">${state === "failed" ? ["✗ ", fateOf(run, rank)] : nothing}</td>`;
  return html`<table class="results">
    <caption>${msg`Results${outcome && outcome.shape.length > 1 ? msg`, of shape ${outcome.shape.join("×")}` : ""}, against the exact result`}</caption>
    <thead><tr><td></td><th scope="col">${msg`Input`}</th><th scope="col">${msg`Result`}</th><th scope="col">${msg`Check`}</th></tr></thead>
    <tbody>${recording.inputs.map(
      (input, rank) => html`<tr>
        <th scope="row">${participantName(recording, rank)}${recording.ids ? html`<br /><span class="faint">${msg`id ${recording.ids[rank] ?? ""}`}</span>` : nothing}</th>
        <td>${list(input)}</td>${result(outcome?.checks[rank], rank)}
      </tr>`,
    )}</tbody>
  </table>`;
}

function traffic({ recording, outcome }: RecordedRun): TemplateResult {
  const amount = (messages: number, bytes: number): Words =>
    joined([plural(messages, "{0} message", "{0} messages"), format.bytes(bytes)], ", ");
  return html`<table class="results">
    <caption>${msg`Payloads actually sent in this run`}</caption>
    <thead><tr><td></td><th scope="col">${msg`Total`}</th><th scope="col">${msg`By receiver`}</th></tr></thead>
    <tbody>${outcome.sent.map(
      (sent, source) => html`<tr>
        <th scope="row">${participantName(recording, source)}</th>
        <td>${amount(sent.messages, sent.bytes)}</td>
        <td>${joined(
          outcome.traffic
            .filter(([from]) => from === source)
            .map(([, to, messages, bytes]) => msg`to ${to}: ${amount(messages, bytes)}`),
          "; ",
        )}</td>
      </tr>`,
    )}</tbody>
  </table>`;
}
