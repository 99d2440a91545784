import { readFileSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import { AllreduceError } from "../core/errors.js";
import { SETTING_KEYS } from "../model/settings.js";

const LARGEST_FILE = 32 * 2 ** 20;

/** Keys whose value may be the path of a file that holds it. */
const FILE_KEYS = ["inputs", "ids", "placement", "case"];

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
  switches: { json?: unknown; help?: unknown; version?: unknown };
}

export function parseArguments(args: string[]): Arguments {
  const valued = Object.fromEntries(
    [...SETTING_KEYS, "port", "format", "case"].map((key) => [key, { type: "string" as const }]),
  );
  const options = {
    ...valued,
    help: { type: "boolean", short: "h" },
    version: { type: "boolean", short: "v" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true });
  const { json, help, version, ...flags } = values as Record<string, string | boolean>;
  const scenario = Object.fromEntries(
    Object.entries(flags).map(([key, value]) => [key, toText(key, value, key in valued)]),
  );
  const [name, ...operands] = positionals;
  const verb = ALIASES.get(name ?? "") ?? name;
  const path = verb === "simulate-flows" ? operands.shift() : undefined;
  if (path !== undefined) scenario.case = toText("case", path, true);
  if (verb === "export") scenario.format ??= operands.shift() ?? "";
  const [stray] = operands;
  if (stray !== undefined && Object.keys(flags).every((key) => key in valued)) {
    throw new AllreduceError(
      "invalid-value",
      `${JSON.stringify(stray)} follows no flag. Write flags like --ranks 8, and quote values with spaces.`,
    );
  }
  return { verb, scenario, switches: { json, help, version } };
}

function toText(key: string, value: string | boolean, isKnown: boolean): string {
  if (isKnown && (typeof value !== "string" || value.startsWith("--"))) {
    throw new AllreduceError("invalid-value", `--${key} needs a value.`, key);
  }
  return FILE_KEYS.includes(key) ? (readIfFile(key, String(value)) ?? String(value)) : String(value);
}

function readIfFile(key: string, value: string): string | undefined {
  const refuse = (why: string): AllreduceError => new AllreduceError("invalid-value", `${key}: ${why}`, key);
  if (
    ["digits", "random", "linear", "shuffled"].includes(value) ||
    value.length > 1024 ||
    /[\0\n]/.test(value)
  )
    return undefined;
  let bytes: Buffer;
  try {
    if (value !== "-" && statSync(value).size > LARGEST_FILE) throw new RangeError();
    bytes = readFileSync(value === "-" ? 0 : value);
    if (bytes.length > LARGEST_FILE) throw new RangeError();
  } catch (error) {
    if (error instanceof RangeError)
      throw new AllreduceError("limit", `${key}: the limit for a file is 32 MiB.`, key);
    const { code } = error as NodeJS.ErrnoException;
    const isMissing = code === "ENOENT" || code === "ENAMETOOLONG";
    const isPath = key === "case" ? !value.startsWith("{") : /^[^,; ]*(\/|\.(csv|tsv|txt|json)$)/.test(value);
    if (isMissing && !isPath) return undefined;
    throw refuse(
      `the file ${JSON.stringify(value)} ${isMissing ? "does not exist" : `cannot be read (${code})`}.`,
    );
  }
  const mark = bytes.subarray(0, 2).toString("hex");
  const text = new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8").decode(bytes);
  if (text.trim() === "") throw refuse(`the file ${JSON.stringify(value)} is empty.`);
  return text;
}
