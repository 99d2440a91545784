// A lesson file, which docs/teaching.md describes.

import type { Token } from "marked";
import { type ConventionKeys, withConventions } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { isViewKey, SETTING_KEYS, type Settings } from "../model/settings.js";
import {
  builtInOrGiven,
  type Document,
  lineAt,
  mapOf,
  onlyKnown,
  readDocument,
  readYaml,
  refusing,
  type Yaml,
} from "../prose/document.js";
import { tokensOf } from "../prose/tokens.js";
import { LESSONS } from "./built-in.js";
import { Values } from "./values.js";

export interface Prediction {
  kind: "predict";
  question: string;
  choices: string[];
  /** The positions of the right choices. There are several in a tie. */
  right: number[];
}

/** Keys, and where the file gives them. */
export interface Placed {
  /** What errors call it. */
  name: Words;
  settings: Settings;
  line: number | undefined;
  /** The line of each key, also of those that come from `base`. */
  lines: Record<string, number | undefined>;
  /** The case or the scenario that it adds to. */
  base: Placed | undefined;
}

export type Block =
  { kind: "text"; tokens: Token[] } | ({ kind: "figure"; caption: string } & Placed) | Prediction;

export interface Lesson {
  title: string;
  /** Its Markdown, with the numbers filled in. */
  text: string;
  blocks: Block[];
  /** The named cases, or else the scenario. */
  cases: Placed[];
}

const PLACEHOLDER = /\{\{(.*?)\}\}/;
const MOST_FIGURES = 12;
/** A figure inside a figure would never end. */
const FIGURE_KEYS = SETTING_KEYS.filter((key) => key !== "lesson");

/** The header of a built-in lesson by its name, or of the text of a file. */
export function headOf(given: string): ReturnType<typeof readDocument> {
  return readDocument("lesson", builtInOrGiven("lesson", given, LESSONS), ["summary", "scenario", "cases"]);
}

/** A key's text, which YAML may have read as a list. The core takes lists in brackets. */
function textOf(key: string, value: unknown): string {
  if (typeof value === "string") return value;
  return Array.isArray(value) && isViewKey(key) ? value.join(" ") : JSON.stringify(value).replaceAll('"', "");
}

function placed(
  value: unknown,
  { name, line, base }: Pick<Placed, "name" | "line" | "base">,
  lineOf: Yaml["lineOf"],
  refuse: Document["refuse"],
): Placed {
  const given = mapOf(value || {}, name, refusing(refuse, line));
  onlyKnown(Object.keys(given), FIGURE_KEYS, name, refuse, lineOf);
  const own = Object.entries(given).map(([key, text]): [string, string] => [key, textOf(key, text)]);
  return {
    name,
    line,
    base,
    settings: { ...base?.settings, ...Object.fromEntries(own) },
    lines: { ...base?.lines, ...Object.fromEntries(own.map(([key]) => [key, lineOf(key)])) },
  };
}

/** Reads a lesson and has the core work out its numbers. They are written in the conventions of `keys`, or else of the whole program. */
export async function readLesson(given: string, keys?: ConventionKeys): Promise<Lesson> {
  const { header, title, body, bodyLine, lineOf, refuse } = headOf(given);
  const inHeader = (value: unknown, name: Words, path: string[], base?: Placed): Placed =>
    placed(value, { name, line: lineOf(...path), base }, (key) => lineOf(...path, key), refuse);
  const common = inHeader(header.scenario, "scenario", ["scenario"]);
  const cases = new Map(
    Object.entries(mapOf(header.cases ?? {}, "cases", refusing(refuse, lineOf("cases")))).map(
      ([name, own]) => [name, inHeader(own, msg`the case ${name}`, ["cases", name], common)],
    ),
  );
  const values = new Values(cases, common);
  let reached = bodyLine;
  const writers = await Promise.all(
    body.split(PLACEHOLDER).map((part, at) => {
      reached += lineAt(part, part.length) - 1;
      return at % 2 ? values.writer(part, refusing(refuse, reached)) : () => part;
    }),
  );
  const text = withConventions(keys, () => writers.map((write) => write()).join(""));
  const blocks: Block[] = [];
  let read = 0;
  for (const token of tokensOf(text)) {
    const last = blocks.at(-1);
    const start = Math.max(read, text.indexOf(token.raw, read));
    read = start + token.raw.length;
    const line = (): number => bodyLine + lineAt(text, start) - 1;
    if (token.type === "code" && token.lang === "figure") {
      const yaml = readYaml(token.text, refusing(refuse, line(), msg`a figure`), line() + 1);
      const { case: name, caption = "", ...own } = yaml.fields;
      if (name !== undefined)
        onlyKnown([String(name)], [...cases.keys()], "cases", refusing(refuse, yaml.lineOf("case")));
      const place = { name: msg`a figure`, line: line(), base: cases.get(String(name)) ?? common };
      blocks.push({ kind: "figure", caption: String(caption), ...placed(own, place, yaml.lineOf, refuse) });
    } else if (token.type === "code" && token.lang === "predict")
      blocks.push(await prediction(token.text, line(), values, refusing(refuse, line())));
    else if (last?.kind === "text") last.tokens.push(token);
    else if (token.type !== "space") blocks.push({ kind: "text", tokens: [token] });
  }
  if (blocks.filter(({ kind }) => kind === "figure").length > MOST_FIGURES)
    throw AllreduceError.at("limit", "lesson", msg`the limit is ${MOST_FIGURES} figures.`);
  return { title, text, blocks, cases: cases.size > 0 ? [...cases.values()] : [common] };
}

async function prediction(
  text: string,
  line: number,
  values: Values,
  refuse: Document["refuse"],
): Promise<Prediction> {
  const { fields, lineOf } = readYaml(text, refusing(refuse, line, msg`a prediction`), line + 1);
  onlyKnown(
    Object.keys(fields),
    ["question", "choices", "answer", "nearest", "least"],
    msg`a prediction`,
    refuse,
    lineOf,
  );
  const { question, choices: listed, answer, nearest, least } = fields;
  const choices = Array.isArray(listed) ? listed.map(String) : Object.keys(Object(listed ?? least));
  let distances = choices.map((choice): number => (choice === answer ? 0 : Number.NaN));
  if (least)
    distances = await Promise.all(
      Object.values(Object(least)).map((each) => values.number(String(each), refuse)),
    );
  if (nearest) {
    const truth = await values.number(String(nearest), refuse);
    // A choice may be words alone, such as "Never", which are near to nothing.
    const guesses = Object.values(Object(listed)).map((guess) =>
      values.number(String(guess), refuse).catch(() => Number(guess)),
    );
    distances = (await Promise.all(guesses)).map((guess) => Math.abs(guess - truth));
  }
  const best = Math.min(...distances.filter((distance) => !Number.isNaN(distance)));
  const right = distances.flatMap((distance, at) => (distance <= best + Math.abs(best) * 1e-9 ? at : []));
  if (typeof question !== "string" || choices.length < 2 || right.length === 0)
    throw refuse(
      msg`a prediction needs a question, at least two choices, and an "answer", "nearest" or "least" key that picks one of them.`,
    );
  return { kind: "predict", question, choices, right };
}
