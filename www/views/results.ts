// Each rank's input and result, checked against the exact one, and who sent what to whom.

import { guard } from "lit/directives/guard.js";
import * as format from "../format/index.js";
import type { Take } from "../model/model.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { participantName } from "./cell.js";
import type { Ready } from "./context.js";

export function results(_: Ready, take: Take): TemplateResult {
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="Results">${guard([take], () => [checks(take), traffic(take)])}</div>`;
}

function checks({ film, outcome }: Take): TemplateResult {
  const count = film.chunkElements.reduce((sum, elements) => sum + elements, 0);
  const list = (values: string[] = [], length = count): TemplateResult =>
    html`<span class="list">${values.join(", ")}${values.length < length ? `, … (${format.counted(length, "value")})` : length === 0 ? "nothing" : ""}</span>`;
  return html`<table class="results">
    <caption>Results${outcome.shape.length > 1 ? `, of shape ${outcome.shape.join("×")}` : ""}, against the exact result</caption>
    <thead><tr><td></td><th scope="col">Input</th><th scope="col">Result</th><th scope="col">Check</th></tr></thead>
    <tbody>${outcome.checks.map(
      (verdict, rank) => html`<tr>
        <th scope="row">${participantName(film, rank)}</th>
        <td>${list(film.inputs[rank])}</td>
        <td><strong>${list(film.outputs[rank], film.outputLengths[rank])}</strong>${verdict === "equal" ? nothing : html`<span class="faint">Exact: ${list(film.exact[rank], film.outputLengths[rank])}</span>`}</td>
        <td class="verdict" data-verdict=${verdict}>${{ equal: "✓", rounded: "≈" }[verdict as string] ?? "≠"} ${format.VERDICTS[verdict]}</td>
      </tr>`,
    )}</tbody>
  </table>`;
}

function traffic({ film, outcome }: Take): TemplateResult {
  const amount = (messages: number, bytes: number): string =>
    `${format.counted(messages, "message")}, ${format.bytes(bytes)}`;
  return html`<table class="results">
    <caption>Payloads really sent, with the data that ran</caption>
    <thead><tr><td></td><th scope="col">In all</th><th scope="col">By receiver</th></tr></thead>
    <tbody>${outcome.sent.map(
      (sent, source) => html`<tr>
        <th scope="row">${participantName(film, source)}</th>
        <td>${amount(sent.messages, sent.bytes)}</td>
        <td>${outcome.traffic
          .filter(([from]) => from === source)
          .map(([, to, messages, bytes]) => `to ${to}: ${amount(messages, bytes)}`)
          .join("; ")}</td>
      </tr>`,
    )}</tbody>
  </table>`;
}
