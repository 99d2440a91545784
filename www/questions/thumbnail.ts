// A question's picture, drawn from its scenario by the code of the view that it stands for.

import { buildModel, chartOf, drawingOf, orThrow, requestOf, snapshotOf } from "../model/model.js";
import { scenarioOf } from "../model/settings.js";
import { overlayOf, stepOf } from "../model/view-keys.js";
import type { Formatter } from "../text/templates.js";
import type { Size } from "../views/context.js";
import { chartPicture, plotOf, simplified } from "../views/cost/chart.js";
import { layOut, roomFor } from "../views/network/layout.js";
import { networkPicture } from "../views/network/picture.js";
import { explained, overlayTask } from "../views/overlays/explain.js";
import { divided, panesOf, panesPicture } from "../views/overlays/panes.js";
import { frameOf } from "../views/pattern/frame.js";
import { patternPicture } from "../views/pattern/picture.js";
import { patternTask } from "../views/pattern/task.js";
import { summationTree } from "../views/reports/floats.js";
import { geometryOf, stagePicture } from "../views/stage/picture.js";
import { modelledPicture } from "../views/timeline/modelled.js";
import { lanesOf, timelinePicture } from "../views/training/timeline.js";
import { runTask } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";
import { timeStep } from "../workers/training.js";
import type { Question } from "./questions.js";

/** Each is drawn at this size, and scaled to its card. */
export const THUMBNAIL: Size = { width: 336, height: 196 };

export type Thumbnail = (formatter: Formatter) => unknown;

export async function thumbnailOf({ settings, picture }: Question, signal: AbortSignal): Promise<Thumbnail> {
  if (picture === "step") {
    const step = await timeStep({ fields: scenarioOf(settings) }, undefined, { signal });
    return (formatter) => timelinePicture(lanesOf(step, THUMBNAIL, formatter));
  }
  const model = await buildModel(requestOf(scenarioOf(settings), { rivals: settings.rivals ?? "" }), signal);
  const [{ scenario, recordedRun }, step, size] = [model, stepOf(settings), THUMBNAIL];
  if (picture === "chart") {
    const { chart, drawn } = simplified({ ...chartOf(model, "size"), current: 0 });
    return (formatter) => {
      const plot = plotOf(chart, "size", size, { measure: "time", drawn, formatter });
      return plot && chartPicture(plot);
    };
  }
  if (picture === "sum") {
    const [own] = (await inTools({ verb: "rounding", scenario, element: 0 }, signal)).summations;
    return () => own && summationTree(own.tree, size);
  }
  if (picture === "pattern") {
    const pattern = await inTools(patternTask(model, size), signal);
    return (formatter) => patternPicture(frameOf(pattern, size, formatter), formatter);
  }
  if (picture === "stage" && recordedRun) {
    // With its messages halfway, so that the picture shows what moves.
    const position = { step: step || 1, progress: 0.5, isAtRest: false };
    const run = { recordedRun, position, layout: "algorithm" } as const;
    return (formatter) => stagePicture(run, geometryOf(run, size, formatter), (_, draw) => draw());
  }
  if (picture === "overlay") {
    const task = overlayTask(model, overlayOf(settings));
    const { panes } = explained(model, settings, await inTools(task, signal));
    const room = roomFor(divided(size, panes.length, orThrow(drawingOf(model, 1))).size);
    const drawing = await runTask({ verb: "drawing", scenario, ...room }, { signal });
    return (formatter) => panesPicture(panesOf(drawing, size, panes.length, formatter), panes);
  }
  const report = await runTask({ verb: "simulationReport", scenario }, { signal });
  if (picture === "timeline") return (formatter) => modelledPicture(report, size, formatter);
  const drawing = await runTask({ verb: "drawing", scenario, ...roomFor(size) }, { signal });
  const loads = step > 0 ? orThrow(snapshotOf(model, step)).loads : null;
  const marked = loads ? undefined : report.simulation.bottleneckLink?.name;
  return (formatter) =>
    networkPicture(layOut(drawing, size, formatter), loads ?? report.loads, marked, (_, draw) => draw());
}
