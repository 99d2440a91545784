// Asks the core for everything that the views draw of one scenario.

import * as core from "../../pkg/core.js";
import { AllreduceError, toError } from "../core/errors.js";
import { type Fields, textIn } from "../core/fields.js";
import { withCore } from "../core/load.js";
import { capitalised, msg, type Words } from "../core/msg.js";
import { type Prepared, RUN_KEYS, withKeys, withoutKeys } from "../core/prepared.js";
import type {
  Algorithm,
  Axis,
  Catalogue,
  Chart,
  Cost,
  Curves,
  Drawing,
  Proof,
  Recording,
  Series,
  Snapshot,
  TimeModel,
} from "../core/types.js";
import { analyse } from "../workers/analyse.js";
import { record } from "../workers/dispatch.js";
import { type Outcome, toOutcome } from "../workers/outcome.js";
import { asksSynthesis, inTools, isSynthesized, prepare, withSynthesis } from "../workers/prepare.js";
import type { RunData } from "../workers/run-data.js";
import { perform, type Task } from "../workers/tasks.js";
import { type ChartedPrediction, NCCL, predictionOf } from "./prediction.js";
import { type Race, raceBetween } from "./race.js";
import type { Settings } from "./settings.js";
import { rivalsOf } from "./synthesis.js";
import { rivalsIn, timingOf } from "./view-keys.js";

/** A run and its recording. */
export interface RecordedRun {
  recording: Recording;
  outcome: Outcome;
  /** Whether it ran in one thread only to have a picture before Play. */
  isPreview: boolean;
  /** Whether the ranks never all end. */
  isStuck: boolean;
  scenario: Prepared;
}

/** One algorithm on the scenario. */
export interface AlgorithmResult {
  scenario: Prepared;
  /** The catalogue's entry for what runs. */
  algorithm: Algorithm;
  cost: Cost;
  /** None where the scenario is too large for the stage, though it can be costed. */
  recordedRun: RecordedRun | null;
  /** None for a sound algorithm of the catalogue, which is only proved when that is asked for. */
  proof: Proof | null;
  stageError: AllreduceError | null;
}

export interface Model extends AlgorithmResult {
  /** Without its descriptions, which are in `CATALOGUE`. */
  catalogue: Catalogue;
  curves: Curves;
  /** The scenario of those curves, which also has the schedule of a synthesized rival. */
  rivalled: Prepared;
  /** The points of `measured`. */
  measured: Series | undefined;
  /** The algorithm beside it. */
  compared: AlgorithmResult | null;
  /** The model whose time leads. */
  timing: TimeModel;
  /** What NCCL measures on the scenario's GPUs when they are healthy. */
  prediction: ChartedPrediction | undefined;
  /** None unless two algorithms are on the stage, and both end. */
  race: Race | undefined;
}

/** All that a model depends on. */
export interface Request {
  fields: Fields;
  rivals?: string | undefined;
  compare?: string | undefined;
  measured?: string | undefined;
  timing?: TimeModel | undefined;
  /** Whether the picture runs in modelled time, and so must be of the very schedule that is costed. */
  isTimed?: boolean;
}

export function requestOf(fields: Fields, settings: Settings): Request {
  const { rivals, compare, measured, clock } = settings;
  return { fields, rivals, compare, measured, timing: timingOf(settings), isTimed: clock === "model" };
}

/** Following more than this only to confirm a closed form would keep the picture waiting. */
const CONFIRMED_MESSAGES = 600_000;

let catalogue: Catalogue | undefined;

async function recording(scenario: Prepared, isPreview: boolean, signal: AbortSignal): Promise<RecordedRun> {
  const sound = withoutKeys(scenario, RUN_KEYS);
  const runData = await record(isPreview ? withKeys(sound, [["engine", "single-thread"]]) : sound, {
    isRecorded: true,
    signal,
  });
  return recordedRunFrom(runData, scenario, isPreview);
}

