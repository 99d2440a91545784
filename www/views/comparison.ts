// Two algorithms side by side on one clock, and how far each is from the best possible.

import type { Fields } from "../core/fields.js";
import * as format from "../format/index.js";
import { captionAt, type Entrant, neverEnds } from "../model/model.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "./context.js";
import { stage } from "./stage/view.js";

export function comparison(context: Ready): TemplateResult {
  const { model, clock } = context;
  const entrants = model.compared ? [model, model.compared] : [model];
  const side = (entrant: Entrant, index: number): TemplateResult => {
    const { algorithm, take, stageError } = entrant;
    if (!take) return html`<p class="notice">${algorithm.title}: ${stageError?.message}</p>`;
    const { phase, text } = captionAt(entrant, clock.step);
    const caption = context.shows("caption") ? html`<span class="faint">${phase}: ${text}</span>` : nothing;
    return html`<div class="side"><p><strong>${algorithm.title}.</strong> ${caption}</p>${stage(context, take, `stage-${index}`)}</div>`;
  };
  return html`<div class="sides">${entrants.map(side)}</div>${figures(context)}`;
}

export function figures(context: Ready): TemplateResult {
  const { model } = context;
  const entrants = model.compared ? [model, model.compared] : [model];
  const simulated = (fields: Fields): string => {
    const seconds = context.study({ verb: "survey", fields })?.result?.simulation.seconds;
    return seconds === undefined ? "–" : format.seconds(seconds);
  };
  const against = (text: string, value: number, least: number): TemplateResult =>
    html`${text}${least > 0 ? html` <span class="faint">(${format.significant(value / least, 3)}×)</span>` : nothing}`;
  const row = ({
    algorithm,
    fields,
    cost: { steps, volume, least, formula, seconds, lowerBound },
  }: Entrant): TemplateResult => html`<tr>
    <th scope="row">${algorithm.title}</th>
    <td>${steps}</td>
    <td>${volume?.messages.toLocaleString("en") ?? "–"}</td>
    <td>${volume ? format.bytes(volume.bytes) : "–"}</td>
    <td>${against(`${format.RELATIONS[formula.accuracy]}${formula.startup.factor}`, formula.startup.factor, least.startups)}</td>
    <td>${volume ? against(format.bytes(volume.busiest), volume.busiest, least.bytes) : "–"}</td>
    <td><strong>${against(format.seconds(seconds), seconds, lowerBound)}</strong></td>
    <td><strong>${simulated(fields)}</strong></td>
  </tr>`;
  const columns = [
    "Steps",
    "Messages",
    "Bytes in all",
    "Start-ups in a row",
    "Busiest port",
    "Textbook time",
    "Network time",
  ];
  return html`<div class="scrolls figures" tabindex="0" role="group" aria-label="Comparison"><table class="results">
    <thead><tr><th scope="col">(× the lower bound)</th>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${entrants.map((each) => (neverEnds(each) ? html`<tr><th scope="row">${each.algorithm.title}</th><td colspan="7">never ends</td></tr>` : row(each)))}</tbody>
  </table></div>`;
}
