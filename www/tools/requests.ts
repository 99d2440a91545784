// What the tools does: all that reads or writes files or runs a program, and what the first screen does not need.
import init, * as core from "../../pkg/tools.js";
import { composed, type Fields } from "../core/fields.js";
import type { Calibration, Diagnosis, Fit, FlowTimes, Measurements, Reading, Series } from "../core/types.js";
import type { Task, ToolsResults } from "../workers/tasks.js";
import { check } from "./check.js";
import type { Report, Rules, Submission } from "./report.js";
import { resolve } from "./resolve.js";

export interface Modules {
  tools: WebAssembly.Module;
  quickjs: WebAssembly.Module;
}

export type ToolRequest =
  | { verb: "resolve"; fields: Fields; isCharted: boolean }
  | { verb: "write"; format: string; fields: Fields }
  | { verb: "check"; submission: Submission; rules: Rules }
  | { verb: "read"; text: string }
  | { verb: "chart"; log: string; ranks: number }
  | { verb: "fit"; fields: Fields; points: number[] }
  | { verb: "diagnose"; fields: Fields; series: Partial<Measurements> }
  | { verb: "flows"; traffic: unknown }
  | { verb: "sweep"; fields: Fields; points: number[] }
  | Task<keyof ToolsResults>;

export interface ToolResponses extends ToolsResults {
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
  request: ToolRequest,
  { tools, quickjs }: Modules,
): Promise<ToolResponses[ToolRequest["verb"]]> {
  await init({ module_or_path: tools });
  switch (request.verb) {
    case "resolve":
      return resolve(request.fields, request.isCharted, quickjs);
    case "write":
      return core.write(request.format, request.fields);
    case "check":
      return check(request.submission, { ...request.rules, fields: composed(request.rules.fields) }, quickjs);
    case "read":
      return core.read(request.text.normalize());
    case "chart":
      return core.chart(request.log, request.ranks) ?? undefined;
    case "fit":
      return core.calibrate(request.fields, Float64Array.from(request.points));
    case "diagnose":
      return core.diagnose(request.series, composed(request.fields));
    case "flows":
      return core.simulateFlows(request.traffic);
    case "sweep":
      return core.fit(request.fields, Float64Array.from(request.points));
    case "prove":
      return core.prove(request.fields);
    case "rounding":
      return core.rounding(request.fields, request.element ?? 0);
    case "without":
      return core.without(request.fields, Math.min(request.rank ?? 0, 2 ** 31));
    case "ranking":
      return core.ranking(
        request.fields,
        request.ranks ?? 1,
        request.bytes ?? 0,
        request.timing === "textbook",
      );
  }
}
