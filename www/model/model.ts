// Asks the core for everything that the views draw of one scenario.
import * as core from "../../pkg/core.js";
import { AllreduceError, reasonOf, toError } from "../core/errors.js";
import { type Fields, textIn } from "../core/fields.js";
import type {
  Algorithm,
  Axis,
  Catalogue,
  Chart,
  Cost,
  Curves,
  Drawing,
  Film,
  MapAxes,
  NcclEstimate,
  Proof,
  Series,
  Snapshot,
  TimeModel,
} from "../core/types.js";
import { capitalised } from "../format/index.js";
import { analyse, investigate } from "../workers/analyse.js";
import { record } from "../workers/dispatch.js";
import { type Outcome, toOutcome } from "../workers/outcome.js";
import { inWorkshop, prepare } from "../workers/prepare.js";
import type { Recording } from "../workers/recording.js";
import { perform, type Task } from "../workers/tasks.js";
import { RUN_KEYS } from "./faults.js";
import { type Race, raceBetween } from "./race.js";
import type { Settings } from "./settings.js";
import { timingOf } from "./view-keys.js";

/** A run and its film. */
export interface Take {
  film: Film;
  outcome: Outcome;
  /** Whether it ran in one thread only to have a picture before Play. */
  isPreview: boolean;
  /** Whether the ranks never all end. */
  isStuck: boolean;
  fields: Fields;
}

/** One algorithm on the scenario. */
export interface Entrant {
  fields: Fields;
  /** The catalogue's entry for what runs. */
  algorithm: Algorithm;
  cost: Cost;
  /** None where the scenario is too large for the stage, though it can be costed. */
  take: Take | null;
  /** None for a sound algorithm of the catalogue, which is only proved when that is asked for. */
  proof: Proof | null;
  stageError: AllreduceError | null;
}

export interface Model extends Entrant {
  catalogue: Catalogue;
  curves: Curves;
  /** The points of `measured`. */
  measured: Series | undefined;
  /** The algorithm beside it. */
  compared: Entrant | null;
  /** The model whose time leads. */
  timing: TimeModel;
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
}

export function requestOf(fields: Fields, settings: Settings): Request {
  const { rivals, compare, measured } = settings;
  return { fields, rivals, compare, measured, timing: timingOf(settings) };
}

/** Following more than this only to confirm a closed form would keep the picture waiting. */
const CONFIRMED_MESSAGES = 600_000;

let catalogue: Catalogue | undefined;

async function film(fields: Fields, isPreview: boolean, signal: AbortSignal): Promise<Take> {
  const sound = fields.filter(([key]) => !RUN_KEYS.includes(key));
  const recording = await record(isPreview ? [...sound, ["engine", "single-thread"]] : sound, {
    isFilmed: true,
    signal,
  });
  return takeFrom(recording, fields, isPreview);
}

export function takeFrom(recording: Recording, fields: Fields, isPreview: boolean): Take {
  return {
    film: recording.film as Film,
    outcome: toOutcome(recording),
    isPreview,
    isStuck: recording.brief.stall !== null,
    fields,
  };
}

async function enter(fields: Fields, signal: AbortSignal): Promise<Entrant> {
  const cost = await analyse({ verb: "cost", fields, mostMessages: CONFIRMED_MESSAGES }, signal);
  catalogue ??= core.catalogue() as Catalogue;
  const algorithm =
    [...catalogue.algorithms, ...catalogue.written].find(({ name }) => name === cost.algorithm) ??
    catalogue.auto;
  const entrant = { fields, algorithm, cost, take: null, proof: null, stageError: null };
  try {
    const take = await film(fields, true, signal);
    // A network that cannot be drawn, as when a cut parts it, makes the scenario wrong.
    orThrow(drawingOf(take, 1));
    const isSuspect = catalogue.written.includes(algorithm) || take.isStuck || textIn(fields, "flaw")?.trim();
    return {
      ...entrant,
      take,
      proof: isSuspect ? await inWorkshop({ verb: "prove", fields }, signal) : null,
    };
  } catch (thrown) {
    const stageError = toError(thrown);
    if (stageError.code !== "limit") throw stageError;
    return { ...entrant, stageError };
  }
}

async function enterCompared(fields: Fields, algorithm: string, signal: AbortSignal): Promise<Entrant> {
  try {
    return await enter([...fields.filter(([key]) => key !== "flaw"), ["algorithm", algorithm]], signal);
  } catch (thrown) {
    const error = toError(thrown);
    const reason = error.key === "algorithm" ? reasonOf(error) : error.message;
    throw new AllreduceError(error.code, `compare: ${reason}`, "compare");
  }
}

async function race(entrants: Entrant[], timing: TimeModel, signal: AbortSignal): Promise<Race | undefined> {
  if (entrants.some(({ take }) => !take || take.isStuck)) return undefined;
  const timetables = entrants.map(({ fields }) =>
    investigate({ verb: "timetable", fields, timing }, { signal }),
  );
  return raceBetween(await Promise.all(timetables));
}

