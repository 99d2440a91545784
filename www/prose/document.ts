// Reads the Markdown files that instructors write: YAML between two lines of `---`, and then text.
import { Lexer, type Token } from "marked";
import { parse } from "yaml";
import { AllreduceError } from "../core/errors.js";

const VERSION = "1";
const LONGEST = 48 * 1024;

export interface Document {
  /** Every value is text, a list or a map: YAML's guesses at numbers and dates are off. */
  header: Record<string, unknown>;
  body: string;
  refuse(why: string): AllreduceError;
}

export function readYaml(text: string, refuse: Document["refuse"], firstLine = 1): Record<string, unknown> {
  let value: unknown;
  try {
    value = parse("\n".repeat(firstLine - 1) + text, {
      schema: "failsafe",
      maxAliasCount: 0,
      logLevel: "error",
    });
  } catch (cause) {
    throw refuse(
      `${String((cause as Error).message)
        .split("\n")[0]
        ?.replace(/:$/, "")}.`,
    );
  }
  return mapOf(value ?? {}, "it", refuse);
}

export function mapOf(value: unknown, name: string, refuse: Document["refuse"]): Record<string, unknown> {
  if (typeof value === "object" && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  throw refuse(`${name} needs lines like "key: value".`);
}

/** Refuses any key that is not known, since a misspelt one would otherwise do nothing. */
export function onlyKnown(
  given: string[],
  known: readonly string[],
  name: string,
  refuse: Document["refuse"],
): void {
  const stray = given.find((key) => !known.includes(key));
  if (stray !== undefined)
    throw refuse(
      `${JSON.stringify(stray.slice(0, 40))} is not known in ${name}. Use any of: ${known.join(", ")}.`,
    );
}

/** `key` names the kind of file in errors. */
export function readDocument(key: string, text: string, known: string[]): Document & { title: string } {
  const refuse = (why: string): AllreduceError => new AllreduceError("invalid-value", `${key}: ${why}`, key);
  if (text.length > LONGEST)
    throw new AllreduceError("limit", `${key}: the limit for its file is 48 KiB.`, key);
  const [, front, body = ""] =
    /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)/s.exec(text.replace(/\r\n?/g, "\n").trimStart()) ?? [];
  if (front === undefined)
    throw refuse(
      `its file starts with a line of ---, then "version: ${VERSION}" and a title, and another ---.`,
    );
  const header = readYaml(front, refuse, 2);
  if (header.version !== VERSION)
    throw refuse(
      header.version === undefined
        ? `it needs the line "version: ${VERSION}".`
        : `it has version ${String(header.version).slice(0, 10)}, and this playground reads version ${VERSION}.`,
    );
  onlyKnown(Object.keys(header), ["version", "title", ...known], "its header", refuse);
  if (typeof header.title !== "string" || !header.title.trim()) throw refuse("it needs a title.");
  return { header, title: header.title.trim(), body, refuse };
}

export function tokensOf(markdown: string): Token[] {
  return new Lexer().lex(markdown);
}

/** The text of a built-in document by its name, or `given` itself if that is the text of a file. */
export function builtInOrGiven(key: string, given: string, builtIn: Record<string, string>): string {
  if (Object.hasOwn(builtIn, given.trim())) return builtIn[given.trim()] ?? "";
  if (/[\r\n]/.test(given.trim())) return given;
  const why = `${JSON.stringify(given.slice(0, 40))} is not known. Use a ${key}'s file or one of: ${Object.keys(builtIn).join(", ")}.`;
  throw new AllreduceError("invalid-value", `${key}: ${why}`, key);
}
