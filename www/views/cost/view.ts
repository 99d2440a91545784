import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { AllreduceError, reasonOf } from "../../core/errors.js";
import type { Cost, Survey } from "../../core/types.js";
import * as format from "../../format/index.js";
import { chartOf, marksTask, ncclOf, neverEnds, unlessRefused } from "../../model/model.js";
import type { Study } from "../../model/studies.js";
import { axisOf, measureOf } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { Ready } from "../context.js";
import { textOf } from "../controls.js";
import { toRanks } from "../picks.js";
import { split } from "../split.js";
import { waiting } from "../waiting.js";
import { chartPicture, crossoverText, type Plot, placeText, plotOf, seriesName } from "./chart.js";

const MOST_DRAGGED_RANKS = 32;
/** The points are some two dozen simulations, which on more ranks than this take longer than a frame. */
const MOST_LIGHT_RANKS = 16;

export function costView(context: Ready): TemplateResult {
  const { model, settings, study } = context;
  const [axis, measure, size] = [axisOf(settings), measureOf(settings), context.sizeOf("chart")];
  if (neverEnds(model)) return html`<p class="notice">This schedule never ends, so it has no cost.</p>`;
  const chart = chartOf(model, axis);
  const survey = study({ verb: "survey", fields: model.fields });
  // The points do not depend on where the marker is, so dragging it keeps them.
  const task = marksTask(model, axis);
  const key = [
    { ...task, fields: task.fields.filter(([name]) => name !== (axis === "size" ? "bytes" : "")) },
  ];
  const marks = study(task, {
    key,
    isDeferred: !survey?.result,
    isHeavy: model.cost.ranks > MOST_LIGHT_RANKS,
  });
  const estimate = settings.nccl ? ncclOf(model, settings.nccl) : undefined;
  const nccl = unlessRefused(estimate)?.[axis === "size" ? "bySize" : "byRanks"];
  const draw = (): unknown => {
    if (size.width === 0) return nothing;
    const plot = plotOf(chart, axis, size, {
      measure,
      marks: marks?.result,
      nccl,
      measured: axis === "size" ? model.measured : undefined,
    });
    if (!plot) return html`<p class="notice">Nothing here takes any time, so there is no curve to draw.</p>`;
    const times = chart.series.map(
      ({ current }, index) =>
        `${seriesName(chart, index)} ${current === null ? "does not apply" : format.seconds(current)}`,
    );
    const label = [
      `Time against ${axis}. At ${placeText(axis, chart.current)}: ${times.join(", ")}`,
      ...chart.crossovers.slice(-6).map((each) => crossoverText(chart, axis, each)),
    ];
    return html`<svg class="picture" role="img" aria-label=${label.join(". ")}>${chartPicture(plot)}</svg>${slider(context, plot)}`;
  };
  return html`<div class="chart" data-measure="chart">${guard([chart, size, settings.hide, measure, marks?.result, nccl], draw)}</div>
    ${estimate ? html`<p class="numbers" role="status">${estimate instanceof AllreduceError ? `NCCL: ${reasonOf(estimate)}` : `NCCL’s own estimate, not a prediction: ${estimate.choice}, ${format.seconds(estimate.seconds)}, assuming ${estimate.assumptions}.`}</p>` : nothing}
    ${waiting(marks, "Simulating points")}
    ${context.shows("formula") ? guard([model.cost, survey?.result, survey?.error], () => formula(model.cost, survey)) : nothing}`;
}

/** Sizes go 1, 1.25, 1.5, 1.75, 2, 2.5, …, so that dragging lands on round ones. */
const sizeAt = (notch: number): number => Math.round(2 ** Math.floor(notch / 4) * (1 + (notch % 4) / 4));
const notchOf = (bytes: number): number =>
  4 * Math.floor(Math.log2(bytes)) + Math.round((bytes / 2 ** Math.floor(Math.log2(bytes)) - 1) * 4);

