// A challenge file, which docs/lab.md describes.
import anyPTree from "../../course/challenges/any-p-tree.md";
import brokenTorus from "../../course/challenges/broken-torus.md";
import byHand from "../../course/challenges/by-hand.md";
import countedTwice from "../../course/challenges/counted-twice.md";
import fixThisRing from "../../course/challenges/fix-this-ring.md";
import fold from "../../course/challenges/fold.md";
import halvingDoubling from "../../course/challenges/halving-doubling.md";
import rankOrder from "../../course/challenges/rank-order.md";
import throughRank0 from "../../course/challenges/through-rank-0.md";
import twoNodes from "../../course/challenges/two-nodes.md";
import whyDeadlock from "../../course/challenges/why-deadlock.md";
import { toFields } from "../core/fields.js";
import { msg } from "../core/msg.js";
import { SCENARIO_KEYS } from "../core/types.js";
import {
  builtInOrGiven,
  type Document,
  mapOf,
  onlyKnown,
  readDocument,
  refusing,
} from "../prose/document.js";
import { tokensOf } from "../prose/tokens.js";
import { entryOf } from "./calling.js";
import { criteriaOf, type Points } from "./points.js";
import { KIND_OF, type Language, type Rules, type Submission } from "./report.js";
import { pythonOf } from "./source.js";

export const BUILT_IN: Record<string, string> = {
  "through-rank-0": throughRank0,
  "fix-this-ring": fixThisRing,
  "why-deadlock": whyDeadlock,
  "by-hand": byHand,
  "counted-twice": countedTwice,
  "any-p-tree": anyPTree,
  "rank-order": rankOrder,
  fold: fold,
  "halving-doubling": halvingDoubling,
  "two-nodes": twoNodes,
  "broken-torus": brokenTorus,
};

type Kind = Submission["kind"];

export interface Challenge {
  /** A built-in one's name, or else its title. Drafts are kept under it. */
  name: string;
  title: string;
  /** Markdown, as are the hints. */
  brief: string;
  /** Those for `starter`. */
  hints: string[];
  hintsByKind: Record<Kind, string[]>;
  /** What students start from. It is Python only if `language` says so or the file has no other. */
  starter: Submission;
  /** Those that the file has. */
  starters: Partial<Record<Kind, Submission>>;
  /** The only language that is accepted. */
  language?: Language;
  /** Python that calls a student's function. `withCalling` appends it. */
  calling?: string;
  /** The main file in a student's folder. */
  file?: string;
  points?: Points;
  rules: Rules;
}

const MOST_RANKS = 64;
const MOST_COUNTS = 8;
const EMPTY_PROGRAM = "function allreduce(comm) {\n  const { rank, size } = comm;\n\n}\n";
const EMPTY_PYTHON =
  "import numpy as np\nfrom mpi4py import MPI\n\n\ndef allreduce(comm, data):\n    rank, size = comm.Get_rank(), comm.Get_size()\n\n    return data\n";

/** A challenge's calling lines would not fit the usual function. The check says which one they need. */
export const BLANK_PYTHON = "# Define the function that the challenge's lines call.\n";

const KIND_OF_BLOCK = new Map<string | undefined, Kind>([
  ["js", "program"],
  ["javascript", "program"],
  ["py", "python"],
  ["python", "python"],
  ["json", "schedule"],
]);

const wordsOf = (value: unknown): string[] =>
  String(value)
    .replace(/\s*(-|–|to)\s*(?=\d)/g, "-")
    .split(/[\s,]+/)
    .filter(Boolean);

