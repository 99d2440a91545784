// Asks the core for everything that the views draw of one scenario.
import * as core from "../../pkg/core.js";
import { type Outcome, toOutcome } from "../api/outcome.js";
import { AllreduceError, reasonOf, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type {
  Algorithm,
  Catalogue,
  Chart,
  Cost,
  Curves,
  Drawing,
  Film,
  Proof,
  Rounding,
} from "../core/types.js";
import { capitalised } from "../format.js";
import { analyse, record } from "../workers/dispatch.js";
import type { Axis } from "./view-keys.js";

/** A run and its film. */
export interface Take {
  film: Film;
  outcome: Outcome;
  /** Whether it ran in one thread only to have a picture before Play. */
  isPreview: boolean;
  /** Whether the ranks never all end. */
  isStuck: boolean;
  /** The network, laid out for a frame of some width over height. */
  drawing(aspect: number): Drawing;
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
  /** The algorithm beside it. */
  compared: Entrant | null;
}

/** All that a model depends on. */
export interface Request {
  fields: Fields;
  rivals?: string | undefined;
  compare?: string | undefined;
}

let catalogue: Catalogue | undefined;

async function film(fields: Fields, isPreview: boolean, signal: AbortSignal): Promise<Take> {
  const untimed = fields.filter(([key]) => key !== "repeat");
  const recording = await record(
    isPreview ? [...untimed, ["engine", "single-thread"]] : untimed,
    true,
    signal,
  );
  const drawing = (aspect: number): Drawing => core.network(fields, aspect);
  return {
    film: recording.film as Film,
    outcome: toOutcome(recording),
    isPreview,
    isStuck: recording.brief.stall !== null,
    drawing,
  };
}

async function enter(fields: Fields, signal: AbortSignal): Promise<Entrant> {
  const cost = await analyse({ verb: "cost", fields }, signal);
  catalogue ??= core.catalogue() as Catalogue;
  const algorithm = catalogue.algorithms.find(({ name }) => name === cost.algorithm) ?? catalogue.auto;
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

export async function buildModel({ fields, rivals, compare }: Request, signal: AbortSignal): Promise<Model> {
  const own = await enter(fields, signal);
  const compared = compare?.trim() ? await enterCompared(fields, compare, signal) : null;
  const field = compared ? `${compare?.replaceAll(" ", "")} ${rivals ?? ""}` : rivals;
  const curves = await analyse({ verb: "curves", fields, rivals: field }, signal);
  return { ...own, catalogue: catalogue as Catalogue, curves, compared };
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
    if (key === "rivals" || key === "compare") return salvageModel({ ...request, [key]: undefined }, signal);
    if (key === null || fields.length === 0) throw thrown;
    const rest = fields.filter(([other]) => other !== key);
    return salvageModel({ ...request, fields: rest.length < fields.length ? rest : [] }, signal);
  }
}

/** The length of the clock that the model's films share. */
export function stepsOf({ take, compared }: Model): number {
  return Math.max(take?.film.frames.length ?? 0, compared?.take?.film.frames.length ?? 0);
}

const roundings = new WeakMap<Fields, { element: number; result: Rounding | AllreduceError }>();

/** One element's summation trees, or why it has none. They are worked out only when they are looked at. */
export function roundingOf({ fields }: Model, element: number): Rounding | AllreduceError {
  let known = roundings.get(fields);
  if (known?.element !== element) {
    try {
      known = { element, result: core.rounding(fields, element) };
    } catch (thrown) {
      known = { element, result: toError(thrown) };
    }
    roundings.set(fields, known);
  }
  return known.result;
}

/** The take, or the reason why the stage has none. */
export function takeOf({ take, stageError }: Model): Take {
  if (take) return take;
  throw stageError;
}

export function chartOf({ curves }: Model, axis: Axis): Chart {
  return axis === "size" ? curves.bySize : curves.byRanks;
}

export function captionAt(film: Film, step: number): { phase: string; text: string } {
  if (step > film.frames.length) return { phase: "Done", text: "it has ended, and waits for the other." };
  const frame = film.frames[step - 1];
  return frame
    ? { phase: capitalised(frame.phase), text: frame.caption }
    : { phase: "Start", text: film.opening };
}
