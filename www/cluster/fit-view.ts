// The measurements beside their fit: a chart, the residuals under it, and every figure in a table.

import { msg, plural, type Words } from "../core/msg.js";
import type { Calibration } from "../core/types.js";
import * as format from "../format/index.js";
import { measureOf } from "../model/view-keys.js";
import { html, nothing, svg, type TemplateResult } from "../text/templates.js";
import type { Figure, Size, ViewContext } from "../views/context.js";
import { tab } from "../views/controls.js";
import { chartPicture, type Plot, plotOf } from "../views/cost/chart.js";
import { fitText, POINT_COLUMNS, pointRows } from "./wording.js";

type Reader = Pick<ViewContext, "settings" | "formatter">;

const STRIP = 64;
const MOST_ROWS = 200;

/** A phone has room for one of the two rates, and busbw is the one to compare with a link. */
const classOf = (column?: Words): string => (column === "algbw" ? "not-on-phones" : "");

const shownMeasure = ({ settings }: Reader): "time" | "busbw" =>
  measureOf(settings) === "busbw" ? "busbw" : "time";

export function fitFigure(context: Reader, fit: Calibration): Figure {
  const { points, residuals } = fit;
  return {
    name: "measured-and-fitted",
    title: msg`Measured and fitted`,
    caption: fitText(fit),
    draw: (size) => fitPicture(context, fit, size),
    table: [
      ["bytes", "measured_seconds", "fitted_seconds", "residual", "algbw", "busbw"],
      ...points.map(({ bytes, seconds, fitted, algbw, busbw }, at) => [
        bytes,
        seconds,
        fitted,
        residuals[at] ?? 0,
        algbw,
        busbw,
      ]),
    ],
  };
}

export function fitView(context: ViewContext, fit: Calibration): TemplateResult {
  const [size, measure] = [context.sizeOf("fit"), shownMeasure(context)];
  const rows = pointRows(fit);
  return html`<div class="card panel fit-panel">
    <div class="panel-bar tabs">${tab(context, msg`Time`, measure === "time", { measure: "time" })}${tab(context, "busbw", measure === "busbw", { measure: "busbw" })}</div>
    <p>${fitText(fit)}</p>
    ${fit.warnings.map((warning) => html`<p class="problem">${warning}</p>`)}
    <div class="chart" data-measure="fit"><svg class="picture" role="img" aria-label=${msg`The measured times, the fit and the residuals. The table below has the same data.`}>${size.width > 0 ? fitPicture(context, fit, size) : nothing}</svg></div>
    <div class="scrolls" tabindex="0" role="group" aria-label=${msg`Measurements`}><table class="results">
      <thead><tr>${POINT_COLUMNS.map((name) => html`<th scope="col" class=${classOf(name)}>${name}</th>`)}</tr></thead>
      <tbody>${rows.slice(0, MOST_ROWS).map(([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell, at) => html`<td class=${classOf(POINT_COLUMNS[at + 1])}>${cell}</td>`)}</tr>`)}</tbody>
    </table>${rows.length > MOST_ROWS ? html`<p class="faint">${msg`and ${plural(rows.length - MOST_ROWS, "{0} more row", "{0} more rows")}`}</p>` : nothing}</div>
  </div>`;
}

function fitPicture(context: Reader, fit: Calibration, { width, height }: Size): unknown {
  const [measured, fitted] = fit.curves;
  const chart = {
    series: fitted ? [{ ...fitted, title: msg`Fit` }] : [],
    lowerBound: [],
    beyond: [],
    crossovers: [],
    current: 0,
  };
  const overlays = { measure: shownMeasure(context), measured, formatter: context.formatter };
  const plot = plotOf(chart, "size", { width, height: height - STRIP }, overlays);
  if (!plot) return nothing;
  const changes = fit.changes.map(
    (bytes) =>
      svg`<path class="change" d="M${plot.x(bytes) - 6} ${plot.top}V${plot.bottom}" /><text class="small" x=${plot.x(bytes) - 10} y=${plot.top + 24} text-anchor="end">${msg`change`}</text>`,
  );
  return svg`${changes}${chartPicture(plot)}${residuals(fit, plot, height - STRIP / 2)}`;
}

function residuals(
  { points, residuals: all }: Calibration,
  { x, left, right }: Plot,
  middle: number,
): unknown {
  const most = all.reduce((largest, residual) => Math.max(largest, Math.abs(residual)), 0.05);
  const bars = points.map(
    ({ bytes }, at) => `M${x(bytes)} ${middle}v${(-(all[at] ?? 0) / most) * (STRIP / 2 - 6)}`,
  );
  return svg`<path class="baseline" d="M${left} ${middle}H${right}" /><path class="residual" d=${bars.join("")} />
    <text class="small" x=${left - 6} y=${middle - STRIP / 2 + 12} text-anchor="end">+${format.percent(most)}</text>
    <text class="small" x=${right + 7} y=${middle + 4}>${msg`residuals`}</text>`;
}
