// What the tools do: all that reads or writes files or runs a program, and what the first screen does not need.

import init, * as core from "../../pkg/tools.js";
import type { ConventionKeys } from "../conventions.js";
import { notePanic } from "../core/errors.js";
import { composed, type Fields } from "../core/fields.js";
import type { Prepared } from "../core/prepared.js";
import type { Axis, Measurements, Spot, TimeModel, Timings } from "../core/types.js";
import type { Image } from "../python/image.js";
import { handle, type Progress, type RequestOf, type ResultsOf } from "../workers/requests.js";
import { check } from "./check.js";
import type { Rules, Submission } from "./report.js";
import { type Runtimes, resolve } from "./resolve.js";

interface Context extends Runtimes {
  progress: Progress;
}

type Scenario = { scenario: Prepared };
/** `points` has each size and then its time. */
type Times = Scenario & { points: number[] };

/** Without a model, times are steps. */
type Timed = Scenario & { timing?: TimeModel | undefined };

type Trained = Timed & { timings: Timings };

/** A line here makes an export of bindings/tools a verb of `inTools`, and of the views' `asyncTask`. */
export const TOOLS = {
  resolve: ({ fields, isCharted }: { fields: Fields; isCharted: boolean }, runtimes: Context) =>
    resolve(fields, isCharted, runtimes),
  check: (
    {
      submission,
      rules,
      conventions,
    }: { submission: Submission; rules: Rules; conventions?: ConventionKeys },
    runtimes: Context,
  ) => check(submission, { ...rules, fields: composed(rules.fields) }, runtimes, conventions),
  write: ({ format, scenario }: Scenario & { format: string }) => core.write(format, scenario),
  read: ({ text }: { text: string }) => core.read(text.normalize()),
  /** What a link carries of a file that is not a log. Of a Slurm file's nodes it keeps `hosts`, if it has them all. */
  parts: ({ text, hosts }: { text: string; hosts: string[] }) => core.parts(text.normalize(), hosts),
  measured: ({ log, ranks }: { log: string; ranks: number }) => core.measured(log, ranks),
  fit: ({ scenario, points, asMpi }: Times & { asMpi: boolean }) =>
    core.calibrate(scenario, Float64Array.from(points), asMpi),
  sweep: ({ scenario, points }: Times) => core.fit(scenario, Float64Array.from(points)),
  diagnose: ({ series, fields }: { fields: Fields; series: Partial<Measurements> }) =>
    core.diagnose(series, composed(fields)),
  /** A series as the table that a link carries. */
  digest: ({ series, withHostNames }: { series: Partial<Measurements>; withHostNames: boolean }) =>
    core.digest(series, withHostNames),
  flows: ({ traffic }: { traffic: object }) => core.simulateFlows(traffic),
  prove: ({ scenario }: Scenario) => core.prove(scenario),
  rounding: ({ scenario, element }: Scenario & { element: number }) => core.rounding(scenario, element),
  /** The keys that change when a rank is taken away. */
  without: ({ scenario, rank }: Scenario & { rank: number }) =>
    core.without(scenario, Math.min(rank, 2 ** 31)),
  ranking: ({
    scenario,
    ranks,
    bytes,
    timing,
  }: Scenario & { ranks: number; bytes: number; timing: TimeModel }) =>
    core.ranking(scenario, ranks, bytes, timing),
  overview: ({ scenario }: Scenario, { progress }: Context) => core.overview(scenario, progress),
  pattern: ({ scenario, rows, columns, timing }: Timed & { rows: number; columns: number }) =>
    core.pattern(scenario, rows, columns, timing),
  trace: ({ scenario, spot, timing }: Timed & { spot: Spot }) => core.trace(scenario, spot, timing),
  timetable: ({ scenario, timing }: Scenario & { timing: TimeModel }) => core.timetable(scenario, timing),
  /** Why a run would never end or would leave messages behind, if it would. */
  stall: ({ scenario }: Scenario) => core.stall(scenario),
  predict: ({ scenario }: Scenario) => core.predict(scenario),
  /** The same with its charts. */
  predictWithCharts: ({ scenario }: Scenario) => ({
    ...core.predict(scenario),
    charts: { size: core.predictedChart(scenario, "size"), ranks: core.predictedChart(scenario, "ranks") },
  }),
  trainingStep: ({ scenario, timing, timings }: Trained, { progress }: Context) =>
    core.trainingStep(scenario, timing, timings, progress),
  trainingCharts: ({ scenario, timing, timings }: Trained, { progress }: Context) =>
    core.trainingCharts(scenario, timing, timings, progress),
  withSynthesis: ({ scenario, choice }: Scenario & { choice: string }, { progress }: Context) =>
    core.withSynthesis(scenario, choice, progress),
  synthesis: ({ scenario }: Scenario, { progress }: Context) => core.synthesis(scenario, progress),
  synthesisChart: (
    { scenario, rivals, axis }: Scenario & { rivals?: string[] | undefined; axis: Axis },
    { progress }: Context,
  ) => core.synthesisChart(scenario, rivals, axis, progress),
  lowerBound: ({ scenario }: Scenario, { progress }: Context) => core.lowerBound(scenario, progress),
  trainingCatalogue: (_: object) => core.trainingCatalogue(),
  mapAxes: ({ scenario }: Scenario) => core.mapAxes(scenario),
  ncclEstimate: ({ scenario, gpus }: Scenario & { gpus: string }) => core.ncclEstimate(scenario, gpus),
};

export type ToolResponses = ResultsOf<typeof TOOLS>;
export type ToolRequest<Verb extends keyof ToolResponses = keyof ToolResponses> = RequestOf<
  typeof TOOLS,
  Verb
>;

let started: Promise<void> | undefined;
let python: Image | undefined;

export const service = {
  start({ module, image }: { module: WebAssembly.Module; image?: Image }): Promise<void> {
    python ??= image;
    started ??= init({ module_or_path: module }).then(() => core.onPanic(notePanic));
    return started;
  },
  perform: ({ request, quickjs }: { request: ToolRequest } & Pick<Context, "quickjs">, progress: Progress) =>
    handle(TOOLS, request, { progress, quickjs, python }),
};
