// What the workshop does: all that reads or writes files or runs a program, and what the first screen does not need.
import init, * as core from "../../pkg/workshop.js";
import { composed, type Fields } from "../core/fields.js";
import type { Calibration, Diagnosis, Fit, FlowTimes, Measurements, Reading, Series } from "../core/types.js";
import type { Task, WorkshopResults } from "../workers/tasks.js";
import { check } from "./check.js";
import type { Report, Rules, Submission } from "./report.js";
import { resolve } from "./resolve.js";

export interface Modules {
  workshop: WebAssembly.Module;
  quickjs: WebAssembly.Module;
}

export type Order =
  | { verb: "resolve"; fields: Fields; isCharted: boolean }
  | { verb: "write"; format: string; fields: Fields }
  | { verb: "check"; submission: Submission; rules: Rules }
  | { verb: "read"; text: string }
  | { verb: "chart"; log: string; ranks: number }
  | { verb: "fit"; fields: Fields; points: number[] }
  | { verb: "diagnose"; fields: Fields; series: Partial<Measurements> }
  | { verb: "flows"; traffic: unknown }
  | { verb: "sweep"; fields: Fields; points: number[] }
  | Task<keyof WorkshopResults>;

export interface Products extends WorkshopResults {
  resolve: Fields;
  write: string;
  check: Report;
  read: Reading;
  chart: Series | undefined;
  fit: Calibration;
  diagnose: Diagnosis;
  flows: FlowTimes;
  sweep: Fit;
}

export async function carryOut(
  order: Order,
  { workshop, quickjs }: Modules,
): Promise<Products[Order["verb"]]> {
  await init({ module_or_path: workshop });
  switch (order.verb) {
    case "resolve":
      return resolve(order.fields, order.isCharted, quickjs);
    case "write":
      return core.write(order.format, order.fields);
    case "check":
      return check(order.submission, { ...order.rules, fields: composed(order.rules.fields) }, quickjs);
    case "read":
      return core.read(order.text.normalize());
    case "chart":
      return core.chart(order.log, order.ranks) ?? undefined;
    case "fit":
      return core.calibrate(order.fields, Float64Array.from(order.points));
    case "diagnose":
      return core.diagnose(order.series, composed(order.fields));
    case "flows":
      return core.simulateFlows(order.traffic);
    case "sweep":
      return core.fit(order.fields, Float64Array.from(order.points));
    case "prove":
      return core.prove(order.fields);
    case "rounding":
      return core.rounding(order.fields, order.element ?? 0);
    case "without":
      return core.without(order.fields, Math.min(order.rank ?? 0, 2 ** 31));
    case "contest":
      return core.contest(order.fields, order.ranks ?? 1, order.bytes ?? 0, order.timing === "textbook");
  }
}
