// Calls into the core that can take long, and so are made in a Worker when they are heavy.
import * as core from "../../pkg/core.js";
import { type Failure, toFailure } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type {
  Axis,
  Chart,
  Cost,
  Curves,
  Drawing,
  Overview,
  Proof,
  Ranking,
  Rounding,
  Series,
  Simulation,
  SimulationReport,
  TimeModel,
  Timetable,
} from "../core/types.js";
import type { Checked } from "./run-data.js";
import type { Port } from "./thread.js";

export interface Task<Verb extends keyof Results = keyof Results> {
  verb: Verb;
  fields: Fields;
  /** For `cost`: the most messages that it follows where the closed form will do. */
  mostMessages?: number;
  /** For `curves`, `chart` and `marks`. */
  rivals?: string | undefined;
  axis?: Axis;
  /** For `ranking` and `timetable`: the network model unless it says otherwise. */
  timing?: TimeModel;
  /** For `ranking`. */
  ranks?: number;
  bytes?: number;
  /** For `drawing`: the width of its frame over the height. */
  aspect?: number;
  /** For `rounding`. */
  element?: number;
  /** For `without`, a rank. For `check`, also its output, which is handed back. */
  rank?: number;
  output?: ArrayBuffer;
}

/** The first screen needs none of these, so they are in the tools' module. */
export interface ToolsResults {
  prove: Proof;
  ranking: Ranking;
  rounding: Rounding;
  /** The keys that change when a rank is taken away. */
  without: [key: string, value: string | null][];
}

export interface CoreResults {
  cost: Cost;
  curves: Curves;
  check: Checked;
  simulate: Simulation;
  simulationReport: SimulationReport;
  marks: Series[];
  chart: Chart;
  timetable: Timetable;
  overview: Overview;
  drawing: Drawing;
}

export type Results = CoreResults & ToolsResults;

/** Hears the share of a task that is done, after about each millisecond of it, and says whether to go on. */
export type Progress = (share: number) => boolean;

export type Answer = { result: CoreResults[keyof CoreResults] } | { failure: Failure } | { share: number };

const REPORT_MS = 100;

/** A picture with more cables than this shows only those that carry something. */
const DRAWN_CABLES = 30_000;

export function perform<Verb extends keyof CoreResults>(
  task: Task<Verb>,
  progress: Progress = () => true,
): CoreResults[Verb] {
  const { fields, rivals, rank = 0, output = new ArrayBuffer(0) } = task;
  const verbs: { [Each in keyof CoreResults]: () => CoreResults[Each] } = {
    cost: () => core.cost(fields, task.mostMessages),
    curves: () => core.curves(fields, rivals),
    check: () => ({ buffer: output, verdict: core.check(fields, rank, output) }),
    simulate: () => core.simulate(fields, progress),
    simulationReport: () => core.simulationReport(fields, progress),
    marks: () => core.marks(fields, rivals, task.axis === "ranks", progress),
    chart: () => core.chart(fields, rivals, task.axis === "ranks", progress),
    timetable: () => core.timetable(fields, task.timing === "textbook"),
    drawing: () => core.network(fields, task.aspect ?? 1, DRAWN_CABLES),
    overview: () => core.overview(fields, progress),
  };
  return verbs[task.verb]();
}

export function serveTasks(port: Port): void {
  port.onmessage = ({ data }) => {
    const task = data as Task<keyof CoreResults>;
    let reportedAt = performance.now();
    const report: Progress = (share) => {
      if (performance.now() - reportedAt < REPORT_MS) return true;
      reportedAt = performance.now();
      port.postMessage({ share });
      return true;
    };
    try {
      port.postMessage({ result: perform(task, report) }, task.output ? [task.output] : []);
    } catch (thrown) {
      port.postMessage({ failure: toFailure(thrown) });
    }
  };
}
