import { AllreduceError } from "./errors.js";
import { msg } from "./msg.js";
import type { Fields } from "./types.js";

/** A scenario as the core's parser reads it: each key with its text. */
export type { Fields };

/** A key's last text, unless that is blank. */
export function textIn(fields: Fields, key: string): string | undefined {
  const text = fields.findLast(([name]) => name === key)?.[1];
  return text?.trim() ? text : undefined;
}

/** The key and text of a program in either language. Unlike other keys, a blank one is not left out: an empty file must not pass as the built-in ring. */
export function programIn(fields: Fields): [string, string] | undefined {
  return fields.findLast(([name]) => name === "program" || name === "python");
}

/** Writes a scenario's values as text. Reading that text is left to the core. */
export function toFields(scenario: unknown): Fields {
  if (typeof scenario !== "object" || scenario === null || Array.isArray(scenario)) {
    throw new AllreduceError(
      "invalid-value",
      msg`A scenario is an object, such as { algorithm: "ring", ranks: 4 }.`,
    );
  }
  const given = Object.entries(scenario).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([key, value]) => [key, toText(key, value, 0)]);
}

const DEEPEST = 34;

function toText(key: string, value: unknown, depth: number): string {
  if (typeof value === "string") return value;
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
  if (depth < DEEPEST && (Array.isArray(value) || ArrayBuffer.isView(value))) {
    return `[${Array.from(value as ArrayLike<unknown>, (item) => toText(key, item, depth + 1)).join(",")}]`;
  }
  if (key === "model" && depth === 0 && typeof value === "object") return configText(value);
  const found = value === null ? "null" : typeof value;
  throw AllreduceError.at(
    "invalid-value",
    key,
    msg`expected a number, text or an array of them, not ${found}.`,
  );
}

/** A model's config.json that has been parsed, as text again. */
function configText(config: unknown): string {
  try {
    return JSON.stringify(config);
  } catch {
    throw AllreduceError.at("invalid-value", "model", msg`a config must be plain JSON.`);
  }
}

/** The keys in which users name hosts, which some systems save with their accents apart. */
const NAMING = ["topology", "slow", "cut", "ids"];

/** The same fields, with each name in one Unicode form. */
export function composed(fields: Fields): Fields {
  return fields.map(([key, text]) => [key, NAMING.includes(key) ? text.normalize() : text]);
}

/** The most ranks of a program in JavaScript. */
export const PROGRAM_RANKS = 1024;
