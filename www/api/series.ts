// A series as a program hands it in, checked and made ready for the core.

import { AllreduceError } from "../core/errors.js";
import { isMsg, joined, msg, type Words } from "../core/msg.js";
import type { Measurements } from "../core/types.js";

type Point = readonly [bytes: number, seconds: number];
type Rest = Omit<Measurements, "points" | "inPlace" | "notes">;

/** One of the series that `read` gives, or any part of one that has its points, or just the points. */
export type Times =
  | (Partial<Rest> & { points: readonly Point[]; inPlace?: readonly Point[]; notes?: readonly Words[] })
  | readonly Point[];

type Check = (value: unknown) => boolean;

const isIndex: Check = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 31;
const isCount: Check = (value) => isIndex(value) && value !== 0;
const isText: Check = (value) => typeof value === "string";
const isPoint: Check = (value) =>
  Array.isArray(value) && value.length === 2 && value.every((each) => typeof each === "number");

function listOf(isItem: Check): Check {
  // Unlike `every` alone, this sees the holes of a sparse array.
  return (value) => Array.isArray(value) && [...value].every(isItem);
}

function oneOf(...names: string[]): [Check, string] {
  return [(value) => names.some((name) => name === value), names.map((name) => `"${name}"`).join(" | ")];
}

/** Each field's check, and an example of it. */
const FIELDS: Record<Exclude<keyof Measurements, "points">, [Check, string]> = {
  tool: oneOf("nccl-tests", "osu", "imb"),
  collective: oneOf("allreduce", "reduce-scatter", "allgather"),
  ranks: [isCount, "8"],
  ranksHint: [isCount, "8"],
  hosts: [isCount, "2"],
  inPlace: [listOf(isPoint), "[[bytes, seconds], …]"],
  device: [isText, '"NVIDIA H100 80GB HBM3"'],
  perProcess: [isCount, "1"],
  hostNames: [listOf(isText), '["box01", "box02"]'],
  hostOfRank: [listOf(isIndex), "[0, 0, 1, 1]"],
  devices: [listOf(isIndex), "[0, 1]"],
  logLines: [listOf(isText), '["NCCL INFO Using network IB"]'],
  failure: [isText, '"Segmentation fault"'],
  notes: [listOf((note) => isText(note) || isMsg(note)), '["…"]'],
  zeroSizeRows: [isIndex, "0"],
  wrongRows: [isIndex, "0"],
  runs: [isIndex, "1"],
  line: [isIndex, "1"],
};

type Series = Partial<Measurements> & Pick<Measurements, "ranks" | "ranksHint" | "points">;

export function seriesOf(given: Times): Series {
  // The whole list of a file that has one series is that series.
  const only = Array.isArray(given) && given.length === 1 && given[0]?.points ? given[0] : given;
  const fields = Array.isArray(only) ? { points: only } : Object(only);
  if (!listOf(isPoint)(fields.points))
    throw AllreduceError.at(
      "invalid-value",
      "series",
      "give one series, like { ranks: 8, points: [[bytes, seconds], …] }.",
    );
  const series: Series = { ranks: null, ranksHint: null, points: fields.points };
  for (const [key, [isValid, example]] of Object.entries(FIELDS)) {
    const value = fields[key] ?? null;
    if (value === null) continue;
    if (!isValid(value))
      throw AllreduceError.at(
        "invalid-value",
        "series",
        msg`its ${key} is not valid. Give it like ${example}.`,
      );
    Object.assign(series, { [key]: value });
  }
  // `read` publishes its notes as English text.
  series.notes &&= series.notes.map((note) => (isMsg(note) ? note : joined([note], "")));
  // A program that has changed the ranks or the hosts has outdated the list of where they ran.
  const hosts = Math.min(series.hosts ?? 0, series.hostNames?.length || Infinity);
  if (series.hostOfRank?.length !== series.ranks || series.hostOfRank.some((host) => host >= hosts))
    series.hostOfRank = [];
  return series;
}
