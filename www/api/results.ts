// The results as they are published.
import type * as core from "../core/types.js";
import type * as tools from "../tools/report.js";
import type * as measure from "../workers/measure.js";
import type * as outcome from "../workers/outcome.js";
import { type Published, published } from "./published.js";

export type Calibration = Published<core.Calibration>;
export type Catalogue = Published<core.Catalogue>;
export type Cost = Published<core.Cost>;
export type Curves = Published<core.Curves>;
export type Diagnosis = Published<core.Diagnosis>;
export type Drawing = Published<core.Drawing>;
export type FlowTimes = Published<core.FlowTimes>;
export type Measurements = Published<core.Measurements>;
export type NcclEstimate = Published<core.NcclEstimate>;
export type Prediction = Published<core.Prediction>;
export type Problem = Published<core.Problem>;
export type Proof = Published<core.Proof>;
export type Reading = Published<core.Reading>;
export type Rounding = Published<core.Rounding>;
export type Simulation = Published<core.Simulation>;
export type Synthesis = Published<core.Synthesis>;
export type LowerBound = Published<core.LowerBound>;
export type TrainingCharts = Published<core.TrainingCharts>;
export type TrainingStep = Published<core.TrainingStep>;
export type Measurement = Published<measure.Measurement>;
export type Outcome = Published<outcome.Outcome>;

/** An error that is part of a result has the fields of a thrown one. */
type Failure = Omit<NonNullable<tools.Report["error"]>, "reason">;
export type Report = Published<Omit<tools.Report, "error"> & { error: Failure | null }>;

export function publishedReport(report: tools.Report): Report {
  if (!report.error) return published(report);
  const { reason: _, ...error } = report.error;
  return published({ ...report, error });
}
