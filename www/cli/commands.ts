// What each command does and takes. Its help and the check of its flags both read this.
import { SCENARIO_KEYS, TRAINING_KEYS } from "../core/types.js";
import { VIEW_KEYS } from "../model/settings.js";

/** By name, the word that stands for a flag's value, if it takes one, and what it does. */
export type Flags = Record<string, [value: string, help: string]>;

export interface Command {
  summary: string;
  /** As the usage shows them. `...` allows any number. */
  operands?: string;
  example: string;
  flags: Flags;
  /** Whether every scenario key is a flag too. */
  takesScenario?: true;
  /** Whether it takes every view key, so that a link's keys can be passed as they are. */
  takesView?: true;
  /** The scenario keys that it takes but has no use for, if they are not those of training. */
  ignores?: string[];
  /** When it exits with 1 though its input is sound. */
  fails?: string;
}

const CSV_FLAG: Flags = { csv: ["", "Print the result as CSV"] };
const USUAL: Flags = {
  json: ["", "Print the result as JSON"],
  notation: ["NAME", "The symbols used in formulas: s-w, alpha-beta or ts-tw"],
  units: ["NAME", "binary for GiB, decimal for GB, or auto"],
};
const SERIES: Flags = { series: ["N", "Which of the log's tables, from 1 (default: the fullest)"] };

/** The view keys that a file can follow. */
export const PICTURE: Flags = {
  view: [
    "NAME",
    "What svg draws: stage, network, timeline, cost or training (see train --help for its flags)",
  ],
  step: ["N", "The step that the stage or the network shows"],
  theme: ["NAME", "light or dark"],
  axis: [
    "NAME",
    "The chart's axis: size or ranks; or map, for the map of winners. For training: bucket, ranks or tokens",
  ],
  measure: ["NAME", "What the chart shows: time, busbw or ratio"],
  rivals: ["NAMES", "Up to three more algorithms on the chart, separated by spaces"],
  measured: ["FILE", "A benchmark's log, whose times go on the chart"],
  nccl: ["GPUS", "Add NCCL's estimate for these GPUs, such as hopper"],
  map: ["NAME", "Whose choice the map shows: fastest, openmpi or mpich"],
  timing: ["NAME", "The model of the chart, the map and a training step: auto, textbook or network"],
};

