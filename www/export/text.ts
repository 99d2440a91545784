// The exports that are text, from settings alone: the API's `exportAs`.
import { AllreduceError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { buildModel } from "../model/model.js";
import { isViewKey, type Settings } from "../model/settings.js";
import { axisOf, viewProblem } from "../model/view-keys.js";
import { defaultColour, resolvePalette } from "../styles/palette.js";
import { inWorkshop, prepare } from "../workers/prepare.js";
import { curvesCsv } from "./csv.js";
import { pictureSvg } from "./pictures.js";

/** The formats that the core writes from the schedule. */
const FILES = ["json", "mpi", "msccl", "goal", "trace"];
const FORMATS = ["svg", "csv", ...FILES];

/** `fields` must have been prepared. */
export async function writeFile(format: string, fields: Fields, signal?: AbortSignal): Promise<string> {
  return inWorkshop({ verb: "write", format, fields }, signal);
}

export async function exportText(format: string, fields: Fields): Promise<string> {
  if (!FORMATS.includes(format)) {
    throw new AllreduceError(
      "invalid-value",
      `format: ${JSON.stringify(format)} is not known. Use one of: ${FORMATS.join(", ")}.`,
      "format",
    );
  }
  const settings: Settings = Object.fromEntries(fields.filter(([key]) => isViewKey(key)));
  const problem = viewProblem(settings);
  if (problem) throw problem;
  const scenario = fields.filter(([key]) => !isViewKey(key));
  if (FILES.includes(format)) return writeFile(format, await prepare(scenario));
  const model = await buildModel(
    { fields: scenario, rivals: settings.rivals, measured: settings.measured },
    new AbortController().signal,
  );
  if (format === "csv") return curvesCsv(model, axisOf(settings));
  const palette = resolvePalette((name) => defaultColour(name, settings.theme === "dark"));
  return pictureSvg(model, settings, palette);
}
