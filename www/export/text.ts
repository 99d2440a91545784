// The exports that are text, from settings alone: the API's `exportAs`.
import { AllreduceError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { buildModel } from "../model/model.js";
import { isViewKey, type Settings } from "../model/settings.js";
import { axisOf, viewProblem } from "../model/view-keys.js";
import { defaultColour, resolvePalette } from "../styles/palette.js";
import { curvesCsv } from "./csv.js";
import { pictureSvg } from "./pictures.js";

const FORMATS = ["svg", "csv"];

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
  const model = await buildModel(
    { fields: fields.filter(([key]) => !isViewKey(key)), rivals: settings.rivals },
    new AbortController().signal,
  );
  if (format === "csv") return curvesCsv(model, axisOf(settings));
  const palette = resolvePalette((name) => defaultColour(name, settings.theme === "dark"));
  return pictureSvg(model, settings, palette);
}