const TABLE = {
  run: {
    summary: "Run the algorithm on real data and check each rank's result",
    example: "--algorithm binomial --ranks 6 --op concat",
    flags: USUAL,
    takesScenario: true,
    fails: "the run fails or a result is wrong",
  },
  measure: {
    summary: "Time it on this machine's Workers over a range of sizes, and fit α and a bandwidth",
    example: "--ranks 2",
    flags: USUAL,
    takesScenario: true,
  },
  cost: {
    summary: "Give its time in the textbook model",
    example: "--algorithm halving-doubling --ranks 8 --bytes 64MiB",
    flags: { ...CSV_FLAG, ...USUAL },
    takesScenario: true,
  },
  prove: {
    summary: "Prove it correct for all inputs, or name what is wrong",
    example: "--algorithm swing --ranks 30",
    flags: USUAL,
    takesScenario: true,
    fails: "the proof fails",
  },
  simulate: {
    summary: "Give its time on the topology's shared links, beside the lower bound, and name the bottleneck",
    example: "--topology cluster --ranks 64 --placement shuffled",
    flags: { ...CSV_FLAG, ...USUAL },
    takesScenario: true,
  },
  synthesize: {
    summary: "Find a schedule for the network, and say how near it is to the lower bound",
    example: '--topology torus:4x4 --ranks 16 --cut "h0>h1" --bytes 1GB',
    flags: USUAL,
    takesScenario: true,
  },
  predict: {
    summary: "Give the time that nccl-tests measures on a healthy machine of GPUs, and its range",
    example: "--gpu h100 --ranks 16 --bytes 1GiB",
    flags: USUAL,
    takesScenario: true,
  },
  train: {
    summary: "Say how much of a training step waits for the network, and what would help",
    example: "--model llama-3-8b --gpu h100 --ranks 64 --parallel fsdp",
    flags: {
      timing: ["NAME", "What times the collectives: auto, textbook or network"],
      csv: ["", "Print the transfers as CSV"],
      ...USUAL,
    },
    takesScenario: true,
    ignores: [
      ...["collective", "bytes", "count", "shape"],
      ...["fault", "timeout", "emulate", "jitter", "combine", "engine", "repeat"],
    ],
  },
  "simulate-flows": {
    summary: "Give the arrival time of every message in a JSON case of links, routes and messages",
    operands: "FILE",
    example: "case.json",
    flags: { case: ["FILE", "The case file, instead of the positional argument"], ...USUAL },
  },
  catalogue: {
    summary: "Describe the algorithms, the topologies, their options and the presets",
    example: "--json",
    flags: USUAL,
  },
  export: {
    summary:
      "Print a picture as svg, the curves as csv, the schedule as json, mpi, msccl or goal, or a trace",
    operands: "FORMAT",
    example: "svg --view cost --ranks 8",
    flags: { format: ["FORMAT", "The format, instead of the positional argument"], ...PICTURE, ...USUAL },
    takesScenario: true,
    takesView: true,
  },
  grade: {
    summary: "Check JavaScript, Python and schedules, or folders of them, against a challenge's name or file",
    operands: "CHALLENGE FILE...",
    example: "fix-this-ring submissions --csv",
    flags: {
      "one-student": ["", "Take each folder that is named as one student's, not as a class"],
      gradescope: ["FILE", "Also write one student's results.json for Gradescope. It implies --one-student"],
      format: ["NAME", "table, csv or json"],
      ...CSV_FLAG,
      ...USUAL,
    },
    fails: "any submission does not pass",
  },
  read: {
    summary: "Recognise a benchmark's log, a topology or a schedule, and say what is in it",
    operands: "FILE",
    example: "nccl.txt",
    flags: USUAL,
  },
  fit: {
    summary: "Fit α and a bandwidth to a log's times",
    operands: "FILE",
    example: "osu.txt --ranks 8",
    flags: { ...SERIES, ...USUAL },
    takesScenario: true,
  },
  diagnose: {
    summary: "Say whether a log is of a healthy cluster, and if not, name the likely causes",
    operands: "FILE",
    example: "nccl.txt --nics 8 --bandwidth 400Gb/s",
    flags: {
      nics: ["N", "The NICs of a host; --bandwidth is the rate of one"],
      report: ["", "Print a one-page HTML report"],
      hosts: ["N", "The hosts, where the log does not list them"],
      ...SERIES,
      ...USUAL,
    },
    takesScenario: true,
  },
  key: {
    summary: "Print each student's exercises with worked answers",
    operands: "STUDENT...",
    example: "--roster class.csv --csv",
    flags: {
      roster: ["FILE", "A list with a name on each line, or a table"],
      column: [
        "NAME",
        'The roster\'s column, by heading or number. First+Last joins two with a space, and "Last, First" with a comma',
      ],
      student: ["NAME", "A student's name, instead of a positional argument"],
      ...CSV_FLAG,
      ...USUAL,
    },
  },
  lesson: {
    summary: "Check a lesson and its figures, and print it with its numbers filled in",
    operands: "FILE",
    example: "my-lesson.md",
    flags: USUAL,
  },
  serve: {
    summary: "Serve the playground on this machine",
    example: "--port 8000",
    flags: { port: ["N", "The port (default: $PORT, else 8080 or any that is free)"] },
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof TABLE;
export const COMMANDS: Record<CommandName, Command> = TABLE;

/** The scenario keys that a command's help leaves out. They are still taken, so that a link's keys can be passed as they are. */
export function ignoredBy(command: CommandName | undefined): readonly string[] {
  return (command && COMMANDS[command].ignores) ?? TRAINING_KEYS;
}

export function flagsOf({ flags, takesScenario, takesView }: Command): string[] {
  return [...Object.keys(flags), ...(takesScenario ? SCENARIO_KEYS : []), ...(takesView ? VIEW_KEYS : [])];
}
