// The chart that shows the verdict, and all that follows from it.

import { guard } from "lit/directives/guard.js";
import { msg } from "../core/msg.js";
import type { Diagnosis } from "../core/types.js";
import * as format from "../format/index.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { tab } from "../views/controls.js";
import { VALUE_TEXTS } from "../views/cost/chart.js";
import {
  assumptionText,
  type Command,
  causeList,
  measuredText,
  nextStep,
  rangeCaption,
  warningList,
} from "./findings.js";
import { rangeMeasureOf, rangePicture, rangeTitle } from "./range-chart.js";

export function rangeChart(
  { settings, sizeOf, formatter }: ViewContext,
  diagnosis: Diagnosis,
): TemplateResult {
  const [size, measure] = [sizeOf("range"), rangeMeasureOf(settings)];
  const draw = (): unknown => (size.width > 0 ? rangePicture(diagnosis, measure, size, formatter) : nothing);
  return html`<div class="chart range-chart" data-measure="range"><svg class="picture" role="img" aria-label=${rangeTitle(diagnosis)}>${guard([diagnosis, size, measure, settings.units], draw)}</svg></div>`;
}

/** The chart's figures, for those who cannot see it or want them exactly. */
function figures({ rows }: Diagnosis): TemplateResult {
  const isRanged = rows.some(({ expected }) => expected);
  const columns = [msg`Size`, "busbw", ...(isRanged ? [msg`Healthy range`, msg`NCCL’s likely choice`] : [])];
  const line = ({ bytes, busbw, expected }: Diagnosis["rows"][number]): TemplateResult =>
    html`<tr><th scope="row">${format.bytes(bytes)}</th><td>${VALUE_TEXTS.busbw(busbw)}</td>${
      expected
        ? html`<td>${msg`${VALUE_TEXTS.busbw(expected.busbwRange[0])} to ${VALUE_TEXTS.busbw(expected.busbwRange[1])}`}</td><td>${expected.choice}</td>`
        : nothing
    }</tr>`;
  return html`<details class="chart-figures"><summary>${msg`The chart’s figures`}</summary><table class="results">
    <thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead><tbody>${rows.map(line)}</tbody>
  </table></details>`;
}

export function verdictView(
  context: ViewContext,
  diagnosis: Diagnosis,
  command: Command,
  fromModel: unknown,
): TemplateResult {
  const measure = rangeMeasureOf(context.settings);
  const measures = html`<div class="panel-bar measures">${tab(context, "busbw", measure === "busbw", { measure: null })}${tab(context, msg`Time`, measure === "time", { measure: "time" })}</div>`;
  return html`<div class="card panel verdict-panel">
    <div class="range">${context.shows("tabs") ? measures : nothing}${rangeChart(context, diagnosis)}${rangeCaption(diagnosis)}</div>
    ${causeList(diagnosis, command)}${nextStep(diagnosis, command)}${warningList(diagnosis)}
    ${context.shows("detail") ? [measuredText(diagnosis), fromModel, assumptionText(diagnosis), figures(diagnosis)] : nothing}
  </div>`;
}
