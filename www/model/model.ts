// Asks the core for everything that the views draw of one scenario.
import * as core from "../../pkg/core.js";
import { type Outcome, toOutcome } from "../api/outcome.js";
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type { Catalogue, Chart, Cost, Curves, Drawing, Film } from "../core/types.js";
import { capitalised } from "../format.js";
import { analyse, record } from "../workers/dispatch.js";
import type { Axis } from "./view-keys.js";

/** A run and its film. */
export interface Take {
  film: Film;
  outcome: Outcome;
  /** Whether it ran in one thread only to have a picture before Play. */
  isPreview: boolean;
  /** The network, laid out for a frame of some width over height. */
  drawing(aspect: number): Drawing;
}

export interface Model {
  fields: Fields;
  catalogue: Catalogue;
  /** The name for people of what runs. */
  title: string;
  cost: Cost;
  curves: Curves;
  /** None where the scenario is too large for the stage, though it can be costed. */
  take: Take | null;
  stageError: AllreduceError | null;
}

let catalogue: Catalogue | undefined;

export async function film(fields: Fields, isPreview: boolean, signal: AbortSignal): Promise<Take> {
  const untimed = fields.filter(([key]) => key !== "repeat");
  const recording = await record(
    isPreview ? [...untimed, ["engine", "single-thread"]] : untimed,
    true,
    signal,
  );
  const drawing = (aspect: number): Drawing => core.network(fields, aspect);
  return { film: recording.film as Film, outcome: toOutcome(recording), isPreview, drawing };
}

export async function buildModel(
  fields: Fields,
  rivals: string | undefined,
  signal: AbortSignal,
): Promise<Model> {
  const cost = await analyse({ verb: "cost", fields }, signal);
  const curves = await analyse({ verb: "curves", fields, rivals }, signal);
  catalogue ??= core.catalogue() as Catalogue;
  const title = catalogue.algorithms.find(({ name }) => name === cost.algorithm)?.title ?? cost.algorithm;
  const model = { fields, catalogue, title, cost, curves, take: null, stageError: null };
  try {
    return { ...model, take: await film(fields, true, signal) };
  } catch (thrown) {
    const stageError = toError(thrown);
    if (stageError.code !== "limit") throw stageError;
    return { ...model, stageError };
  }
}

/** The nearest scenario that works: the keys at fault are left out, one by one. */
export async function salvageModel(
  fields: Fields,
  rivals: string | undefined,
  signal: AbortSignal,
): Promise<Model> {
  try {
    return await buildModel(fields, rivals, signal);
  } catch (thrown) {
    const { key } = toError(thrown);
    if (key === "rivals") return salvageModel(fields, undefined, signal);
    if (key === null || fields.length === 0) throw thrown;
    const rest = fields.filter(([other]) => other !== key);
    return salvageModel(rest.length < fields.length ? rest : [], rivals, signal);
  }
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
  const frame = film.frames[step - 1];
  return frame
    ? { phase: capitalised(frame.phase), text: frame.caption }
    : { phase: "Start", text: film.opening };
}
