// The files that are open: one of each kind, which together are the inputs of a diagnosis.
import example from "../../course/example-log.txt";
import { readDecoded } from "../api/files.js";
import type { Words } from "../core/msg.js";
import type { Measurements, Reading } from "../core/types.js";
import { inTools } from "../workers/prepare.js";
import type { Answers, Inputs } from "./inputs.js";
import { besides, warningsOf } from "./wording.js";

export const SLOTS = ["log", "machine", "network", "schedule"] as const;

export type Slot = (typeof SLOTS)[number];

export interface TextFile {
  /** Its own, or where a text without one came from. */
  name: Words;
  isPasted?: boolean | undefined;
  text: string;
}

export interface OpenedFile extends TextFile {
  reading: Reading;
}

export interface Files<File = OpenedFile> extends Partial<Record<Slot, File | undefined>> {
  /** A topology that a link has named, in place of a file. */
  named?: string | undefined;
  /** The position of the log's table that is studied. */
  chosen: number;
  answers: Answers;
}

export const NO_FILES: Files = { chosen: 0, answers: {} };

export const seriesIn = ({ log, chosen }: Files): Measurements | undefined => log?.reading.series[chosen];

const isSlurm = (file: OpenedFile | undefined): boolean => file?.reading.topology?.format === "slurm";

/** What a text holds, by slot. One paste may have a log, a machine and a Slurm file in it. */
export async function sorted(
  file: TextFile,
  signal?: AbortSignal,
): Promise<Partial<Record<Slot, OpenedFile>>> {
  const reading = await readDecoded(file.text, signal);
  if (reading.kind === "schedule") return { schedule: { ...file, reading } };
  const parts = reading.topology && (await inTools({ verb: "parts", text: file.text, hosts: [] }, signal));
  const found: Partial<Record<Slot, OpenedFile>> = {};
  const isAlone = reading.kind === "topology" && !(parts?.machine && parts.network);
  for (const slot of ["machine", "network"] as const) {
    const text = parts?.[slot];
    if (text)
      found[slot] = isAlone
        ? { ...file, reading }
        : { ...file, text, reading: await readDecoded(text, signal) };
  }
  if (reading.kind !== "benchmark") return found;
  // A field asks for the ranks.
  const warnings = besides(
    warningsOf(reading, true),
    Object.values(found).flatMap((part) => part.reading.warnings),
  );
  return {
    ...found,
    log: { ...file, reading: { ...reading, topology: null, ranksWarning: null, warnings } },
  };
}

/** The files with some replaced. Answers belong to their log, and only a Slurm file combines with a machine. */
export function withOpened(files: Files, found: Partial<Record<Slot, OpenedFile>>): Files {
  const next = { ...files, ...found };
  if (found.log) [next.chosen, next.answers] = [found.log.reading.main, {}];
  if (found.log || found.machine || found.network) next.named = undefined;
  if (next.machine && next.network && !isSlurm(next.network))
    next[found.network ? "machine" : "network"] = undefined;
  return next;
}

export const isExample = ({ log }: Files): boolean => log?.text === example;

/** Whether two logs are of one machine: the same GPU, ranks and hosts. A link may have only the number of the hosts. */
export function isRerun(before: Files, after: Files): boolean {
  if (isExample(before) || isExample(after)) return false;
  const [old, next] = [seriesIn(before), seriesIn(after)];
  if (!old?.device || !old.hosts || !next) return false;
  const names = ({ hostNames }: Measurements): string => hostNames.toSorted().join(" ");
  return (
    (["device", "ranks", "hosts"] as const).every((key) => old[key] === next[key]) &&
    (!names(old) || !names(next) || names(old) === names(next))
  );
}

/** The table that is studied, as a link carries it and as that reads back, so that both give one diagnosis. */
async function digested(files: Files, signal?: AbortSignal): Promise<[string, Measurements] | []> {
  const [own, tables] = [seriesIn(files), files.log?.reading.series ?? []];
  if (!own) return [];
  const withHostNames = isSlurm(files.network);
  // A file of several tables counts the empty rows of them all, in a warning that goes with the table.
  const zeroSizeRows = tables.length > 1 ? 0 : own.zeroSizeRows;
  const write = async (notes: Measurements["notes"]): Promise<[string, Reading]> => {
    const text = await inTools(
      { verb: "digest", series: { ...own, notes, zeroSizeRows }, withHostNames },
      signal,
    );
    return [text, await inTools({ verb: "read", text }, signal)];
  };
  let [text, back] = await write(own.notes);
  // What was said of the whole file goes with the table.
  const said = [...tables.flatMap(({ notes }) => notes), ...back.warnings];
  const notes = [...own.notes, ...besides(files.log?.reading.warnings ?? [], said)];
  if (notes.length > own.notes.length) [text, back] = await write(notes);
  const [series = own] = back.series;
  return [text, { ...series, notes: notes.slice(0, series.notes.length) }];
}

/** All that a diagnosis needs of the files, and nothing else of them. */
export async function inputsOf(
  files: Files,
  signal?: AbortSignal,
): Promise<Inputs & { series?: Measurements | undefined }> {
  const [measured, series] = await digested(files, signal);
  const hosts = series?.hostNames ?? [];
  const part = async (slot: Exclude<Slot, "log">): Promise<string | undefined> => {
    const text = files[slot]?.text;
    return (text && (await inTools({ verb: "parts", text, hosts }, signal))[slot]) ?? undefined;
  };
  return {
    measured,
    series,
    answers: files.answers,
    machine: await part("machine"),
    network: (await part("network")) ?? files.named,
    schedule: await part("schedule"),
  };
}
