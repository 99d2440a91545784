// Any view as an SVG file, with the simulations that it needs.

import { withConventions } from "../conventions.js";
import { joined, msg, plural, stopped, type Words } from "../core/msg.js";
import type { MapAxes, Ranking, SimulationReport, Trace } from "../core/types.js";
import * as format from "../format/index.js";
import { drawnScenario, type Model, orThrow, snapshotOf, stepsOf } from "../model/model.js";
import type { Settings } from "../model/settings.js";
import { beforeImpairments, shownOverlay } from "../model/synthesis.js";
import type { View } from "../model/view-keys.js";
import { nameIn } from "../model/written.js";
import { svg } from "../text/templates.js";
import { cellsOf, keyOf, mapPicture, rankingTasks, remarksOn } from "../views/cost/map-picture.js";
import { layOut, roomFor } from "../views/network/layout.js";
import { networkPicture } from "../views/network/picture.js";
import { runsOf, type Scene } from "../views/run.js";
import { AXIS_HEIGHT, laneNames } from "../views/timeline/lanes.js";
import { modelledPicture } from "../views/timeline/modelled.js";
import { traceRemark } from "../views/trace/bar.js";
import { type CallOptions, runTask } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";
import { perform } from "../workers/tasks.js";
import { charted, chartSvg } from "./chart.js";
import { prepareOverlay } from "./overlay.js";
import { preparePattern } from "./pattern.js";
import { exportedTrace, stageSvg } from "./stage.js";
import { type Appearance, SLIDE, slide } from "./svg.js";
import { liveTimelineSvg, raceTimelineSvg } from "./timeline.js";

function titleOf({ algorithm, cost }: Model, { simulation }: SimulationReport): Words {
  const without = cost.ignored.includes("fault") ? msg`, without the fault` : "";
  // A title has one line, which a long list of options would overrun.
  const topology = cost.topology.length > 32 ? nameIn(cost.topology) : cost.topology;
  return msg`${algorithm.title} on ${plural(cost.ranks, "{0} rank", "{0} ranks")} over ${topology}: ${format.seconds(simulation.seconds)} in the network model${without}`;
}

function networkSvg(
  model: Model,
  simulationReport: SimulationReport,
  step: number,
  appearance: Appearance,
  trace?: Trace,
): string {
  const { bottleneck, bottleneckLink: link } = simulationReport.simulation;
  const loads = step > 0 ? orThrow(snapshotOf({ scenario: drawnScenario(model) }, step)).loads : null;
  return slide(
    titleOf(model, simulationReport),
    [
      trace
        ? traceRemark(trace, model.recordedRun?.recording.helpers ?? [])
        : loads
          ? msg`The links in step ${step}.`
          : bottleneck,
    ],
    appearance,
    (size) => {
      const drawing = perform({ verb: "drawing", scenario: model.scenario, ...roomFor(size) });
      const layout = layOut(drawing, size, appearance.formatter);
      const marked = loads || trace ? undefined : link?.name;
      return networkPicture(layout, loads ?? simulationReport.loads, marked, (_, draw) => draw(), trace);
    },
  );
}

function timelineSvg(
  model: Model,
  simulationReport: SimulationReport,
  before: SimulationReport | undefined,
  appearance: Appearance,
): string {
  const parts = format
    .parts(simulationReport.simulation)
    .map(({ name, seconds }) => joined([name, format.seconds(seconds)], " "));
  return slide(
    titleOf(model, simulationReport),
    [msg`On the critical path: ${joined(parts, ", ")}.`],
    appearance,
    (size) => {
      const names = laneNames(model.recordedRun, simulationReport.timeline.rows, size.height - AXIS_HEIGHT);
      const pitch = (size.height - AXIS_HEIGHT) / names.length;
      return svg`${names.map((name, lane) => svg`<text class="small" y=${AXIS_HEIGHT + (lane + 0.5) * pitch + 4}>${name}</text>`)}
      <g transform="translate(64 0)">${modelledPicture(simulationReport, { ...size, width: size.width - 64 }, appearance.formatter, before)}</g>`;
    },
  );
}

async function rankingsOf(
  model: Model,
  axes: MapAxes,
  { signal, onProgress }: CallOptions,
): Promise<Ranking[]> {
  const [tasks, rankings] = [rankingTasks(model, axes), [] as Ranking[]];
  for (const task of tasks) {
    rankings.push(await inTools(task, signal));
    onProgress?.(rankings.length / tasks.length);
  }
  return rankings;
}

function mapSvg(
  model: Model,
  settings: Settings,
  axes: MapAxes,
  rankings: Ranking[],
  appearance: Appearance,
): string {
  const [chooser, library] = model.catalogue.libraries.find(([name]) => name === settings.map) ?? [];
  const map = { ...axes, rankings, chooser, catalogue: model.catalogue };
  const names = keyOf(map, cellsOf(map, SLIDE)).map(({ short, title }) =>
    stopped(joined([short, title], ": ")),
  );
  const where =
    model.timing === "network"
      ? msg`on ${model.cost.topology}, in the network model`
      : msg`in the textbook model`;
  return slide(
    joined([library ? msg`${library}’s choice` : msg`The fastest`, where], " "),
    [...names, ...remarksOn(map, model.timing)],
    appearance,
    (size) => mapPicture(map, cellsOf(map, size), size),
  );
}

/** Does the simulations that a view needs, and gives the function that draws it. */
async function prepared(
  scene: Scene,
  view: View,
  appearance: Appearance,
  options: CallOptions,
): Promise<() => string> {
  const { model, settings, clock, live } = scene;
  if (view === "cost" && settings.axis === "map") {
    const axes = await inTools({ verb: "mapAxes", scenario: model.scenario }, options.signal);
    const rankings = await rankingsOf(model, axes, options);
    return () => mapSvg(model, settings, axes, rankings, appearance);
  }
  if (view === "cost") {
    const chart = await charted(model, settings, true, options);
    return () => chartSvg(model, chart, appearance);
  }
  if (view === "pattern") return preparePattern(scene, appearance, options.signal);
  const trace = view === "timeline" ? undefined : await exportedTrace(scene, options.signal);
  if (view !== "network" && view !== "timeline") return () => stageSvg(scene, appearance, { trace });
  const runs = view === "timeline" && model.recordedRun ? runsOf(scene) : [];
  const [run, race] = [runs[0], runs[0]?.racing?.race];
  if (race) return () => raceTimelineSvg(model, runs, race, appearance);
  if (run?.live) return () => liveTimelineSvg(run, settings, appearance);
  const report = await runTask({ verb: "simulationReport", scenario: model.scenario }, options);
  if (view === "network" && shownOverlay(model, settings))
    return prepareOverlay(scene, titleOf(model, report), appearance, options);
  const steps = stepsOf({ ...model, compared: null, race: undefined }, settings);
  if (view === "network")
    return () => networkSvg(model, report, live ? 0 : Math.min(clock.step, steps), appearance, trace);
  const scenario = beforeImpairments(model);
  const before = scenario && (await runTask({ verb: "simulationReport", scenario }, options));
  return () => timelineSvg(model, report, before, appearance);
}

/** The picture of a view of the scene. Those that have none of their own show the stage. */
export async function pictureSvg(
  scene: Scene,
  view: View,
  appearance: Appearance,
  options: CallOptions = {},
): Promise<string> {
  return withConventions(scene.settings, await prepared(scene, view, appearance, options));
}
