import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { AllreduceError } from "../core/errors.js";
import { SETTING_KEYS } from "../model/settings.js";
import { readText } from "./files.js";

/** Keys whose value is a path, unless it plainly is the text itself. */
const TEXT_KEYS = ["case", "program", "schedule"];
/** Keys whose value may be the path of a file that holds it. */
const FILE_KEYS = ["inputs", "ids", "placement", "topology", ...TEXT_KEYS];
const WORDS = ["digits", "random", "linear", "shuffled"];
/** The verbs that take any number of operands. */
const WITH_FILES = ["grade", "read", "fit", "diagnose", "key", "lesson"];

/** The API's names, and others that people will try, for the verbs that take an operand. */
const ALIASES = new Map([
  ["exportAs", "export"],
  ["export-as", "export"],
  ["simulateFlows", "simulate-flows"],
  ["flows", "simulate-flows"],
]);

export interface Arguments {
  verb: string | undefined;
  /** Every other flag. The core refuses those that it does not know. */
  scenario: Record<string, string>;
  operands: string[];
  switches: { json?: unknown; csv?: unknown; help?: unknown; version?: unknown };
}

export function parseArguments(args: string[]): Arguments {
  const valued = Object.fromEntries(
    [...SETTING_KEYS, "port", "format", "case", "series", "roster"].map((key) => [
      key,
      { type: "string" as const },
    ]),
  );
  const options = {
    ...valued,
    help: { type: "boolean", short: "h" },
    version: { type: "boolean", short: "v" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true });
  const { json, csv, help, version, ...flags } = values as Record<string, string | boolean>;
  const scenario = Object.fromEntries(
    Object.entries(flags).map(([key, value]) => [key, toText(key, value, key in valued)]),
  );
  const [name, ...operands] = positionals;
  const verb = ALIASES.get(name ?? "") ?? name;
  const path = verb === "simulate-flows" ? operands.shift() : undefined;
  if (path !== undefined) scenario.case = toText("case", path, true);
  if (verb === "export") scenario.format ??= operands.shift() ?? "";
  const [stray] = WITH_FILES.includes(verb ?? "") ? [] : operands;
  if (stray !== undefined && Object.keys(flags).every((key) => key in valued)) {
    throw new AllreduceError(
      "invalid-value",
      `${JSON.stringify(stray)} follows no flag. Write flags like --ranks 8, and quote values with spaces.`,
    );
  }
  return { verb, scenario, operands, switches: { json, csv, help, version } };
}

function toText(key: string, value: string | boolean, isKnown: boolean): string {
  if (isKnown && (typeof value !== "string" || value.startsWith("--"))) {
    throw new AllreduceError("invalid-value", `--${key} needs a value.`, key);
  }
  return FILE_KEYS.includes(key) && isPath(key, String(value)) ? readText(key, String(value)) : String(value);
}

function isPath(key: string, value: string): boolean {
  if (WORDS.includes(value) || value.length > 1024 || /[\0\n]/.test(value)) return false;
  if (TEXT_KEYS.includes(key) && !/^\s*[{<]|\)\s*(\{|=>)/.test(value)) return true;
  // A generator's name is never taken for a file that happens to have it.
  if (key === "topology") return value === "-" || (/[./]/.test(value) && !/^[\w-]{2,}:|=/.test(value));
  return value === "-" || /^[^,; ]*(\/|\.(csv|tsv|txt|json)$)/.test(value) || existsSync(value);
}
