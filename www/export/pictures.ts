// Any view as an SVG file, with the simulations that it needs.

import { adoptConventions, conventions } from "../conventions.js";
import type { Ranking, SimulationReport } from "../core/types.js";
import * as format from "../format/index.js";
import { healthy } from "../model/impairments.js";
import {
  drawingOf,
  type Model,
  mapAxesOf,
  orThrow,
  rankingTasks,
  snapshotOf,
  stepsOf,
} from "../model/model.js";
import type { Settings } from "../model/settings.js";
import type { View } from "../model/view-keys.js";
import { nothing, svg } from "../text/templates.js";
import { cellsOf, keyOf, mapPicture, remarksOn } from "../views/cost/map-picture.js";
import { layOut } from "../views/network/layout.js";
import { highlight, idleCables, lanes, spots } from "../views/network/picture.js";
import { runsOf, type Scene } from "../views/run.js";
import { AXIS_HEIGHT, laneNames, modelledPicture } from "../views/timeline/modelled.js";
import { type CallOptions, investigate } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";
import { charted, chartSvg } from "./chart.js";
import { stageSvg } from "./stage.js";
import { type Palette, SLIDE, slide } from "./svg.js";
import { liveTimelineSvg, raceTimelineSvg } from "./timeline.js";

function titleOf({ algorithm, cost }: Model, { simulation }: SimulationReport): string {
  const without = cost.ignored.includes("fault") ? ", without the fault" : "";
  return `${algorithm.title} on ${format.counted(cost.ranks, "rank")} over ${cost.topology}: ${format.seconds(simulation.seconds)} in the network model${without}`;
}

function networkSvg(
  model: Model,
  simulationReport: SimulationReport,
  step: number,
  palette: Palette,
): string {
  const { bottleneck, bottleneckLink: link } = simulationReport.simulation;
  const loads = step > 0 ? orThrow(snapshotOf(model, step)).loads : null;
  return slide(
    titleOf(model, simulationReport),
    [loads ? `The links in step ${step}.` : bottleneck],
    palette,
    (size) => {
      const layout = layOut(orThrow(drawingOf(model, size.width / size.height)), size);
      return [
        idleCables(layout),
        link && !loads ? highlight(layout, link.name) : nothing,
        lanes(layout, loads ?? simulationReport.loads),
        spots(layout),
      ];
    },
  );
}

function timelineSvg(
  model: Model,
  simulationReport: SimulationReport,
  before: SimulationReport | undefined,
  palette: Palette,
): string {
  const parts = format
    .parts(simulationReport.simulation)
    .map(({ name, seconds }) => `${name} ${format.seconds(seconds)}`);
  return slide(
    titleOf(model, simulationReport),
    [`On the critical path: ${parts.join(", ")}.`],
    palette,
    (size) => {
      const names = laneNames(
        model.recordedRun?.recording,
        simulationReport.timeline.rows,
        size.height - AXIS_HEIGHT,
      );
      const pitch = (size.height - AXIS_HEIGHT) / names.length;
      return svg`${names.map((name, lane) => svg`<text class="small" y=${AXIS_HEIGHT + (lane + 0.5) * pitch + 4}>${name}</text>`)}
      <g transform="translate(64 0)">${modelledPicture(simulationReport, { ...size, width: size.width - 64 }, before)}</g>`;
    },
  );
}

async function mapSvg(
  model: Model,
  settings: Settings,
  palette: Palette,
  { signal, onProgress }: CallOptions,
): Promise<string> {
  const [tasks, rankings] = [rankingTasks(model), [] as Ranking[]];
  for (const task of tasks) {
    rankings.push(await inTools(task, signal));
    onProgress?.(rankings.length / tasks.length);
  }
  adoptConventions(settings, conventions.translator);
  const [chooser, library] = model.catalogue.libraries.find(([name]) => name === settings.map) ?? [];
  const map = { ...orThrow(mapAxesOf(model, null)), rankings, chooser, catalogue: model.catalogue };
  const names = keyOf(map, cellsOf(map, SLIDE)).map(({ short, title }) => `${short}: ${title}.`);
  const where =
    model.timing === "network" ? `on ${model.cost.topology}, in the network model` : "in the textbook model";
  return slide(
    `${library ? `${library}’s choice` : "The fastest"} ${where}`,
    [...names, ...remarksOn(map, model.timing)],
    palette,
    (size) => mapPicture(map, cellsOf(map, size), size),
  );
}

/** The picture of a view of the scene. Those that have none of their own show the stage. */
export async function pictureSvg(
  scene: Scene,
  view: View,
  palette: Palette,
  options: CallOptions = {},
): Promise<string> {
  const [{ model, settings, clock, live }, { translator }] = [scene, conventions];
  // Another element may have been drawn during a simulation.
  const simulated = async <Result>(work: Promise<Result>): Promise<Result> =>
    work.finally(() => adoptConventions(settings, translator));
  adoptConventions(settings, translator);
  if (view === "cost" && settings.axis === "map") return mapSvg(model, settings, palette, options);
  if (view === "cost")
    return chartSvg(model, await simulated(charted(model, settings, true, options)), palette);
  if (view !== "network" && view !== "timeline") return stageSvg(scene, palette);
  const runs = view === "timeline" && model.recordedRun ? runsOf(scene) : [];
  if (runs[0]?.racing) return raceTimelineSvg(model, runs, runs[0].racing.race, palette);
  if (runs[0]?.live) return liveTimelineSvg(runs[0], settings, palette);
  const [simulationReport, fields] = [
    await simulated(investigate({ verb: "simulationReport", fields: model.fields }, options)),
    healthy(model.fields),
  ];
  const steps = stepsOf({ ...model, compared: null, race: undefined }, settings);
  if (view === "network")
    return networkSvg(model, simulationReport, live ? 0 : Math.min(clock.step, steps), palette);
  return timelineSvg(
    model,
    simulationReport,
    fields && (await simulated(investigate({ verb: "simulationReport", fields }, options))),
    palette,
  );
}
