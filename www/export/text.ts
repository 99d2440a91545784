// The exports that are text, from settings alone: the API's `exportAs`.

import { withConventions } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import { type Fields, textIn } from "../core/fields.js";
import { english, msg } from "../core/msg.js";
import type { Prepared } from "../core/prepared.js";
import { buildModel, requestOf, stepsOf } from "../model/model.js";
import { isViewKey, type Settings } from "../model/settings.js";
import { sectionOf, stepOf, viewOf, viewProblem } from "../model/view-keys.js";
import { defaultColour, resolvePalette } from "../styles/palette.js";
import type { Scene } from "../views/run.js";
import { inTools, prepare } from "../workers/prepare.js";
import { chartCsv, charted } from "./chart.js";
import { csvOf } from "./csv-rows.js";
import { pictureSvg } from "./pictures.js";
import { played } from "./stage.js";
import { figureSvg } from "./svg.js";
import { trainingFigure } from "./training.js";

/** The formats that the core writes from the schedule. */
const FILES = ["json", "mpi", "msccl", "goal", "trace"];
const FORMATS = ["svg", "csv", ...FILES];

export async function writeFile(format: string, scenario: Prepared, signal?: AbortSignal): Promise<string> {
  return inTools({ verb: "write", format, scenario }, signal);
}

export async function exportText(format: string, fields: Fields): Promise<string> {
  if (!FORMATS.includes(format)) {
    throw AllreduceError.at(
      "invalid-value",
      "format",
      msg`${JSON.stringify(format)} is not known. Use one of: ${FORMATS.join(", ")}.`,
    );
  }
  const settings: Settings = Object.fromEntries(fields.filter(([key]) => isViewKey(key)));
  const all: Settings = Object.fromEntries(fields);
  const problem = viewProblem(all);
  if (problem) throw problem;
  const scenario = fields.filter(([key]) => !isViewKey(key));
  if (FILES.includes(format)) return writeFile(format, await prepare(scenario));
  if (sectionOf(all) === "cluster")
    throw AllreduceError.at("conflict", "view", msg`a verdict needs its log. Use Export in Your cluster.`);
  const palette = resolvePalette((name) => defaultColour(name, settings.theme === "dark"));
  if (sectionOf(all) === "training") {
    const figure = await trainingFigure(await prepare(scenario), settings);
    return format === "csv"
      ? csvOf(figure.table)
      : withConventions(settings, () => figureSvg(figure, { palette, formatter: english }));
  }
  const model = await buildModel(requestOf(scenario, settings), new AbortController().signal);
  if (format === "csv") return chartCsv(await charted(model, settings, false));
  const step = Math.min(stepOf(settings), stepsOf(model, settings));
  const [view, hasFault] = [viewOf(settings), Boolean(textIn(scenario, "fault")?.trim()) && !model.compared];
  const scene: Scene = {
    model,
    settings,
    isOutdated: false,
    failure: null,
    live: hasFault && !["cost", "network"].includes(view) ? { run: undefined } : undefined,
    clock: { step, progress: 1, isAtRest: true },
  };
  return pictureSvg(await played(scene), view, { palette, formatter: english });
}
