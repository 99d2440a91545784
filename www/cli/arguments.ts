import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { AllreduceError } from "../core/errors.js";
import { SETTING_KEYS } from "../model/settings.js";
import { COMMANDS, type CommandName, flagsOf } from "./commands.js";
import { isFolder, readText } from "./files.js";
import { nearest } from "./nearest.js";
import { remark } from "./output.js";

/** Keys whose value is a path, unless it plainly is the text itself. */
const TEXT_KEYS = ["case", "program", "python", "schedule"];
/** Keys whose value may be the path of a file that holds it. */
const FILE_KEYS = ["inputs", "ids", "placement", "topology", "measured", "model", ...TEXT_KEYS];
const WORDS = ["digits", "small", "random", "linear", "shuffled"];
/** Keys that hold lists, and so may be given more than once. */
const LIST_KEYS = ["slow", "cut", "late", "fault"];
/** The flags that the operand of a command stands for. */
const OPERAND_KEYS: Partial<Record<CommandName, string>> = { "simulate-flows": "case", export: "format" };

const COMMAND_NAMES = Object.keys(COMMANDS) as CommandName[];
const SWITCHES = ["json", "csv", "report", "one-student", "help", "version"];
const FLAGS = [...new Set([...SWITCHES, ...SETTING_KEYS, ...Object.values(COMMANDS).flatMap(flagsOf)])];

/** The API's names, and others that people will try, for the commands. */
const ALIASES = new Map([
  ["exportAs", "export"],
  ["export-as", "export"],
  ["simulateFlows", "simulate-flows"],
  ["trainingStep", "train"],
  ["training", "train"],
  ["synthesise", "synthesize"],
  ["flows", "simulate-flows"],
  ["catalog", "catalogue"],
]);

export interface Arguments {
  command: CommandName | undefined;
  /** The flags that have values. */
  scenario: Record<string, string>;
  operands: string[];
  switches: {
    json?: boolean;
    csv?: boolean;
    report?: boolean;
    oneStudent?: boolean;
    help?: boolean;
    version?: boolean;
  };
}

function commandOf(name: string): CommandName {
  const command = COMMAND_NAMES.find((each) => each === (ALIASES.get(name) ?? name));
  if (command) return command;
  const meant = nearest(name, [...COMMAND_NAMES, "help"]);
  throw new AllreduceError(
    "invalid-value",
    `${JSON.stringify(name)} is not a command. ${meant ? `Did you mean ${meant}?` : "See allreduce --help."}`,
  );
}

function strayFlag(typed: string, command: CommandName | undefined): AllreduceError {
  const name = typed.replace(/^-+/, "");
  const takers = COMMAND_NAMES.filter((each) => flagsOf(COMMANDS[each]).includes(name));
  const own = command ? [...flagsOf(COMMANDS[command]), "help"] : FLAGS;
  // A real flag in the wrong place is no slip of the fingers.
  const meant = FLAGS.includes(name) && !own.includes(name) ? undefined : nearest(name, own);
  const remedy = meant
    ? `Did you mean ${meant === name ? "--" : ""}${meant}?`
    : `${takers.length > 0 ? `It is for ${takers.join(", ")}. ` : ""}See allreduce ${command ? `${command} ` : ""}--help.`;
  return new AllreduceError(
    "unknown-key",
    `${typed} is not a flag${command ? ` of ${command}` : ""}. ${remedy}`,
    name,
  );
}

