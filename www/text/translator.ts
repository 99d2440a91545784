// Finds a language's translation file, checks it, and makes a formatter of it.

import { AllreduceError } from "../core/errors.js";
import { inLanguage, type Lookup, type Msg, msg } from "../core/msg.js";
import type { Formatter } from "./templates.js";
import { fromVersion1 } from "./version-1.js";

const FORMAT = "allreduce-text";

/** A text in each form that the language has for a count. A text without a count has only `other`. */
type Forms = Partial<Record<Intl.LDMLPluralRule, string>>;

const CATEGORIES = ["zero", "one", "two", "few", "many", "other"];

const invalid = (reason: Msg): AllreduceError => AllreduceError.at("invalid-value", "language", reason);
const quoted = (text: string): string => JSON.stringify(text.slice(0, 40));
const holesOf = (template: string): string[] => template.match(/\{\d+\}/g) ?? [];
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function checkLanguage(language: string): void {
  if (!/^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(language))
    throw invalid(msg`${quoted(language)} is not a language's code, such as de or pt-BR.`);
}

function formsOf(name: string, msgid: string, entry: unknown): Forms {
  const forms = typeof entry === "string" ? { other: entry } : entry;
  const isForm = ([category, text]: [string, unknown]): boolean =>
    CATEGORIES.includes(category) && typeof text === "string";
  if (!isRecord(forms) || !("other" in forms) || !Object.entries(forms).every(isForm))
    throw invalid(
      msg`in ${name}, the entry ${quoted(msgid)} must be a text, or an object with a text for "other" and for any of ${CATEGORIES.slice(0, -1).join(", ")}.`,
    );
  // A count is `{0}` even where English does not show it.
  const known = [...holesOf(msgid), ...(forms === entry ? ["{0}"] : [])];
  const unknown = holesOf(Object.values(forms).join(" ")).find((hole) => !known.includes(hole));
  if (unknown)
    throw invalid(
      msg`in ${name}, the entry ${quoted(msgid)} uses ${unknown}, which its English does not have.`,
    );
  return forms;
}

function fromVersion2(name: string, text: Record<string, unknown>, language: string): Lookup {
  const entries = new Map(Object.entries(text).map(([msgid, entry]) => [msgid, formsOf(name, msgid, entry)]));
  // Only the language and its region choose the rules, and a browser throws on other subtags that are out of order.
  const rules = new Intl.PluralRules([language.match(/^\w+(-[a-z]{2}\b)?/i)?.[0] ?? "en", "en"]);
  return (msgid, plural) => {
    const forms = entries.get(msgid);
    return (plural && forms?.[rules.select(plural[0])]) || forms?.other || undefined;
  };
}

/** `file` is the parsed JSON, and `name` says in errors where it came from. */
export function formatterOf(file: unknown, language: string, name: string): Formatter {
  const { format, version, text }: Record<string, unknown> = isRecord(file) ? file : {};
  if (format !== FORMAT || (version !== 1 && version !== 2) || !isRecord(text))
    throw invalid(msg`${name} is not in version 1 or 2 of the format ${FORMAT}, so the text is in English.`);
  const lookup = version === 1 ? fromVersion1(text) : fromVersion2(name, text, language);
  return (words) => inLanguage(words, lookup);
}

async function inDocument(selector: string): Promise<Element | null> {
  // It may stand further down a page that is still being read.
  if (document.readyState === "loading")
    await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
  return document.querySelector(selector);
}

async function fetched(url: URL): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.text();
}

/** Reads the translation that the document holds, or else `text/LANGUAGE.json` from beside the script. */
export async function loadFormatter(language: string, script: string): Promise<Formatter> {
  checkLanguage(language);
  if (language === "und")
    throw invalid(
      msg`the translation needs its language's code, as in data-allreduce-text="de", so the text is in English.`,
    );
  const block = await inDocument(`script[data-allreduce-text="${language}" i]`);
  const name = block ? `<script data-allreduce-text="${language}">` : `text/${language}.json`;
  let file: unknown;
  try {
    file = JSON.parse(block?.textContent ?? (await fetched(new URL(name, script || location.href))));
  } catch (cause) {
    throw invalid(
      msg`${name} did not load (${(cause as Error).message.slice(0, 120)}), so the text is in English.`,
    );
  }
  return formatterOf(file, language, name);
}
