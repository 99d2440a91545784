// The calls that read users' files, and fit what they measured. index.ts describes and publishes them.

import { AllreduceError, toError } from "../core/errors.js";
import { toFields } from "../core/fields.js";
import { capitalised, joined, msg } from "../core/msg.js";
import { type Calibration, type Diagnosis, FILE_BYTES, type Reading } from "../core/types.js";
import { decode, isGarbled, NOT_UTF8, tooLarge } from "../files.js";
import type { CallOptions } from "../workers/analyse.js";
import { inTools, prepare } from "../workers/prepare.js";
import type { Cluster, Scenario } from "./scenario.js";
import { seriesOf, type Times } from "./series.js";

export type { Times };

export async function read(file: string | Uint8Array, { signal }: CallOptions = {}): Promise<Reading> {
  if (typeof file !== "string" && !(file instanceof Uint8Array))
    throw AllreduceError.at("invalid-value", "file", "give its text or its bytes.");
  if (file.length > FILE_BYTES) throw tooLarge("file");
  return typeof file === "string"
    ? inTools({ verb: "read", text: file }, signal)
    : readDecoded(decode(file), signal);
}

/** Reads a text that was decoded here. If it is garbled, that is said wherever it may matter: times have no names. */
export async function readDecoded(text: string, signal?: AbortSignal): Promise<Reading> {
  const asked = inTools({ verb: "read", text }, signal);
  // The core says itself what is wrong with NULs.
  if (!isGarbled(text) || text.includes("\0")) return asked;
  const reading = await asked.catch((thrown) => {
    const { code, key, reason } = toError(thrown);
    if (key !== "file") throw thrown;
    throw AllreduceError.at(code, key, joined([reason, capitalised(NOT_UTF8)], " "));
  });
  if (reading.topology) reading.warnings.push(capitalised(NOT_UTF8));
  return reading;
}

export async function fit(
  times: Times,
  scenario: Scenario = {},
  { signal }: CallOptions = {},
): Promise<Calibration> {
  const [series, given] = [seriesOf(times), toFields(scenario)];
  if (series.collective && series.collective !== "allreduce") given.push(["collective", series.collective]);
  const isGiven = given.some(([key]) => ["ranks", "ids", "schedule"].includes(key));
  const ranks = series.ranks ?? (isGiven ? null : series.ranksHint);
  if (ranks === null && !isGiven)
    throw AllreduceError.at(
      "invalid-value",
      "ranks",
      "the measurements do not say how many ranks there were. Give their number.",
    );
  const prepared = await prepare(ranks === null ? given : [...given, ["ranks", String(ranks)]], signal);
  const isNamed = given.some(([key]) => ["algorithm", "program", "python", "schedule"].includes(key));
  const asMpi = !isNamed && (series.tool === "osu" || series.tool === "imb");
  const fitted = await inTools(
    { verb: "fit", scenario: prepared, points: series.points.flat(), asMpi },
    signal,
  );
  if (series.ranks === null && ranks !== null)
    fitted.warnings.push(msg`It assumes ${ranks} ranks, as the text around the table suggests.`);
  return fitted;
}

export async function diagnose(
  times: Times,
  scenario: Cluster = {},
  { signal }: CallOptions = {},
): Promise<Diagnosis> {
  return inTools({ verb: "diagnose", series: seriesOf(times), fields: toFields(scenario) }, signal);
}