export function parseArguments(args: string[]): Arguments {
  const options = Object.fromEntries(
    FLAGS.map((name) => [name, { type: SWITCHES.includes(name) ? "boolean" : "string" } as const]),
  );
  const { tokens, positionals } = parseArgs({
    args,
    options,
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  const flags = tokens
    .filter((token) => token.kind === "option")
    .map(({ index, value }) => {
      const [typed = ""] = args[index]?.split("=") ?? [];
      return {
        typed,
        name: typed === "-h" ? "help" : typed === "-v" ? "version" : typed.replace(/^--/, ""),
        value,
      };
    });
  const has = (name: string): boolean => flags.some((flag) => flag.name === name);
  const switches = {
    json: has("json"),
    csv: has("csv"),
    report: has("report"),
    oneStudent: has("one-student"),
    help: has("help"),
    version: has("version"),
  };
  if (positionals[0] === "help") switches.help = Boolean(positionals.shift());
  const [name, ...operands] = positionals;
  // The value of an unknown flag would pass for the command.
  const [first] = tokens;
  if (first?.kind === "option" && flags[0] && !FLAGS.includes(flags[0].name))
    throw strayFlag(flags[0].typed, undefined);
  const command = name === undefined || name === "help" ? undefined : commandOf(name);
  if (switches.help || switches.version) return { command, scenario: {}, operands, switches };
  if (command === undefined && flags.length > 0)
    throw new AllreduceError("invalid-value", `Flags need a command: ${COMMAND_NAMES.join(", ")}.`);
  const scenario = command ? valuesOf(flags, command, operands) : {};
  if (switches.json && switches.csv) throw new AllreduceError("conflict", "Give --json or --csv, not both.");
  if (switches.json && switches.report)
    throw new AllreduceError("conflict", "Give --json or --report, not both.");
  return { command, scenario, operands, switches };
}

/** Takes out of `operands` those that stand for flags, and adds the students that flags name. */
function valuesOf(
  flags: { typed: string; name: string; value: string | undefined }[],
  command: CommandName,
  operands: string[],
): Record<string, string> {
  const given = new Map<string, string[]>();
  for (const { typed, name, value } of flags) {
    if (!flagsOf(COMMANDS[command]).includes(name)) throw strayFlag(typed, command);
    const isSwitch = SWITCHES.includes(name);
    if (isSwitch ? value !== undefined : value === undefined || value.startsWith("--"))
      throw new AllreduceError("invalid-value", `${typed} ${isSwitch ? "takes no" : "needs a"} value.`, name);
    if (value === undefined) continue;
    const earlier = given.get(name) ?? [];
    // A Slurm file and a machine's file describe one network together.
    const isAdded =
      LIST_KEYS.includes(name) ||
      (name === "topology" && [...earlier, value].every((each) => isPath(name, each)));
    if (earlier.length > 0 && !isAdded)
      remark(`allreduce: ${typed} is given more than once, and the last one counts.`);
    if (name === "student" && command === "key") operands.push(value);
    else given.set(name, [...(isAdded ? earlier : []), value]);
  }
  const key = OPERAND_KEYS[command];
  if (key && !given.has(key) && operands.length > 0) given.set(key, operands.splice(0, 1));
  const [stray] = COMMANDS[command].operands && !key ? [] : operands;
  if (stray !== undefined)
    throw new AllreduceError(
      "invalid-value",
      `${JSON.stringify(stray)} does not follow a flag. Write flags like --ranks 8, and quote values with spaces.`,
    );
  return Object.fromEntries([...given].map(([name, values]) => [name, toText(name, values)]));
}

function toText(key: string, values: string[]): string {
  const [value = ""] = values;
  if (values.length > 1 && key === "topology") return values.map((path) => readText(key, path)).join("\n");
  if (values.length > 1) return `[${values.join(",")}]`;
  if (!FILE_KEYS.includes(key) || !isPath(key, value)) return value;
  // A model that has been downloaded is a folder.
  return readText(key, key === "model" && isFolder(value) ? join(value, "config.json") : value);
}

function isPath(key: string, value: string): boolean {
  if (WORDS.includes(value) || value.length > 1024 || /[\0\n]/.test(value)) return false;
  if (TEXT_KEYS.includes(key) && !/^\s*[{<]|\)\s*(\{|=>)/.test(value)) return true;
  // A generator's name is never taken for a file that happens to have it.
  if (key === "topology") return value === "-" || (/[./]/.test(value) && !/^[\w-]{2,}:|=/.test(value));
  // A folder is often named after its model, so only a slash makes one a path. The dots of 1.5B and llama-3.1-8b start no extension.
  if (key === "model")
    return (
      !/^\s*[[{]/.test(value) &&
      (/^-$|[/\\]|\.[a-z]{2,}\d?$/i.test(value) || (existsSync(value) && !isFolder(value)))
    );
  return value === "-" || /^[^,; ]*(\/|\.(csv|tsv|txt|json)$)/.test(value) || existsSync(value);
}
