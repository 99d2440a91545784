// Any view as an SVG file, with the simulations that it needs.

import { adoptConventions, conventions } from "../conventions.js";
import type { Contest, Survey } from "../core/types.js";
import * as format from "../format/index.js";
import {
  contestTasks,
  drawingOf,
  type Model,
  mapAxesOf,
  marksTask,
  ncclOf,
  orThrow,
  snapshotOf,
  stepsOf,
} from "../model/model.js";
import type { Settings } from "../model/settings.js";
import { healthy } from "../model/troubles.js";
import { axisOf, measureOf, stepOf, viewOf } from "../model/view-keys.js";
import { nothing, svg } from "../text/templates.js";
import { cellsOf, keyOf, mapPicture } from "../views/cost/map-picture.js";
import { layOut } from "../views/network/layout.js";
import { highlight, idleCables, lanes, spots } from "../views/network/picture.js";
import { AXIS_HEIGHT, laneNames, modelledPicture } from "../views/timeline/modelled.js";
import { type CallOptions, investigate } from "../workers/analyse.js";
import { chartSvg, file, MARGIN, type Palette, SLIDE, stageSvg } from "./svg.js";

const BODY = { width: SLIDE.width - 2 * MARGIN, height: SLIDE.height - 92 };

function slide(title: string, remark: string, palette: Palette, body: unknown): string {
  return file(
    title,
    palette,
    svg`<text class="faint" x=${MARGIN} y="55" font-size="14">${remark}</text><g transform="translate(${MARGIN} 68)">${body}</g>`,
  );
}

function titleOf({ algorithm, cost }: Model, { simulation }: Survey): string {
  return `${algorithm.title} on ${format.counted(cost.ranks, "rank")} over ${cost.topology}: ${format.seconds(simulation.seconds)} in the network model`;
}

function networkSvg(model: Model, survey: Survey, step: number, palette: Palette): string {
  const layout = layOut(orThrow(drawingOf(model, BODY.width / BODY.height)), BODY);
  const { bottleneck, bottleneckLink: link } = survey.simulation;
  const loads = step > 0 ? orThrow(snapshotOf(model, step)).loads : null;
  const body = [
    idleCables(layout),
    link && !loads ? highlight(layout, link.name) : nothing,
    lanes(layout, loads ?? survey.loads),
    spots(layout),
  ];
  return slide(titleOf(model, survey), loads ? `The links in step ${step}.` : bottleneck, palette, body);
}

function timelineSvg(model: Model, survey: Survey, before: Survey | undefined, palette: Palette): string {
  const names = laneNames(model.take?.film, survey.timeline.rows, BODY.height - AXIS_HEIGHT);
  const pitch = (BODY.height - AXIS_HEIGHT) / names.length;
  const parts = format
    .parts(survey.simulation)
    .map(({ name, seconds }) => `${name} ${format.seconds(seconds)}`);
  const body = svg`${names.map((name, lane) => svg`<text class="small" y=${AXIS_HEIGHT + (lane + 0.5) * pitch + 4}>${name}</text>`)}
    <g transform="translate(64 0)">${modelledPicture(survey, { ...BODY, width: BODY.width - 64 }, before)}</g>`;
  return slide(titleOf(model, survey), `On the critical path: ${parts.join(", ")}.`, palette, body);
}

async function mapSvg(
  model: Model,
  settings: Settings,
  palette: Palette,
  { signal, onProgress }: CallOptions,
): Promise<string> {
  const [tasks, contests] = [contestTasks(model), [] as Contest[]];
  for (const task of tasks) {
    contests.push(await investigate(task, { signal }));
    onProgress?.(contests.length / tasks.length);
  }
  adoptConventions(settings, conventions.translator);
  const [chooser, library] = model.catalogue.libraries.find(([name]) => name === settings.map) ?? [];
  const map = { ...orThrow(mapAxesOf(model, null)), contests, chooser, catalogue: model.catalogue };
  const cells = cellsOf(map, BODY);
  const names = keyOf(map, cells).map(({ short, title }) => `${short}: ${title}`);
  return slide(
    `${library ? `${library}’s choice` : "The fastest"} on ${model.cost.topology}, in the network model`,
    names.join("; "),
    palette,
    mapPicture(map, cells, BODY),
  );
}

/** The picture of the view that the settings name, or else of the stage. */
export async function pictureSvg(
  model: Model,
  settings: Settings,
  palette: Palette,
  options: CallOptions = {},
): Promise<string> {
  const { translator } = conventions;
  // Another element may have been drawn during a simulation.
  const simulated = async <Result>(work: Promise<Result>): Promise<Result> =>
    work.finally(() => adoptConventions(settings, translator));
  adoptConventions(settings, translator);
  const [view, axis, step] = [
    viewOf(settings),
    axisOf(settings),
    Math.min(stepOf(settings), stepsOf({ ...model, compared: null })),
  ];
  if (view === "cost" && settings.axis === "map") return mapSvg(model, settings, palette, options);
  if (view === "cost") {
    const nccl = settings.nccl
      ? orThrow(ncclOf(model, settings.nccl))[axis === "size" ? "bySize" : "byRanks"]
      : undefined;
    const marks = await simulated(investigate(marksTask(model, axis), options));
    return chartSvg(
      model,
      axis,
      { measure: measureOf(settings), marks, nccl, measured: axis === "size" ? model.measured : undefined },
      palette,
    );
  }
  if (view !== "network" && view !== "timeline")
    return stageSvg(model, { step, progress: 1, isAtRest: true }, palette);
  const [survey, fields] = [
    await simulated(investigate({ verb: "survey", fields: model.fields }, options)),
    healthy(model.fields),
  ];
  if (view === "network") return networkSvg(model, survey, step, palette);
  return timelineSvg(
    model,
    survey,
    fields && (await simulated(investigate({ verb: "survey", fields }, options))),
    palette,
  );
}
