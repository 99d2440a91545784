// `allreduce --help`, and each command's own.
import type { Catalogue } from "../core/types.js";
import { COMMANDS, type CommandName } from "./commands.js";
import { describe, paragraphs, table } from "./print.js";

function scenarioHelp({ keys, algorithms, topologies }: Catalogue): string {
  const names = (entries: { name: string }[]): string => entries.map(({ name }) => name).join(", ");
  return paragraphs(
    `Scenario\n${table(keys.map((key) => [`--${key.name}`, describe(key)]))}`,
    `Algorithms: ${names(algorithms)}\nTopologies: ${names(topologies)}`,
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

export function helpText(command: CommandName | undefined, catalogue: Catalogue): string {
  if (command === undefined) return overview(catalogue);
  const { summary, operands, example, flags, takesScenario, fails } = COMMANDS[command];
  return paragraphs(
    `Usage: allreduce ${command}${operands ? ` ${operands}` : ""} [FLAG]...`,
    `${summary}.${operands === "FILE" ? " The file - is standard input." : ""}${fails ? ` It exits with 1 if ${fails}.` : ""}`,
    `Example: allreduce ${command} ${example}`,
    `Flags\n${table(Object.entries(flags).map(([name, [value, help]]) => [`--${name} ${value}`, help]))}`,
    takesScenario ? scenarioHelp(catalogue) : "",
  );
}
