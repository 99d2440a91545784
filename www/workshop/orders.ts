// What the workshop does: all that needs the readers and writers of files, or runs a program.
import init, * as core from "../../pkg/workshop.js";
import type { Fields } from "../core/fields.js";
import type { FlowTimes } from "../core/types.js";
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
  | { verb: "flows"; traffic: unknown };

export interface Products {
  resolve: Fields;
  write: string;
  check: Report;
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
      return check(order.submission, order.rules, quickjs);
    case "flows":
      return core.simulateFlows(order.traffic);
  }
}
