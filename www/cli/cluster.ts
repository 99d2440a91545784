// `allreduce read`, `fit` and `diagnose`.

import { diagnose, fit, read } from "../api/files.js";
import { reportHtml } from "../cluster/report.js";
import {
  changeText,
  fitText,
  POINT_COLUMNS,
  pointRows,
  readingText,
  seriesText,
  speed,
  warningsOf,
} from "../cluster/wording.js";
import { AllreduceError } from "../core/errors.js";
import { english, joined, type Words } from "../core/msg.js";
import type { Calibration, Cause, Diagnosis, Reading } from "../core/types.js";
import * as format from "../format/index.js";
import type { Arguments } from "./arguments.js";
import { readText } from "./files.js";
import { toJson } from "./json.js";
import { paragraphs, table } from "./print.js";

const SHOWN_SIZES = 8;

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

function section(title: string, body: string): string {
  return body && `${title}\n${body}`;
}

function causeText({ title, evidence, check, advice }: Cause, at: number): string {
  return `${at + 1}. ${english(title)}\n${lines([evidence, `$ ${check}`, advice])}`;
}

/** A few sizes show the shape of the curve. */
function rowsText({ rows, expectedFor, outsideData }: Diagnosis): string {
  const step = Math.ceil(rows.length / SHOWN_SIZES);
  const cells = rows
    .filter((_, at) => (rows.length - 1 - at) % step === 0)
    .map(({ bytes, busbw, expected }) => [
      format.bytes(bytes),
      speed(busbw),
      expected?.busbwRange.map(speed).join(" to ") ?? "",
      expected?.choice ?? "",
    ]);
  if (!expectedFor) return "";
  const heading = ["Size", "Measured busbw", "Healthy range", "Likely choice"];
  return `${lines([expectedFor, ...outsideData])}\n\n${table([heading, ...cells])}`;
}

function diagnosisText(diagnosis: Diagnosis): string {
  const { headline, summary, next, facts, fit: fitted, measured, modelled, whatIfs } = diagnosis;
  const flags = facts.filter(({ decides }) => decides).map(({ key }) => `--${key}`);
  const toDo = [
    next?.text,
    next?.command && `$ ${next.command}`,
    flags.length > 0 && `Use ${flags.join(", ")}.`,
  ];
  const changes = whatIfs.map(({ change, seconds, ratio }) => [
    change,
    format.seconds(seconds, 3),
    changeText(ratio),
  ]);
  return paragraphs(
    `${english(headline)}\n${lines([summary])}`,
    section("Next", lines(toDo.flatMap((line) => line || []))),
    ...diagnosis.causes.map(causeText),
    section("Warnings", lines(diagnosis.warnings)),
    section("Expected", rowsText(diagnosis)),
    section(
      "Measured",
      lines([
        ...measured,
        ...(fitted && !diagnosis.expectedFor ? [fitText(fitted), ...fitted.warnings] : []),
      ]),
    ),
    section("In the network model", lines(modelled)),
    section("What if", table(changes)),
    section("Assumed", lines(diagnosis.assumptions)),
  );
}

export async function readFile({
  command,
  operands,
  scenario: { series: chosen, ...scenario },
  switches,
}: Arguments): Promise<string> {
  const [path] = operands;
  if (path === undefined || operands.length > 1)
    throw new AllreduceError(
      "invalid-value",
      `${command} takes the path of one file, or - for standard input.`,
    );
  const text = readText("file", path);
  const reading = await read(text);
  if (command === "read") return switches.json ? toJson(reading) : summaryText(reading);
  const asked = chosen ?? reading.main + 1;
  const series = reading.series[Number(asked) - 1];
  if (!series) {
    const why =
      reading.kind === "benchmark"
        ? `use --series from 1 to ${reading.series.length}`
        : `the file is a ${reading.kind}, not a benchmark's log. Give it as --${reading.kind}, beside the log of all_reduce_perf -b 8 -e 8G -f 2 -g 1`;
    throw AllreduceError.at("invalid-value", "series", `${why}.`);
  }
  const others =
    reading.series.length > 1
      ? [joined([`This is table ${asked} of ${reading.series.length}. Choose another with --series.`], "")]
      : [];
  if (command === "fit") {
    const fitted = await fit(series, scenario);
    fitted.warnings.push(...warningsOf(reading, Boolean(scenario.ranks)), ...others);
    return switches.json ? toJson(fitted) : calibrationText(fitted);
  }
  // A log that was saved together with its machine's topology needs no second file.
  const diagnosis = await diagnose(series, { ...(reading.topology && { topology: text }), ...scenario });
  diagnosis.warnings.push(...others);
  if (switches.report) return reportHtml(diagnosis, { formatter: english, settings: {} });
  return switches.json ? toJson(diagnosis) : diagnosisText(diagnosis);
}
