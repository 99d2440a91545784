// `allreduce --help`, and each command's own.
import { catalogue } from "../api/calls.js";
import type { Catalogue } from "../core/types.js";
import { TRAINING_KEYS } from "../core/types.js";
import { inTools } from "../workers/prepare.js";
import { COMMANDS, type CommandName, ignoredBy } from "./commands.js";
import { describe, entryText, paragraphs, table } from "./print.js";

const names = (entries: { name: string }[]): string => entries.map(({ name }) => name).join(", ");
const keysTable = (keys: Catalogue["keys"]): string =>
  table(keys.map((key) => [`--${key.name}`, describe(key)]));

async function trainingHelp({ keys }: Catalogue): Promise<string> {
  const { models, parallelisms } = await inTools({ verb: "trainingCatalogue" });
  return paragraphs(
    `Training\n${keysTable(keys.filter(({ name }) => TRAINING_KEYS.some((key) => key === name)))}`,
    `Models: ${names(models)}\n--model also takes the path of a config.json, of its folder or of a list of tensors, or - for standard input.`,
    `Parallelisms\n${parallelisms.map(entryText).join("\n")}`,
  );
}

function scenarioHelp(
  { keys, algorithms, synthesized, topologies }: Catalogue,
  command?: CommandName,
): string {
  const leftOut = [...TRAINING_KEYS, ...ignoredBy(command)];
  return paragraphs(
    `Scenario\n${keysTable(keys.filter(({ name }) => !leftOut.includes(name)))}`,
    `Algorithms: ${names([...algorithms, synthesized])}\nTopologies: ${names(topologies)}`,
    "--program, --schedule, --topology, --inputs, --ids and --placement also take the path of a file, or - for standard input.\n--slow, --cut, --late and --fault may be given more than once.\n--topology may be given twice: a Slurm file, and the file of one machine.",
  );
}

function overview(catalogue: Catalogue): string {
  return paragraphs(
    "Usage: allreduce COMMAND [--KEY VALUE]... [--json]",
    table(
      Object.entries(COMMANDS).map(([command, { operands = "", summary }]) => [
        `${command} ${operands}`,
        summary,
      ]),
    ),
    scenarioHelp(catalogue),
    "allreduce COMMAND --help lists the flags of one command, and --version gives the version.\nExit status: 0 success, 1 a failed proof, run or write, 2 bad input.",
  );
}

export async function helpText(command: CommandName | undefined): Promise<string> {
  const described = await catalogue();
  if (command === undefined) return overview(described);
  const { summary, operands, example, flags, takesScenario, fails } = COMMANDS[command];
  return paragraphs(
    `Usage: allreduce ${command}${operands ? ` ${operands}` : ""} [FLAG]...`,
    `${summary}.${operands === "FILE" ? " The file - is standard input." : ""}${fails ? ` It exits with 1 if ${fails}.` : ""}`,
    `Example: allreduce ${command} ${example}`,
    `Flags\n${table(Object.entries(flags).map(([name, [value, help]]) => [`--${name} ${value}`, help]))}`,
    command === "train" ? await trainingHelp(described) : "",
    takesScenario ? scenarioHelp(described, command) : "",
  );
}
