// Exercises whose numbers follow from a student's name, with the core's answers.

import * as core from "../../pkg/core.js";
import { cost, curves } from "../api/calls.js";
import { trainingStep } from "../api/training.js";
import { type ConventionKeys, withConventions } from "../conventions.js";
import { toFields } from "../core/fields.js";
import { withCore } from "../core/load.js";
import { joined, type Msg, msg, type Words } from "../core/msg.js";
import type { Catalogue, Cost, Term, TrainingStep } from "../core/types.js";
import * as format from "../format/index.js";
import { buildModel, type Model, type RecordedRun } from "../model/model.js";
import type { Settings } from "../model/settings.js";
import { momentAfter } from "../views/moment.js";
import type { Expected } from "./reply.js";
import { picker } from "./student.js";

export interface Exercise extends Expected {
  kind: "trace" | "time" | "crossover" | "overlap";
  question: Msg;
  /** The answer, worked out. */
  working: Msg;
  /** Where the playground shows it. */
  settings: Settings;
}

export const NOT_SECRET = msg`The answers are worked out in the browser, so this key is not secret: anyone can find their own. Grade the working.`;

/** The ring's rivals, as the middle of a sentence names them. */
const RIVALS = { binomial: msg`binomial tree`, "recursive-doubling": msg`recursive doubling` };

let listed: Promise<Catalogue> | undefined;

/** A class shares a few rings to trace. */
const rings = new Map<string | undefined, Model>();

async function ringOf(settings: Settings): Promise<Model> {
  const model =
    rings.get(settings.ranks) ??
    (await withCore(() =>
      buildModel({ fields: toFields(settings), rivals: "" }, new AbortController().signal),
    ));
  rings.set(settings.ranks, model);
  return model;
}

/** A class shares a few hundred races, and the answer to each takes whole curves. */
const races = new Map<string, Promise<number>>();

function crossoverOf({ rivals, ...ring }: { rivals: string }): Promise<number> {
  const key = JSON.stringify([rivals, ring]);
  const at =
    races.get(key) ?? curves(ring, rivals).then(({ bySize }) => bySize.crossovers[0]?.at ?? Number.NaN);
  races.set(key, at);
  return at;
}

const given = ({ hardware: { alpha, bandwidth } }: Cost): Msg =>
  msg`A message takes ${format.seconds(alpha)} to start, and a link carries ${format.decimalBytes(bandwidth)}/s.`;

/** They are written in the conventions of `keys`, or else of the whole program. */
export async function exercisesOf(student: string, keys?: ConventionKeys): Promise<Exercise[]> {
  // Printed keys depend on these lists and their order, so they must never change.
  const pick = picker(student);
  const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
  const ranks = pick([4, 5, 6]);
  const [step, rank] = [1 + pick(upTo(ranks - 2).map((each) => each + 1)), pick(upTo(ranks))];
  const hardware = () => ({
    alpha: `${pick([1, 2, 4, 5, 10, 20])}us`,
    bandwidth: `${pick([5, 10, 20, 25, 50, 100])}GB/s`,
  });
  const traced = { algorithm: "ring", topology: "ring", ranks: `${ranks}` };
  const timed = {
    algorithm: pick(["ring", "binomial", "recursive-doubling", "halving-doubling"]),
    ranks: `${pick([8, 16, 32])}`,
    bytes: `${pick([1, 2, 4, 8, 20, 40])}MB`,
    ...hardware(),
  };
  const raced = {
    algorithm: "ring",
    rivals: pick<keyof typeof RIVALS>(["binomial", "recursive-doubling"]),
    ranks: `${pick([8, 16, 32])}`,
    ...hardware(),
  };
  // In all of these a bucket takes longer to send than to compute, so every student meets a queue.
  const trained = {
    model: `${pick([4, 5, 6, 8, 10])} x ${pick([10, 20, 25, 40, 50])}M`,
    algorithm: "ring",
    ranks: `${pick([4, 8, 16])}`,
    tokens: `${pick([1000, 1500, 2000, 2500])}`,
    flops: `${pick([50, 60, 80])}T`,
    alpha: "0",
    bandwidth: `${pick([20, 25])}GB/s`,
  };
  const { rivals, ...ring } = raced;
  listed ??= withCore(core.catalogue);
  const [
    tracing,
    timing,
    own,
    rival,
    crossing,
    training,
    {
      hardware: { bandwidth },
    },
    { algorithms },
  ] = await Promise.all([
    ringOf(traced),
    cost(timed),
    cost(ring),
    cost({ ...ring, algorithm: rivals }),
    crossoverOf(raced),
    trainingStep(trained),
    cost(trained),
    listed,
  ]);
  const titleOf = ({ algorithm }: Cost): Words =>
    algorithms.find(({ name }) => name === algorithm)?.title ?? algorithm;
  return withConventions(keys, () => [
    trace(tracing, step, rank, traced),
    time(timing, titleOf(timing), timed),
    crossover([own, rival], RIVALS[rivals], crossing, raced),
    overlap(training, bandwidth, trained),
  ]);
}

