// Reads the Markdown files that instructors write: YAML between two lines of `---`, and then text.

import { isMap, isScalar, Lexer, LineCounter, Parser, parseDocument } from "yaml";
import { AllreduceError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { isGarbled, NOT_UTF8 } from "../files.js";

const VERSION = "1";
const LONGEST = 48 * 1024;
const DEEPEST = 32;

const KINDS = { lesson: msg`lesson`, challenge: msg`challenge` };

/** The kind of file, which is also the key that its errors name. */
type Kind = keyof typeof KINDS;

export interface Document {
  /** Every value is text, a list or a map: YAML's guesses at numbers and dates are off. */
  header: Record<string, unknown>;
  body: string;
  /** The line of the file on which the body starts. */
  bodyLine: number;
  lineOf: Yaml["lineOf"];
  /** An error that names the file, and a line of it. */
  refuse(why: Words, line?: number): AllreduceError;
}

export interface Yaml {
  fields: Record<string, unknown>;
  /** The line of the file that has a key, which is given with the keys above it. */
  lineOf(...path: string[]): number | undefined;
}

/** Reading YAML recurses for each level of nesting, and a full stack can end the whole process. */
function isTooDeep(text: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > DEEPEST) return true;
  }
  return false;
}

export function readYaml(text: string, refuse: Document["refuse"], firstLine: number): Yaml {
  if (isTooDeep(text)) throw refuse(msg`the limit is ${DEEPEST} levels of lists and keys.`, firstLine);
  const lineCounter = new LineCounter();
  const yaml = parseDocument("\n".repeat(firstLine - 1) + text, {
    schema: "failsafe",
    logLevel: "error",
    lineCounter,
  });
  let value: unknown;
  try {
    if (yaml.errors[0]) throw yaml.errors[0];
    value = yaml.toJS({ maxAliasCount: 0 });
  } catch (cause) {
    throw refuse(
      `${String((cause as Error).message)
        .split("\n")[0]
        ?.replace(/:$/, "")}.`,
      yaml.errors[0]?.linePos?.[0].line,
    );
  }
  const lineOf = (...path: string[]): number | undefined => {
    const map = yaml.getIn(path.slice(0, -1), true);
    const keys = isMap(map) ? map.items.map(({ key }) => key).filter(isScalar) : [];
    const range = keys.find((key) => key.value === path.at(-1))?.range;
    return range ? lineCounter.linePos(range[0]).line : undefined;
  };
  return { fields: mapOf(value ?? {}, msg`it`, refuse), lineOf };
}

/** Refuses with a place: `line`, unless the error names its own, and what is there. */
export function refusing(
  refuse: Document["refuse"],
  line: number | undefined,
  name?: Words,
): Document["refuse"] {
  return (why, own = line) => refuse(name ? msg`in ${name}, ${why}` : why, own);
}

export function mapOf(value: unknown, name: Words, refuse: Document["refuse"]): Record<string, unknown> {
  if (typeof value === "object" && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  throw refuse(msg`${name} needs lines like "key: value".`);
}

/** Refuses any key that is not known, since a misspelt one would otherwise do nothing. */
export function onlyKnown(
  given: string[],
  known: readonly string[],
  name: Words,
  refuse: Document["refuse"],
  lineOf?: Yaml["lineOf"],
): void {
  const stray = given.find((key) => !known.includes(key));
  if (stray !== undefined)
    throw refuse(
      msg`${JSON.stringify(stray.slice(0, 40))} is not known in ${name}. ${known.length > 0 ? msg`Use any of: ${known.join(", ")}.` : msg`There are none.`}`,
      lineOf?.(stray),
    );
}

export function readDocument(key: Kind, text: string, known: string[]): Document & { title: string } {
  const refuse = (why: Words, line?: number): AllreduceError =>
    AllreduceError.at("invalid-value", key, line ? msg`line ${line}: ${why}` : why);
  if (text.length > LONGEST) throw AllreduceError.at("limit", key, msg`the limit for its file is 48 KiB.`);
  const whole = text.replace(/\r\n?/g, "\n");
  if (isGarbled(whole)) throw refuse(NOT_UTF8, whole.split("\n").findIndex(isGarbled) + 1);
  const [all = "", front, body = ""] =
    /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)/s.exec(whole.trimStart()) ?? [];
  if (front === undefined)
    throw refuse(
      msg`its file starts with a line of ---, then "version: ${VERSION}" and a title, and another ---.`,
    );
  const { fields: header, lineOf } = readYaml(front, refuse, lineAt(whole, whole.length - all.length) + 1);
  if (header.version !== VERSION)
    throw refuse(
      header.version === undefined
        ? msg`it needs the line "version: ${VERSION}".`
        : msg`it has version ${String(header.version).slice(0, 10)}, and this playground reads version ${VERSION}.`,
    );
  onlyKnown(Object.keys(header), ["version", "title", ...known], msg`its header`, refuse, lineOf);
  if (typeof header.title !== "string" || !header.title.trim()) throw refuse(msg`it needs a title.`);
  return {
    header,
    title: header.title.trim(),
    body,
    bodyLine: lineAt(whole, whole.length - body.length),
    lineOf,
    refuse,
  };
}

/** The line, from 1, of a place in a text. */
export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split("\n").length;
}

/** The text of a built-in document by its name, or `given` itself if that is the text of a file. */
export function builtInOrGiven(key: Kind, given: string, builtIn: Record<string, string>): string {
  if (Object.hasOwn(builtIn, given.trim())) return builtIn[given.trim()] ?? "";
  if (/[\r\n]/.test(given.trim())) return given;
  const why = msg`${JSON.stringify(given.slice(0, 40))} is not known. Use a ${KINDS[key]}'s file or one of: ${Object.keys(builtIn).join(", ")}.`;
  throw AllreduceError.at("invalid-value", key, why);
}
