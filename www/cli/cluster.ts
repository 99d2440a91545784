// `allreduce read`, `fit` and `diagnose`.

import { diagnose, fit, read } from "../api/files.js";
import {
  changeText,
  fitText,
  POINT_COLUMNS,
  pointRows,
  readingText,
  seriesText,
  warningsOf,
} from "../cluster/wording.js";
import { AllreduceError } from "../core/errors.js";
import { english, joined, type Words } from "../core/msg.js";
import type { Calibration, Diagnosis, Reading } from "../core/types.js";
import * as format from "../format/index.js";
import type { Arguments } from "./arguments.js";
import { readText } from "./files.js";
import { toJson } from "./json.js";
import { paragraphs, table } from "./print.js";

const lines = (texts: Words[]): string => table(texts.map((text) => [text]));

function summaryText(reading: Reading): string {
  const tables =
    reading.series.length > 1
      ? reading.series.map((series, at) => `${at + 1}: ${english(seriesText(series))}`)
      : [];
  return paragraphs(readingText(reading), lines(tables), lines(reading.warnings));
}

function calibrationText(fitted: Calibration): string {
  const changes = fitted.changes.map(
    (bytes) => `The library seems to change algorithm or protocol at ${format.bytes(bytes)}.`,
  );
  return paragraphs(
    fitText(fitted),
    table([POINT_COLUMNS, ...pointRows(fitted)]),
    lines([...changes, ...fitted.warnings]),
  );
}

function diagnosisText({ fit: fitted, measured, modelled, assumptions, whatIfs }: Diagnosis): string {
  return paragraphs(
    `Measured\n${lines([...measured, fitText(fitted), ...fitted.warnings])}`,
    `In the network model, which is not a prediction\n${lines(modelled)}`,
    table(
      whatIfs.map(({ change, seconds, ratio }) => [change, format.seconds(seconds, 3), changeText(ratio)]),
    ),
    assumptions.length > 0 ? `Assumed\n${lines(assumptions)}` : "",
  );
}

export async function readFile({
  command,
  operands,
  scenario: { series: asked = "1", ...scenario },
  switches,
}: Arguments): Promise<string> {
  const [path] = operands;
  if (path === undefined || operands.length > 1)
    throw new AllreduceError(
      "invalid-value",
      `${command} takes the path of one file, or - for standard input.`,
    );
  const reading = await read(readText("file", path));
  if (command === "read") return switches.json ? toJson(reading) : summaryText(reading);
  const series = reading.series[Number(asked) - 1];
  if (!series) {
    const why =
      reading.kind === "benchmark"
        ? `use --series from 1 to ${reading.series.length}`
        : `the file is a ${reading.kind}, not a benchmark's log`;
    throw AllreduceError.at("invalid-value", "series", `${why}.`);
  }
  const others =
    reading.series.length > 1
      ? [joined([`This is table ${asked} of ${reading.series.length}. Choose another with --series.`], "")]
      : [];
  const warnings = [...warningsOf(reading, Boolean(scenario.ranks)), ...others];
  const [result, fitted] =
    command === "fit"
      ? await fit(series, scenario).then((own) => [own, own] as const)
      : await diagnose(series, scenario).then((own) => [own, own.fit] as const);
  fitted.warnings.push(...warnings);
  return switches.json ? toJson(result) : "fit" in result ? diagnosisText(result) : calibrationText(result);
}
