// What the workshop does: all that needs the readers and writers of files, or runs a program.
import init, * as core from "../../pkg/workshop.js";
import { composed, type Fields } from "../core/fields.js";
import type { Calibration, Diagnosis, FlowTimes, Measurements, Reading, Series } from "../core/types.js";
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
  | { verb: "flows"; traffic: unknown };

export interface Products {
  resolve: Fields;
  write: string;
  check: Report;
  read: Reading;
  chart: Series | undefined;
  fit: Calibration;
  diagnose: Diagnosis;
  flows: FlowTimes;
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
  }
}
