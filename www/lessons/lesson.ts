// A lesson file, which docs/teaching.md describes.
import type { Token } from "marked";
import { AllreduceError } from "../core/errors.js";
import { SETTING_KEYS, type Settings } from "../model/settings.js";
import {
  builtInOrGiven,
  type Document,
  mapOf,
  onlyKnown,
  readDocument,
  readYaml,
  tokensOf,
} from "../prose/document.js";
import { LESSONS } from "./built-in.js";
import { Values } from "./values.js";

export interface Prediction {
  kind: "predict";
  question: string;
  choices: string[];
  /** The positions of the right choices. There are several in a tie. */
  right: number[];
}

export type Block =
  { kind: "text"; tokens: Token[] } | { kind: "figure"; settings: Settings; caption: string } | Prediction;

export interface Lesson {
  title: string;
  /** Its Markdown, with the numbers filled in. */
  text: string;
  blocks: Block[];
}

const PLACEHOLDER = /\{\{(.*?)\}\}/;
const MOST_FIGURES = 12;
/** A figure inside a figure would never end. */
const FIGURE_KEYS = SETTING_KEYS.filter((key) => key !== "lesson");

/** The header of a built-in lesson by its name, or of the text of a file. */
export function headOf(given: string): ReturnType<typeof readDocument> {
  return readDocument("lesson", builtInOrGiven("lesson", given, LESSONS), ["summary", "scenario", "cases"]);
}

function settingsOf(value: unknown, name: string, refuse: Document["refuse"]): Settings {
  const entries = Object.entries(mapOf(value || {}, name, refuse));
  onlyKnown(
    entries.map(([key]) => key),
    FIGURE_KEYS,
    name,
    refuse,
  );
  return Object.fromEntries(
    entries.map(([key, text]) => [
      key,
      typeof text === "string" ? text : JSON.stringify(text).replaceAll('"', ""),
    ]),
  );
}

/** Reads a lesson and has the core work out its numbers. `adopt` sets the conventions that they are written in. */
export async function readLesson(given: string, adopt: () => void): Promise<Lesson> {
  const { header, title, body, refuse } = headOf(given);
  const common = settingsOf(header.scenario, "scenario", refuse);
  const named = Object.entries(mapOf(header.cases ?? {}, "cases", refuse));
  const cases = Object.fromEntries(
    named.map(([name, own]) => [name, { ...common, ...settingsOf(own, `the case ${name}`, refuse) }]),
  );
  const values = new Values(cases, refuse);
  const writers = await Promise.all(
    body.split(PLACEHOLDER).map((part, at) => (at % 2 ? values.writer(part) : () => part)),
  );
  adopt();
  const text = writers.map((write) => write()).join("");
  const blocks: Block[] = [];
  for (const token of tokensOf(text)) {
    const last = blocks.at(-1);
    if (token.type === "code" && token.lang === "figure") {
      const {
        case: name,
        caption = "",
        ...own
      } = readYaml(token.text, (why) => refuse(`in a figure, ${why}`));
      if (name !== undefined) onlyKnown([String(name)], Object.keys(cases), "cases", refuse);
      blocks.push({
        kind: "figure",
        caption: String(caption),
        settings: { ...(cases[String(name)] ?? common), ...settingsOf(own, "a figure", refuse) },
      });
    } else if (token.type === "code" && token.lang === "predict")
      blocks.push(await prediction(token.text, values, refuse));
    else if (last?.kind === "text") last.tokens.push(token);
    else if (token.type !== "space") blocks.push({ kind: "text", tokens: [token] });
  }
  if (blocks.filter(({ kind }) => kind === "figure").length > MOST_FIGURES)
    throw new AllreduceError("limit", `lesson: the limit is ${MOST_FIGURES} figures.`, "lesson");
  return { title, text, blocks };
}

async function prediction(text: string, values: Values, refuse: Document["refuse"]): Promise<Prediction> {
  const fields = readYaml(text, (why) => refuse(`in a prediction, ${why}`));
  onlyKnown(
    Object.keys(fields),
    ["question", "choices", "answer", "nearest", "least"],
    "a prediction",
    refuse,
  );
  const { question, choices: listed, answer, nearest, least } = fields;
  const choices = Array.isArray(listed) ? listed.map(String) : Object.keys(Object(listed ?? least));
  let distances = choices.map((choice): number => (choice === answer ? 0 : Number.NaN));
  if (least)
    distances = await Promise.all(
      Object.values(Object(least)).map(async (path) => Number(await values.of(String(path)))),
    );
  if (nearest) {
    const truth = Number(await values.of(String(nearest)));
    distances = (Array.isArray(listed) ? listed : Object.values(Object(listed))).map((guess) =>
      Math.abs(Number(guess) - truth),
    );
  }
  const best = Math.min(...distances.filter((distance) => !Number.isNaN(distance)));
  const right = distances.flatMap((distance, at) => (distance <= best * (1 + 1e-9) ? at : []));
  if (typeof question !== "string" || choices.length < 2 || right.length === 0)
    throw refuse(
      "a prediction needs a question, at least two choices, and an answer, a nearest or a least that picks one of them.",
    );
  return { kind: "predict", question, choices, right };
}