/** An unseen native slider over the plot, which gives dragging, keys and a screen reader's control at once. */
function slider(context: Ready, { chart, axis, x, left }: Plot): TemplateResult | typeof nothing {
  const { shows, change } = context;
  if (!shows(axis === "size" ? "bytes" : "ranks") || !shows("marker")) return nothing;
  const [least, most] = x.domain;
  const end = axis === "size" ? most : Math.max(MOST_DRAGGED_RANKS, chart.current);
  // Ranks use a log scale too, in notches fine enough to reach each number.
  const toNotch = axis === "size" ? notchOf : (ranks: number): number => Math.round(Math.log2(ranks) * 32);
  const here = Math.max(chart.current, least);
  const onInput = (event: Event): void => {
    const notch = Number(textOf(event));

    const nudge = notch - toNotch(here);
    const ranks = Math.abs(nudge) === 1 ? here + nudge : Math.round(2 ** (notch / 32));
    if (axis === "size") change({ bytes: format.bytes(sizeAt(notch)).replace(" ", "") });
    else if (ranks !== here) change(toRanks(context, ranks));
  };
  const place = (element?: Element): void => {
    if (element instanceof HTMLElement)
      Object.assign(element.style, { left: `${left}px`, width: `${x(end) - left}px` });
  };
  return html`<input ${ref(place)} class="drag" type="range" aria-label=${axis === "size" ? "Size on the chart" : "Ranks on the chart"} aria-valuetext=${placeText(axis, chart.current)}
    min=${toNotch(least)} max=${toNotch(end)} .value=${live(String(toNotch(here)))} @input=${onInput} />`;
}

function formula(cost: Cost, survey: Study<Survey> | undefined): TemplateResult {
  const simulation = survey?.result?.simulation;
  const simulated = simulation ? format.seconds(simulation.seconds) : survey?.error ? "–" : "…";
  const [{ shortcut }, onLinks] = [cost.formula, simulation?.shortcut];
  const alsoOnLinks =
    shortcut && onLinks && format.seconds(onLinks) !== format.seconds(shortcut.seconds)
      ? `; ◇ ${format.seconds(onLinks)}`
      : "";
  const { letters, numbers } = format.formula(cost);
  const { startup, transfer, combine, symbols, seconds, accuracy } = cost.formula;
  const isExact = accuracy === "exact";
  const ratio =
    cost.lowerBound > 0
      ? html`<br />${format.significant(cost.seconds / cost.lowerBound, 3)} × the lower bound`
      : "";
  const parts = [
    { name: "start-up", ...startup },
    { name: "transfer", ...transfer },
    { name: "combining", ...combine },
  ].filter((part) => part.seconds > 0);
  const differs = cost.exact !== null && format.seconds(cost.exact) !== format.seconds(cost.seconds);
  const where = symbols.map(
    ({ letter, value, meaning }) => html`<abbr title=${meaning}>${letter}</abbr>&nbsp;=&nbsp;${value}`,
  );
  return html`<div class="formula">
    <p class="total"><strong>${format.seconds(cost.seconds)}</strong> <span>Textbook model, topology ignored${ratio}</span>
      <span class="simulated">◇ Network<br /><b>${simulated}</b></span></p>
    <p class="letters">${format.RELATIONS[accuracy]}${letters}${where.map((each, index) => html`<span class="faint">${index === 0 ? ", with " : ", "}${each}</span>`)}</p>
    <p class="numbers">${numbers}${isExact ? "" : ` = ${format.seconds(seconds)}`}</p>
    ${shortcut ? html`<p class="numbers shortcut">Shortcut for large ${format.inLetters("P")}: ${format.shortcut(shortcut)}${alsoOnLinks}</p>` : nothing}
    ${differs ? html`<p class="numbers">Cut into whole elements, it takes ${format.seconds(cost.exact ?? 0)}.</p>` : nothing}
    ${isExact ? split(parts) : nothing}
  </div>`;
}