export async function buildModel(
  { fields: given, rivals, compare, measured: log, timing: asked }: Request,
  signal: AbortSignal,
): Promise<Model> {
  const fields = await prepare(given, signal, true);
  const own = await enter(fields, signal);
  const compared = compare?.trim() ? await enterCompared(fields, compare, signal) : null;
  const field = compared ? `${compare?.replaceAll(" ", "")} ${rivals ?? ""}` : rivals;
  const curves = await analyse({ verb: "curves", fields, rivals: field }, signal);
  const measured = log?.trim()
    ? await inWorkshop({ verb: "chart", log, ranks: own.cost.ranks }, signal)
    : undefined;
  const timing = asked ?? own.cost.timing;
  return {
    ...own,
    catalogue: catalogue as Catalogue,
    curves,
    compared,
    measured,
    timing,
    race: compared ? await race([own, compared], timing, signal) : undefined,
  };
}

/** The same model with what Workers report in place of its previews. */
export async function onWorkers(model: Model, signal: AbortSignal): Promise<Model> {
  const rerun = async <Some extends Entrant>(entrant: Some): Promise<Some> =>
    entrant.take?.isPreview ? { ...entrant, take: await film(entrant.fields, false, signal) } : entrant;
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

/** Whether it comes from a program or a file. */
export function isWritten({ algorithm, catalogue }: Model): boolean {
  return catalogue.written.includes(algorithm);
}

/** Whether its schedule has no cost, because it never ends. */
export function neverEnds({ cost, take }: Entrant): boolean {
  return cost.exact === null && (Boolean(take?.isStuck) || (cost.seconds === 0 && cost.steps > 0));
}

export function entrantsOf(model: Model): Entrant[] {
  return model.compared ? [model, model.compared] : [model];
}

/** Two algorithms race, unless the step clock is asked for. */
export function raceOf({ race }: Model, { clock }: Settings): Race | undefined {
  return clock === "steps" ? undefined : race;
}

/** The length of the clock that the algorithms on the stage share. */
export function stepsOf(model: Model, settings: Settings): number {
  if (!model.take) return model.cost.steps;
  const lengths = entrantsOf(model).map(({ take }) => take?.film.frames.length ?? 0);
  return raceOf(model, settings)?.stops.length ?? Math.max(...lengths);
}

/** A quick question to the core. It is only asked when it is looked at, and its last answer is kept. */
function question<Detail, Answer>(ask: (fields: Fields, detail: Detail) => Answer) {
  const answers = new WeakMap<Fields, { detail: Detail; answer: Answer | AllreduceError }>();
  return ({ fields }: { fields: Fields }, detail: Detail): Answer | AllreduceError => {
    let known = answers.get(fields);
    if (!known || known.detail !== detail) {
      try {
        known = { detail, answer: ask(fields, detail) };
      } catch (thrown) {
        known = { detail, answer: toError(thrown) };
      }
      answers.set(fields, known);
    }
    return known.answer;
  };
}

/** The network, laid out for a frame of some width over height. */
export const drawingOf = question(
  (fields, aspect: number): Drawing => perform({ verb: "drawing", fields, aspect }),
);
/** The messages of a step, from 1. */
export const snapshotOf = question((fields, step: number): Snapshot => core.snapshot(fields, step - 1));
export const ncclOf = question((fields, gpus: string): NcclEstimate => core.ncclEstimate(fields, gpus));
export const mapAxesOf = question((fields, _: null): MapAxes => core.mapAxes(fields));

/** An answer, unless it was a refusal. */
export function unlessRefused<Answer>(answer: Answer | AllreduceError): Answer | undefined {
  return answer instanceof AllreduceError ? undefined : answer;
}

/** An answer that must not be a refusal. */
export function orThrow<Answer>(answer: Answer | AllreduceError): Answer {
  if (answer instanceof AllreduceError) throw answer;
  return answer;
}

/** The task that simulates the chart's series: a few points of them, or the whole chart. */
export function chartTask<Verb extends "marks" | "chart">(
  verb: Verb,
  { fields, curves }: Model,
  axis: Axis,
): Task<Verb> {
  const [, ...rivals] = curves.bySize.series.map(({ algorithm }) => algorithm.replaceAll(" ", ""));
  return { verb, fields, axis, rivals: rivals.join(" ") };
}

/** The task of each cell of the map of winners, row after row. */
export function contestTasks(model: Model): Task<"contest">[] {
  const { fields, timing } = model;
  const { ranks: rows, sizes } = orThrow(mapAxesOf(model, null));
  return rows.flatMap((ranks) =>
    sizes.map((bytes) => ({ verb: "contest" as const, fields, timing, ranks, bytes })),
  );
}

export function chartOf({ curves }: Model, axis: Axis): Chart {
  return axis === "size" ? curves.bySize : curves.byRanks;
}

export function captionAt(entrant: Entrant, step: number): { phase: string; text: string } {
  const film = entrant.take?.film;
  if (step === 0) return { phase: "Start", text: film?.opening ?? "each rank holds only its own data." };
  if (step > (film?.frames.length ?? entrant.cost.steps))
    return { phase: "Done", text: "it has no more steps, which does not make it the faster." };
  const frame = film ? film.frames[step - 1] : unlessRefused(snapshotOf(entrant, step));
  return { phase: capitalised(frame?.phase ?? "step"), text: frame?.caption ?? "" };
}