function trace(model: Model, step: number, rank: number, settings: Settings): Exercise {
  const { recording } = model.recordedRun as RecordedRun;
  const arriving = recording.frames[step - 1]?.flights.find(({ to }) => to === rank);
  const [{ chunk = 0, values: [carried = ""] = [] } = {}] = arriving?.cells ?? [];
  const [before = "", after = ""] = [step - 1, step].map(
    (steps) => momentAfter(recording, steps).cells[rank]?.[chunk]?.cell.values[0],
  );
  return {
    kind: "trace",
    question: msg`A ring of ${recording.ranks} ranks sums vectors of ${recording.ranks} elements, one to a chunk. Element i of rank r is (i + 1) × 10^r, counting both from 0. In step 1, rank r sends chunk r to rank r + 1. What does rank ${rank} hold in chunk ${chunk} after step ${step}?`,
    answer: Number(after),
    unit: "",
    tolerance: 0,
    working: msg`In step ${step}, rank ${arriving?.from ?? 0} passes on chunk ${chunk}, which by then holds ${carried}. Rank ${rank} adds its own ${before}, and has ${after}.`,
    settings: { ...settings, step: `${step}` },
  };
}

function time(cost: Cost, title: Words, settings: Settings): Exercise {
  const { letters, numbers } = format.formula(cost);
  const where = cost.formula.symbols.map(({ letter, value }) => msg`, with ${letter} = ${value}`);
  return {
    kind: "time",
    question: msg`${title} runs on ${cost.ranks} ranks with ${format.decimalBytes(cost.bytes)} each. ${given(cost)} How long does it take in the textbook model?`,
    answer: cost.formula.seconds * 1e3,
    unit: "ms",
    tolerance: 0.01,
    working: joined([letters, ...where, `: ${numbers} = ${format.seconds(cost.formula.seconds)}.`], ""),
    settings: { ...settings, tab: "cost", units: "decimal" },
  };
}

/** A term with its factor as a number, in place of letters. */
function inNumbers(term: Term): Term {
  const factor = format.significant(term.factor, 5);
  return { ...term, text: joined([factor], ""), isSum: false, constant: Number(factor) };
}

function crossover([cost, rival]: [Cost, Cost], title: Words, at: number, settings: Settings): Exercise {
  const [own = "", other = ""] = [cost, rival].map(({ formula: { startup, transfer } }) =>
    format.closedForm([startup, transfer].map(inNumbers)),
  );
  return {
    kind: "crossover",
    question: msg`On ${cost.ranks} ranks, at what size per rank do the ring and ${title} take equally long in the textbook model? ${given(cost)}`,
    answer: at / 1e3,
    unit: "kB",
    tolerance: 0.01,
    working: msg`Set ${own} = ${other}. The ring has more start-ups and fewer bytes, and the two balance at ${format.significant(at / 1e3)} kB.`,
    settings: { ...settings, bytes: `${Math.round(at)}`, tab: "cost", units: "decimal" },
  };
}

function overlap(step: TrainingStep, bandwidth: number, settings: Settings): Exercise {
  const { job, transfers, calls, parameters, backward, exposed } = step;
  const [{ bytes = 0, seconds = 0 } = {}] = calls;
  const buckets = transfers.length;
  const [made, sent] = [format.seconds(backward / buckets), format.seconds(seconds)];
  return {
    kind: "overlap",
    question: msg`${job.ranks} GPUs train a model of ${buckets} layers, each with ${parameters / buckets / 1e6} million parameters. A GPU has ${job.tokens} tokens and does ${job.flops / 1e12} TFLOP/s, and backward takes 4 FLOP for each parameter and token. A layer’s gradients, of 4 bytes each, are one bucket. A ring sums it once it is ready and the bucket before it has been summed. A link carries ${format.decimalBytes(bandwidth)}/s, and messages take no time to start. How long do the GPUs wait after backward has ended?`,
    answer: exposed * 1e3,
    unit: "ms",
    tolerance: 0.01,
    working: msg`Backward takes 4 × ${parameters / buckets / 1e6} million × ${job.tokens} / ${job.flops / 1e12} TFLOP/s = ${made} for a layer. The ring takes 2 × ${job.ranks - 1}/${job.ranks} × ${format.decimalBytes(bytes)} / ${format.decimalBytes(bandwidth)}/s = ${sent} for a bucket. That is longer, so the network is busy from the first bucket on, and only the other layers’ backward hides any of it. The wait is ${buckets} × ${sent} − ${buckets - 1} × ${made} = ${format.seconds(exposed)}.`,
    settings: { ...settings, view: "training", units: "decimal" },
  };
}