export function recordedRunFrom(runData: RunData, scenario: Prepared, isPreview: boolean): RecordedRun {
  return {
    recording: runData.recording as Recording,
    outcome: toOutcome(runData),
    isPreview,
    isStuck: runData.isStuck,
    scenario,
  };
}

/** A pipeline is drawn with few segments, unless a flaw names a step that it then lacks. */
async function preview(scenario: Prepared, isExact: boolean, signal: AbortSignal): Promise<RecordedRun> {
  if (isExact)
    return recording(scenario, true, signal).catch((thrown) => {
      // A synthesized schedule's small version has a time of its own.
      if (toError(thrown).code !== "limit" || !asksSynthesis(scenario)) throw thrown;
      return recording({ ...scenario, defaults: "stage" }, true, signal);
    });
  return recording({ ...scenario, defaults: "stage" }, true, signal).catch((thrown) => {
    if (toError(thrown).key !== "flaw") throw thrown;
    return recording(scenario, true, signal);
  });
}

async function evaluate(scenario: Prepared, isExact: boolean, signal: AbortSignal): Promise<AlgorithmResult> {
  const cost = await analyse({ verb: "cost", scenario, mostMessages: CONFIRMED_MESSAGES }, signal);
  catalogue ??= core.catalogue() as Catalogue;
  const algorithm =
    [...catalogue.algorithms, ...catalogue.written, catalogue.synthesized].find(
      ({ name }) => name === cost.algorithm,
    ) ?? catalogue.auto;
  const algorithmResult = { scenario, algorithm, cost, recordedRun: null, proof: null, stageError: null };
  try {
    const recordedRun = await preview(scenario, isExact, signal);
    // A network that cannot be drawn, as when a cut disconnects it, makes the scenario wrong.
    orThrow(drawingOf(recordedRun, 1));
    const isSuspect =
      [...catalogue.written, catalogue.synthesized].includes(algorithm) ||
      recordedRun.isStuck ||
      textIn(scenario.fields, "flaw")?.trim();
    return {
      ...algorithmResult,
      recordedRun,
      proof: isSuspect ? await inTools({ verb: "prove", scenario: recordedRun.scenario }, signal) : null,
    };
  } catch (thrown) {
    const stageError = toError(thrown);
    if (stageError.code !== "limit") throw stageError;
    return { ...algorithmResult, stageError };
  }
}

/** Puts an error down to the key that named the algorithm. */
function blaming(key: "compare" | "rivals"): (thrown: unknown) => never {
  return (thrown) => {
    const error = toError(thrown);
    throw AllreduceError.at(error.code, key, error.key === "algorithm" ? error.reason : error.words);
  };
}

function evaluateCompared(
  scenario: Promise<Prepared>,
  algorithm: string,
  signal: AbortSignal,
): Promise<AlgorithmResult> {
  return scenario
    .then((own) => evaluate(withKeys(withoutKeys(own, ["flaw"]), [["algorithm", algorithm]]), true, signal))
    .catch(blaming("compare"));
}

async function race(
  algorithmResults: AlgorithmResult[],
  timing: TimeModel,
  signal: AbortSignal,
): Promise<Race | undefined> {
  if (algorithmResults.some(({ recordedRun }) => !recordedRun || recordedRun.isStuck)) return undefined;
  const timetables = algorithmResults.map((each) =>
    inTools({ verb: "timetable", scenario: drawnScenario(each), timing }, signal),
  );
  return raceBetween(await Promise.all(timetables));
}

