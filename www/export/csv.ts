import type { Axis } from "../core/types.js";
import { chartOf, type Model } from "../model/model.js";
import { csvOf } from "./csv-rows.js";

/** A row for each size or number of ranks, and a column of seconds for each curve. */
export function curvesCsv(model: Model, axis: Axis): string {
  const { series, lowerBound } = chartOf(model, axis);
  const columns = [...series, { algorithm: "lower bound", points: lowerBound }];
  const names = columns.map(({ algorithm }) => `${algorithm} (s)`);
  const times = columns.map(({ points }) => new Map(points));
  const rows = lowerBound.map(([at]) => [at, ...times.map((column) => column.get(at) ?? "")]);
  return csvOf([[axis === "size" ? "bytes" : "ranks", ...names], ...rows]);
}
