// Asks the core for everything that the views draw of one scenario.
import * as core from "../../pkg/core.js";
import { AllreduceError, reasonOf, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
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
  Rounding,
  Series,
  Snapshot,
} from "../core/types.js";
import { capitalised } from "../format/index.js";
import { analyse } from "../workers/analyse.js";
import { record } from "../workers/dispatch.js";
import { type Outcome, toOutcome } from "../workers/outcome.js";
import { inWorkshop, prepare } from "../workers/prepare.js";
import { perform, type Task } from "../workers/tasks.js";
import { RUN_KEYS } from "./faults.js";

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
}

/** All that a model depends on. */
export interface Request {
  fields: Fields;
  rivals?: string | undefined;
  compare?: string | undefined;
  measured?: string | undefined;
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
    return {
      ...entrant,
      take: await film(fields, true, signal),
      proof: await analyse({ verb: "prove", fields }, signal),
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

export async function buildModel(
  { fields: given, rivals, compare, measured: log }: Request,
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
  return { ...own, catalogue: catalogue as Catalogue, curves, compared, measured };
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

/** The length of the clock that the model's algorithms share. */
export function stepsOf(model: Model): number {
  const own = ({ take, cost }: Entrant): number => take?.film.frames.length ?? cost.steps;
  return Math.max(own(model), model.compared ? own(model.compared) : 0);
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

/** One element's summation trees. */
export const roundingOf = question((fields, element: number): Rounding => core.rounding(fields, element));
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

/** The take, or the reason why the stage has none. */
export function takeOf({ take, stageError }: Model): Take {
  if (take) return take;
  throw stageError;
}

/** The task that simulates points for the chart's series. */
export function marksTask({ fields, curves }: Model, axis: Axis): Task<"marks"> {
  const [, ...rivals] = curves.bySize.series.map(({ algorithm }) => algorithm.replaceAll(" ", ""));
  return { verb: "marks", fields, axis, rivals: rivals.join(" ") };
}

/** The task of each cell of the map of winners, row after row. */
export function contestTasks(model: Model): Task<"contest">[] {
  const { ranks: rows, sizes } = orThrow(mapAxesOf(model, null));
  return rows.flatMap((ranks) =>
    sizes.map((bytes) => ({ verb: "contest" as const, fields: model.fields, ranks, bytes })),
  );
}

export function chartOf({ curves }: Model, axis: Axis): Chart {
  return axis === "size" ? curves.bySize : curves.byRanks;
}

export function captionAt(entrant: Entrant, step: number): { phase: string; text: string } {
  const film = entrant.take?.film;
  if (step === 0) return { phase: "Start", text: film?.opening ?? "each rank holds only its own data." };
  if (step > (film?.frames.length ?? entrant.cost.steps))
    return { phase: "Done", text: "it has ended, and waits for the other." };
  const frame = film ? film.frames[step - 1] : unlessRefused(snapshotOf(entrant, step));
  return { phase: capitalised(frame?.phase ?? "step"), text: frame?.caption ?? "" };
}
