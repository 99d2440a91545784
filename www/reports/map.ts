import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { msg } from "../core/msg.js";
import { withoutKeys } from "../core/prepared.js";
import type { Ranking } from "../core/types.js";
import { IMPAIRMENT_KEYS } from "../core/types.js";
import * as format from "../format/index.js";
import type { AsyncTask } from "../model/async-tasks.js";
import { mapAxesOf, orThrow, rankingTasks } from "../model/model.js";
import { healthy } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "../views/context.js";
import {
  type Cell,
  cellsOf,
  keyOf,
  mapPicture,
  remarksOn,
  type WinnerMap,
} from "../views/cost/map-picture.js";
import { toBytes, toRanks } from "../views/picks.js";
import { waiting } from "../views/waiting.js";

/** Asks for the cells from the fewest ranks up, and for no more until the first unknown one has come. */
export function mapView(context: Ready): TemplateResult {
  const { model, settings, asyncTask, sizeOf } = context;
  const [axes, size] = [orThrow(mapAxesOf(model, null)), sizeOf("map")];
  let pending: AsyncTask<Ranking> | undefined;
  const rankings = rankingTasks(model).map((task) => {
    const key = {
      ...task,
      scenario: withoutKeys(task.scenario, ["bytes", ...IMPAIRMENT_KEYS]),
    };
    const cell = asyncTask(task, { key, isHeavy: true, isDeferred: pending !== undefined });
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
  return html`<div class="chart" data-measure="map" role="group" aria-label=${msg`Map of winners`}>${guard([model, size, known, chooser], draw)}</div>
    ${waiting(pending, msg`Simulating the map`, (known + (pending?.share ?? 0)) / rankings.length)}
    <p class="legend wrapping"><span>${names.map(({ short, title }) => html`<b>${short}</b>&nbsp;${title}. `)}
      ${remarksOn(map, model.timing).map((remark) => html`${remark} `)}${switcher(context)}</span></p>`;
}

function switcher({ model, shows, change }: Ready): TemplateResult | typeof nothing {
  const other = format.otherModel(model.timing);
  return shows("timing") && shows("rivals")
    ? html`<button class="invitation" @click=${() => change({ timing: other === model.cost.timing ? null : other })}>${other === "network" ? msg`Use the network model` : msg`Use the textbook model`}</button>`
    : nothing;
}

/** A real button over a cell, which loads it into the other views. */
function button(
  { choose, shows }: Ready,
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
        schedule: null,
      }),
      // The map is made without these, and its winner should win in the other views too.
      ...Object.fromEntries(IMPAIRMENT_KEYS.filter(shows).map((key) => [key, null])),
      ...(from.model.timing === "network" && healthy(from.model.scenario) && { timing: "network" }),
      step: null,
    }));
  return html`<button ${ref(place)} class="map-cell" title=${words} aria-label=${words} @click=${load}></button>`;
}
