// Loads a translation, and rewrites templates with it.
import { nothing } from "lit/html.js";
import type { Translator } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import { phrasebook } from "./phrasebook.js";
import { runsOf, type Slot } from "./runs.js";

const FORMAT = "allreduce-text";
const VERSION = 1;

const rewritten = new WeakMap<TemplateStringsArray, [TemplateStringsArray, Slot[]]>();

export function translatorOf(entries: [string, string][]): Translator {
  const translate = phrasebook(entries);
  const within = (value: unknown): unknown =>
    typeof value === "string" ? translate(value) : Array.isArray(value) ? value.map(within) : value;
  const fill = ({ kind, pieces }: Slot, values: unknown[]): unknown => {
    const filled = pieces.map((piece) => (typeof piece === "number" ? values[piece] : piece));
    if (kind === "other" || (kind === "attribute" && filled.length === 1 && typeof filled[0] !== "string"))
      return filled[0];
    if (kind === "attribute") return translate(filled.join(""));
    // Text and numbers join into sentences. Each other value keeps its position, so that Lit keeps its nodes.
    const joined: unknown[] = filled.map(() => nothing);
    let start = 0;
    filled.forEach((value, at) => {
      const isText = typeof value === "string" || typeof value === "number";
      if (isText) joined[start] = `${typeof joined[start] === "string" ? joined[start] : ""}${value}`;
      else if (value !== nothing) [joined[at], start] = [value, at + 1];
    });
    return joined.map(within);
  };
  const template: Translator["template"] = (strings, values) => {
    if (!rewritten.has(strings)) {
      const { statics, slots } = runsOf(strings);
      rewritten.set(strings, [Object.assign(statics, { raw: statics }), slots]);
    }
    const [statics, slots] = rewritten.get(strings) ?? [strings, []];
    return [statics, slots.map((slot) => fill(slot, values))];
  };
  return { template, text: translate };
}

const refuse = (why: string): AllreduceError =>
  new AllreduceError("invalid-value", `language: ${why}`, "language");

export function checkLanguage(language: string): void {
  if (!/^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(language))
    throw refuse(`${JSON.stringify(language.slice(0, 40))} is not a language's code, such as de or pt-BR.`);
}

/** Reads `text/LANGUAGE.json` from beside the script. */
export async function loadTranslator(language: string, script: string): Promise<Translator> {
  checkLanguage(language);
  const name = `text/${language}.json`;
  let file: { format?: string; version?: number; text?: object };
  try {
    const response = await fetch(new URL(name, script || location.href));
    if (!response.ok) throw new Error(`status ${response.status}`);
    file = Object(await response.json());
  } catch (cause) {
    throw refuse(
      `${name} did not load (${(cause as Error).message.slice(0, 120)}), so the text is in English.`,
    );
  }
  if (file.format !== FORMAT || file.version !== VERSION)
    throw refuse(`${name} is not in version ${VERSION} of the format ${FORMAT}.`);
  return translatorOf(
    Object.entries(file.text ?? {}).filter(
      ([english, own]) => typeof own === "string" && own && own !== english,
    ),
  );
}