function readRanks(check: unknown, refuse: Document["refuse"]): number[] {
  return wordsOf(check).flatMap((range) => {
    const [first = 0, last = first] = /^\d+(-\d+)?$/.test(range) ? range.split("-").map(Number) : [];
    if (first < 1 || last < first || last > MOST_RANKS)
      throw refuse(msg`check takes numbers of ranks from 1 to ${MOST_RANKS}, like 1-17 or 2, 4, 8.`);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

function readCounts(counts: unknown, refuse: Document["refuse"]): [number, number][] {
  const terms = String(counts).split(",");
  return terms.map((term) => {
    const [, factor, plus, alone] = /^(?:(?:(\d{1,3}) ?\*? ?)?P(?: ?\+ ?(\d{1,4}))?|(\d{1,4}))$/i.exec(
      term.trim(),
    ) ?? ["", "0"];
    const count: [number, number] = alone ? [0, Number(alone)] : [Number(factor ?? 1), Number(plus ?? 0)];
    if (count.some(Boolean) && terms.length <= MOST_COUNTS) return count;
    throw refuse(
      msg`counts takes up to ${MOST_COUNTS} numbers of elements from 1 to 9999, or multiples of P, like 13, 4P, 2P+1.`,
    );
  });
}

function readRules({ header, refuse, lineOf }: Document): Rules {
  const scenario = mapOf(header.scenario ?? {}, "scenario", refuse);
  const par = mapOf(header.par ?? {}, "par", refuse);
  const requires = wordsOf(header.require ?? "") as Rules["requires"];
  onlyKnown(
    Object.keys(scenario),
    SCENARIO_KEYS.filter((key) => !["program", "python", "schedule", "algorithm"].includes(key)),
    "scenario",
    refuse,
  );
  if (String(scenario.op).trim() === "concat" && !requires.includes("ordered")) requires.push("ordered");
  onlyKnown(Object.keys(par), ["steps", "bytes", "seconds"], "par", refuse);
  onlyKnown(requires, ["ordered", "sameBits", "pointToPoint"], "require", refuse);
  const ranks = readRanks(header.check ?? "1-17", refuse);
  const shown = String(ranks.find((each) => each >= 4) ?? ranks.at(-1) ?? 4);
  const count = Number(scenario.count);
  const counts: Rules["counts"] =
    header.counts !== undefined
      ? readCounts(header.counts, refusing(refuse, lineOf("counts")))
      : Number.isSafeInteger(count) && count > 0
        ? [[0, count]]
        : undefined;
  const { record } = header;
  if (record !== undefined && (typeof record !== "string" || !record.trim()))
    throw refuse(msg`record takes an algorithm, like synthesized or ring:channels=2.`, lineOf("record"));
  return {
    fields: toFields({ ranks: shown, ...scenario }),
    ranks,
    ...(counts && { counts }),
    requires,
    par: Object.fromEntries(
      Object.entries(par).map(([measure, expression]) => [measure, String(expression)]),
    ),
    ...(record && { record: record.trim() }),
  };
}

function readBody({
  body,
  refuse,
}: Document): Pick<Challenge, "brief" | "hintsByKind" | "starters" | "calling"> {
  let section: { text: string; kind?: Kind | undefined } = { text: "" };
  const sections = [section];
  const starters: Challenge["starters"] = {};
  let calling: string | undefined;
  for (const token of tokensOf(body)) {
    const [, language, role] =
      (token.type === "code" && /^(\w+)\s+(starter|calling)$/.exec(token.lang?.toLowerCase() ?? "")) || [];
    const kind = KIND_OF_BLOCK.get(language);
    if (token.type === "code" && kind && role === "starter") {
      // Of a schedule and a JavaScript program, the later one stands.
      if (kind !== "python") delete starters[kind === "program" ? "schedule" : "program"];
      starters[kind] = { kind, text: `${token.text}\n` };
    } else if (token.type === "code" && kind === "python") {
      calling = pythonOf(`${token.text}\n`);
      if (!entryOf(calling))
        throw refuse(
          msg`its calling lines must define allreduce(comm, data) or allreduce_inter(intercomm, localcomm, data).`,
        );
    } else if (token.type === "heading" && /^hint\b/i.test(token.text)) {
      section = { text: "", kind: KIND_OF_BLOCK.get(/\((\w+)\)$/.exec(token.text.toLowerCase())?.[1]) };
      sections.push(section);
    } else section.text += token.raw;
  }
  const hintsFor = (wanted: Kind): string[] =>
    sections.slice(1).flatMap(({ text, kind = wanted }) => (kind === wanted ? text.trim() : []));
  return {
    brief: sections[0]?.text.trim() ?? "",
    hintsByKind: { program: hintsFor("program"), python: hintsFor("python"), schedule: hintsFor("schedule") },
    starters,
    ...(calling && { calling }),
  };
}

function readPoints({ header: { points }, refuse, lineOf }: Document, rules: Rules): Points | undefined {
  if (points === undefined) return undefined;
  const isMap = typeof points === "object" && points !== null && !Array.isArray(points);
  const given = Object.entries(isMap ? points : { passed: points });
  const lineOfPart = (criterion = ""): number | undefined => lineOf("points", criterion) ?? lineOf("points");
  const named = given.map(([criterion]) => criterion);
  onlyKnown(named, [...criteriaOf(rules), "passed"], "points", refuse, lineOfPart);
  const stray = given.find(([, value]) => typeof value !== "string" || !/^\d{1,6}(\.\d{1,4})?$/.test(value));
  if (stray || given.length === 0)
    throw refuse(msg`points takes a number, or lines like "correct: 6".`, lineOfPart(stray?.[0]));
  return Object.fromEntries(given.map(([criterion, value]) => [criterion, Number(value)]));
}

function readLanguage({ header, refuse, lineOf }: Document): Language | undefined {
  if (header.language === undefined) return undefined;
  const language = String(header.language).toLowerCase();
  onlyKnown([language], Object.keys(KIND_OF), "language", refusing(refuse, lineOf("language")));
  return language as Language;
}

function readFile({ header: { file }, refuse, lineOf }: Document): string | undefined {
  if (file === undefined) return undefined;
  const path = typeof file === "string" ? file.replaceAll("\\", "/").replace(/^\.\//, "") : "";
  if (/\.(py|m?js|json|xml)$/i.test(path) && path.split("/").every((part) => /^[^.]/.test(part))) return path;
  throw refuse(msg`file takes the name of a file in a student's folder, like ring.py.`, lineOf("file"));
}

/** What a student starts from in one language. */
export function starterIn(
  { starters, calling }: Pick<Challenge, "starters" | "calling">,
  language: Language,
): Submission {
  const kind = KIND_OF[language];
  return (
    starters[kind] ?? {
      kind,
      text: kind !== "python" ? EMPTY_PROGRAM : calling ? BLANK_PYTHON : EMPTY_PYTHON,
    }
  );
}

/** Reads a built-in challenge by its name, or the text of a file. */
export function readChallenge(given: string): Challenge {
  const text = builtInOrGiven("challenge", given, BUILT_IN);
  const known = ["scenario", "check", "counts", "require", "par", "record", "points", "language", "file"];
  const document = readDocument("challenge", text, known);
  const [rules, body] = [readRules(document), readBody(document)];
  const [language, file, points] = [readLanguage(document), readFile(document), readPoints(document, rules)];
  const { schedule, program, python } = body.starters;
  const starter = language
    ? starterIn(body, language)
    : (schedule ?? program ?? python ?? starterIn(body, body.calling ? "python" : "javascript"));
  const entry = entryOf(body.calling ?? python?.text ?? "");
  return {
    name: Object.hasOwn(BUILT_IN, given.trim()) ? given.trim() : document.title,
    title: document.title,
    ...body,
    hints: body.hintsByKind[starter.kind],
    starter,
    ...(language && { language }),
    ...(file && { file }),
    ...(points && { points }),
    rules: entry ? { ...rules, groups: entry === "allreduce" ? 1 : 2 } : rules,
  };
}
