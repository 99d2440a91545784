import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { msg } from "../../core/msg.js";
import { withoutKeys } from "../../core/prepared.js";
import type { Ranking } from "../../core/types.js";
import { IMPAIRMENT_KEYS } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { AsyncTask } from "../../model/async-tasks.js";
import { healthy } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import {
  type Cell,
  cellsOf,
  keyOf,
  mapPicture,
  rankingTasks,
  remarksOn,
  type WinnerMap,
} from "../cost/map-picture.js";
import { toBytes, toRanks } from "../picks.js";
import { waiting } from "../waiting.js";

/** Asks for the cells from the fewest ranks up, and for no more until the first unknown one has come. */
export function mapView(context: ViewContext): TemplateResult {
  const { model, settings, asyncTask, sizeOf } = context;
  const asked = asyncTask(
    { verb: "mapAxes", scenario: model.scenario },
    { groupKey: "mapAxes", isHeavy: false },
  );
  // The last axes stand in, so that a cell that was just pressed keeps the focus.
  const [axes, size] = [asked?.result ?? asked?.earlier, sizeOf("map")];
  if (!axes || asked?.error)
    return html`<div class="chart" data-measure="map"></div>${waiting(asked, msg`Simulating the map`)}`;
  let pending: AsyncTask<Ranking> | undefined;
  const rankings = rankingTasks(model, axes).map((task) => {
    const key = {
      ...task,
      scenario: withoutKeys(task.scenario, ["bytes", ...IMPAIRMENT_KEYS]),
    };
    const cell = asyncTask(task, { key, isHeavy: true, isDeferred: pending !== undefined || !asked?.result });
    if (!cell?.result) pending ??= cell;
    return cell?.result;
  });
  const chooser = model.catalogue.libraries.find(([name]) => name === settings.map)?.[0];
  const map: WinnerMap = { ...axes, rankings, chooser, catalogue: model.catalogue };
  const [known, cells] = [rankings.filter(Boolean).length, cellsOf(map, size)];
  const draw = (): unknown =>
    size.height > 0 && axes.ranks.length > 0
      ? html`<svg class="picture" aria-hidden="true">${mapPicture(map, cells, size)}</svg>${cells.map((cell) => button(context, cell, chooser))}`
      : nothing;
  const names = keyOf(map, cells).filter(({ short, title }) => short !== context.formatter(title));
  return html`<div class="chart" data-measure="map" role="group" aria-label=${msg`Map of winners`}>${guard([model, axes, size, known, chooser], draw)}</div>
    ${waiting(pending, msg`Simulating the map`, (known + (pending?.share ?? 0)) / rankings.length)}
    <p class="legend wrapping"><span>${names.map(({ short, title }) => html`<b>${short}</b>&nbsp;${title}. `)}
      ${remarksOn(map, model.timing).map((remark) => html`${remark} `)}${switcher(context)}</span></p>`;
}

function switcher({ model, shows, change }: ViewContext): TemplateResult | typeof nothing {
  const other = format.otherModel(model.timing);
  return shows("timing") && shows("rivals")
    ? html`<button class="invitation" @click=${() => change({ timing: other === model.cost.timing ? null : other })}>${other === "network" ? msg`Use the network model` : msg`Use the textbook model`}</button>`
    : nothing;
}

/** A real button over a cell, which loads it into the other views. */
function button(
  { choose, shows }: ViewContext,
  { ranks, bytes, entry, box, words }: Cell,
  library?: string,
): TemplateResult {
  const place = (element?: Element): void => {
    if (element instanceof HTMLElement)
      for (const [side, pixels] of Object.entries(box)) element.style.setProperty(side, `${pixels}px`);
  };
  const load = (): void =>
    choose(["ranks", "bytes", "algorithm"], (from) => ({
      ...(shows("ranks") && toRanks(from, ranks)),
      ...(shows("bytes") && toBytes(from, bytes)),
      ...(shows("algorithm") && {
        algorithm: entry.algorithm,
        library: library ?? null,
        program: null,
        python: null,
        schedule: null,
      }),
      // The map is made without these, and its winner should win in the other views too.
      ...Object.fromEntries(IMPAIRMENT_KEYS.filter(shows).map((key) => [key, null])),
      ...(from.model.timing === "network" && healthy(from.model.scenario) && { timing: "network" }),
      step: null,
    }));
  return html`<button ${ref(place)} class="map-cell" title=${words} aria-label=${words} @click=${load}></button>`;
}