export async function buildModel(
  { fields, rivals, compare, measured: log, timing: asked, isTimed }: Request,
  signal: AbortSignal,
  onProgress?: (share: number, isSynthesis: boolean) => void,
): Promise<Model> {
  const isOwnSought = await withCore(() => asksSynthesis({ fields }));
  // Its progress shows from the start, while the tools may still be loading.
  const reporter = (isSynthesis: boolean) => {
    if (isSynthesis) onProgress?.(0, true);
    return (share: number) => onProgress?.(share, isSynthesis);
  };
  const scenario: Prepared = {
    ...(await prepare(fields, signal, true, reporter(isOwnSought))),
    defaults: "page",
  };
  const attached = async (choice: string): Promise<Prepared> =>
    isSynthesized(choice) ? withSynthesis(scenario, signal, reporter(true), choice) : scenario;
  const own = await evaluate(scenario, Boolean(isTimed || compare?.trim()), signal);
  const compared = compare?.trim() ? await evaluateCompared(attached(compare), compare, signal) : null;
  const named = rivals === undefined ? rivals : rivalsIn(rivals);
  const contenders = compared && compare ? [compare, ...(named ?? [])] : named;
  const sought = isOwnSought ? undefined : contenders?.find(isSynthesized);
  const rivalled = await attached(sought ?? "").catch(blaming("rivals"));
  const curves = await analyse({ verb: "curves", scenario: rivalled, rivals: contenders }, signal);
  const measured = log?.trim()
    ? await inTools({ verb: "measured", log, ranks: own.cost.ranks }, signal)
    : undefined;
  const timing = asked ?? (sought ? "network" : own.cost.timing);
  return {
    ...own,
    catalogue: catalogue as Catalogue,
    curves,
    rivalled,
    compared,
    measured,
    timing,
    prediction: await predictionOf(scenario, catalogue as Catalogue, signal),
    race: compared ? await race([own, compared], timing, signal) : undefined,
  };
}

/** The same model with what Workers report in place of its previews. */
export async function onWorkers(model: Model, signal: AbortSignal): Promise<Model> {
  const rerun = async <Some extends AlgorithmResult>(algorithmResult: Some): Promise<Some> =>
    algorithmResult.recordedRun?.isPreview
      ? { ...algorithmResult, recordedRun: await recording(drawnScenario(algorithmResult), false, signal) }
      : algorithmResult;
  return { ...(await rerun(model)), compared: model.compared && (await rerun(model.compared)) };
}

/** The nearest scenario that works: the keys at fault are left out, one by one. */
export async function salvageModel(request: Request, signal: AbortSignal): Promise<Model> {
  try {
    return await buildModel(request, signal);
  } catch (thrown) {
    const { key } = toError(thrown);
    const { fields } = request;
    if (key === "rivals" || key === "compare" || key === "measured")
      return salvageModel({ ...request, [key]: undefined }, signal);
    if (key === null || fields.length === 0) throw thrown;
    const rest = fields.filter(([other]) => other !== key);
    return salvageModel({ ...request, fields: rest.length < fields.length ? rest : [] }, signal);
  }
}

/** The scenario whose steps the clock counts. It differs from the one that is costed only as `pipelineNote` says. */
export function drawnScenario({ recordedRun, scenario }: AlgorithmResult): Prepared {
  return recordedRun?.scenario ?? scenario;
}

/** What is said of a pipeline that is drawn with fewer segments than it is costed with. */
export function pipelineNote({ recordedRun, cost, algorithm }: AlgorithmResult): Words | undefined {
  if (!recordedRun) return undefined;
  const { chunkElements, costedChunks, shape } = recordedRun.recording;
  if (chunkElements.length === costedChunks) return undefined;
  if (algorithm.name === NCCL)
    return msg`The picture leaves out most of NCCL’s channels and segments. The times count them all.`;
  const trees = shape.shares.length;
  const [drawn, costed] = [chunkElements.length / (trees || 1), costedChunks / (trees || 1)];
  return trees
    ? msg`Each tree is drawn with ${drawn} segments, few enough to follow. The times are for ${costed}, which take ${cost.steps} steps.`
    : msg`It is drawn with ${drawn} segments, few enough to follow. The times are for ${costed}, which take ${cost.steps} steps.`;
}

/** Whether the stage plays a synthesized schedule's small version. */
export function isSmallVersion(algorithmResult: AlgorithmResult): boolean {
  return algorithmResult.algorithm === catalogue?.synthesized && pipelineNote(algorithmResult) !== undefined;
}

export function notesOf({ recordedRun, cost }: Model): Words[] {
  return recordedRun?.outcome.notes ?? cost.notes;
}

