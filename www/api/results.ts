// The results as they are published: in English, and without the fields that only the page needs.
import type * as core from "../core/types.js";
import type * as tools from "../tools/report.js";
import type * as measure from "../workers/measure.js";
import type * as outcome from "../workers/outcome.js";
import { type English, inEnglish } from "./english.js";

export type Calibration = English<core.Calibration>;
export type Catalogue = English<core.Catalogue>;
export type Cost = English<core.Cost>;
export type Curves = English<core.Curves>;
export type Diagnosis = English<core.Diagnosis>;
export type Drawing = English<core.Drawing>;
export type FlowTimes = English<core.FlowTimes>;
export type Measurements = English<core.Measurements>;
export type NcclEstimate = English<core.NcclEstimate>;
export type Problem = English<core.Problem>;
export type Proof = English<core.Proof>;
export type Reading = English<Omit<core.Reading, "ranksWarning">>;
export type Rounding = English<core.Rounding>;
export type Simulation = English<core.Simulation>;
export type Measurement = English<measure.Measurement>;
export type Outcome = English<outcome.Outcome>;

/** An error that is part of a result has the fields of a thrown one. */
type Failure = Omit<NonNullable<tools.Report["error"]>, "reason">;
export type Report = English<Omit<tools.Report, "error"> & { error: Failure | null }>;

export function publishedReading({ ranksWarning: _, ...reading }: core.Reading): Reading {
  return inEnglish(reading);
}

export function publishedReport(report: tools.Report): Report {
  if (!report.error) return inEnglish(report);
  const { reason: _, ...error } = report.error;
  return inEnglish({ ...report, error });
}