/** Whether it comes from a program or a file. */
export function isWritten({ algorithm, catalogue }: Model): boolean {
  return catalogue.written.includes(algorithm);
}

/** Whether its schedule has no cost, because it never ends. */
export function neverEnds({ cost, recordedRun }: AlgorithmResult): boolean {
  return cost.exact === null && (Boolean(recordedRun?.isStuck) || (cost.seconds === 0 && cost.steps > 0));
}

export function algorithmResultsOf(model: Model): AlgorithmResult[] {
  return model.compared ? [model, model.compared] : [model];
}

/** Two algorithms race, unless the step clock is asked for. */
export function raceOf({ race }: Model, { clock }: Settings): Race | undefined {
  return clock === "steps" ? undefined : race;
}

/** The length of the clock that the algorithms on the stage share. */
export function stepsOf(model: Model, settings: Settings): number {
  if (!model.recordedRun) return model.cost.steps;
  const lengths = algorithmResultsOf(model).map(
    ({ recordedRun }) => recordedRun?.recording.frames.length ?? 0,
  );
  return raceOf(model, settings)?.stops.length ?? Math.max(...lengths);
}

/** A quick question to the core. It is only asked when it is looked at, and its last answer is kept. */
function question<Detail, Answer>(ask: (scenario: Prepared, detail: Detail) => Answer) {
  const answers = new WeakMap<Prepared, { detail: Detail; answer: Answer | AllreduceError }>();
  return ({ scenario }: { scenario: Prepared }, detail: Detail): Answer | AllreduceError => {
    let known = answers.get(scenario);
    if (!known || known.detail !== detail) {
      try {
        known = { detail, answer: ask(scenario, detail) };
      } catch (thrown) {
        known = { detail, answer: toError(thrown) };
      }
      answers.set(scenario, known);
    }
    return known.answer;
  };
}

/** The network, laid out for a frame of some width over height. */
export const drawingOf = question(
  (scenario, aspect: number): Drawing => perform({ verb: "drawing", scenario, aspect }),
);
/** The messages of a step, from 1. */
export const snapshotOf = question((scenario, step: number): Snapshot => core.snapshot(scenario, step - 1));

/** An answer, unless it was an error. */
export function orUndefined<Answer>(answer: Answer | AllreduceError): Answer | undefined {
  return answer instanceof AllreduceError ? undefined : answer;
}

/** An answer that must not be an error. */
export function orThrow<Answer>(answer: Answer | AllreduceError): Answer {
  if (answer instanceof AllreduceError) throw answer;
  return answer;
}

/** The task that simulates the chart's series: a few points of them, or the whole chart. */
export function chartTask<Verb extends "marks" | "chart" | "synthesisChart">(
  verb: Verb,
  model: Model,
  axis: Axis,
  rivals = rivalsOf(model),
): Task<Verb> {
  return { verb, scenario: model.rivalled, axis, rivals };
}

/** Whether the chart has a series that needs another schedule at each of its points. */
export function chartsSynthesis({ scenario, curves }: Model): boolean {
  return asksSynthesis(scenario) || curves.bySize.series.some(({ algorithm }) => isSynthesized(algorithm));
}

export function chartOf({ curves }: Model, axis: Axis): Chart {
  return axis === "size" ? curves.bySize : curves.byRanks;
}

export interface Caption {
  phase: Words;
  text: Words;
}

export function captionAt(algorithmResult: AlgorithmResult, step: number): Caption {
  const recording = algorithmResult.recordedRun?.recording;
  if (step === 0)
    return { phase: msg`Start`, text: recording?.opening ?? msg`each rank holds only its own data.` };
  if (step > (recording?.frames.length ?? algorithmResult.cost.steps))
    return {
      phase: msg`Done`,
      text: msg`it has no more steps, but fewer steps do not always mean less time.`,
    };
  const frame = recording ? recording.frames[step - 1] : orUndefined(snapshotOf(algorithmResult, step));
  return { phase: capitalised(frame?.phase ?? msg`step`), text: frame?.caption ?? "" };
}
