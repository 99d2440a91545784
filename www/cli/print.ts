// Results as text for people.

import type { Outcome, Row } from "../api/index.js";
import { english, joined, type Words } from "../core/msg.js";
import type { Catalogue, Cost, FlowTimes, Prediction, Proof, Setting, Simulation } from "../core/types.js";
import * as format from "../format/index.js";
import type { Measurement } from "../workers/measure.js";

const SHOWN_RANKS = 32;
const SHOWN_VALUES = 8;

/** Users' text cannot steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

export function table(given: Words[][]): string {
  const rows = given.map((row) => row.map(english).map(printable));
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, { length }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, length);
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd())
    .join("\n");
}

export function paragraphs(...parts: Words[]): string {
  return parts.map(english).filter(Boolean).join("\n\n");
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function rest(rows: number): string {
  return rows > SHOWN_RANKS ? `\n  … and ${rows - SHOWN_RANKS} more; --json lists all` : "";
}

function rowText(row: Row): string {
  if (row.length === 0) return "nothing";
  const shown = Array.from(row.slice(0, SHOWN_VALUES) as ArrayLike<unknown>, String).join(", ");
  return row.length > SHOWN_VALUES ? `${shown}, … (${counted(row.length, "value")})` : shown;
}

export function runText({
  algorithm,
  ids,
  outputs,
  checks,
  sent,
  agree,
  engine,
  threads,
  seconds,
  rankSeconds,
  notes,
}: Outcome): string {
  const rows = outputs
    .slice(0, SHOWN_RANKS)
    .map((row, rank) => [
      ids ? `rank ${rank} (id ${ids[rank]})` : `rank ${rank}`,
      rowText(row),
      format.VERDICTS[checks[rank] ?? "differs"],
      `sent ${counted(sent[rank]?.messages ?? 0, "message")}, ${format.bytes(sent[rank]?.bytes ?? 0)}`,
      format.between(rankSeconds[rank]),
    ]);
  const where = engine === "workers" ? `on ${counted(threads, "Worker")}` : "in one thread";
  return paragraphs(
    `${algorithm} on ${counted(outputs.length, "rank")}, run ${where} in ${format.seconds(seconds, 3)} (this machine's time, not a network's)`,
    table(rows) + rest(outputs.length),
    agree ? "The ranks agree bit for bit." : "The ranks do not all hold the same bits.",
    joined(notes, "\n"),
  );
}

function speed(value: number | null): string {
  return value === null ? "none: it takes no time" : `${format.decimalBytes(value)}/s`;
}

/** Nothing where the bound is zero, as it is for one rank. */
export function timesTheBound(seconds: number, bound: number): string {
  return bound > 0 ? `${(seconds / bound).toFixed(2)} times the bound` : "";
}

function boundText({ seconds, lowerBound, isBounded }: Simulation): string {
  const bound = format.seconds(lowerBound);
  if (!isBounded) return `${bound} if only ranks combine; here servers or switches do`;
  const ratio = timesTheBound(seconds, lowerBound);
  return ratio ? `${bound}; this takes ${ratio}` : bound;
}

export function simulationText(simulation: Simulation): string {
  const { algorithm, seconds, messages, bottleneck, busiestLink: link, algbw, busbw, notes } = simulation;
  return paragraphs(
    `${algorithm}, ${counted(messages, "message")}: ${format.seconds(seconds)} (network model, with links shared fairly)`,
    table([
      ...format.parts(simulation).map((part) => [part.name, format.seconds(part.seconds)]),
      ...(link
        ? [
            [
              "busiest link",
              `${link.name}: ${format.bytes(link.bytes)}, busy ${format.percent(link.busy)} of the time`,
            ],
          ]
        : []),
      ["lower bound", boundText(simulation)],
      ["textbook model", format.seconds(simulation.textbook)],
      ["algbw", speed(algbw)],
      ["busbw", speed(busbw)],
    ]),
    bottleneck,
    simulation.difference ?? "",
    joined(notes, "\n"),
  );
}

export function predictionText(prediction: Prediction): string {
  const { bytes, seconds, low, high, busbw, busbwRange, choice, assumptions } = prediction;
  return paragraphs(
    `A healthy machine measures about ${format.seconds(seconds, 3)} for ${format.bytes(bytes)}.`,
    table([
      ["range", `${format.seconds(low, 2)} to ${format.seconds(high, 2)}`],
      ["busbw", `${speed(busbw)}, in a range from ${busbwRange.map(speed).join(" to ")}`],
      ["NCCL's likely choice", choice],
    ]),
    joined(assumptions, "\n"),
  );
}

export function measurementText(measurement: Measurement): string {
  const { measured, predicted } = measurement;
  const rows = measured.points.map(([bytes, seconds], at) => [
    format.bytes(bytes),
    format.seconds(seconds, 3),
    format.seconds(predicted.points[at]?.[1] ?? 0, 3),
  ]);
  return paragraphs(format.measured(measurement), table([["per rank", "measured", "fitted"], ...rows]));
}

export function flowsText({ seconds, finish }: FlowTimes): string {
  const rows = finish.slice(0, SHOWN_RANKS).map((time, id) => [`message ${id}`, format.seconds(time, 7)]);
  return paragraphs(
    `${counted(finish.length, "message")}: the last arrives after ${format.seconds(seconds, 7)}`,
    table(rows) + rest(finish.length),
  );
}

export function costText(cost: Cost): string {
  const { letters, numbers } = format.formula(cost);
  const heading = `${cost.algorithm}${cost.collective === "allreduce" ? "" : ` ${cost.collective}`} on ${counted(cost.ranks, "rank")}, ${format.bytes(cost.bytes)} each`;
  return paragraphs(
    `${heading}: ${format.seconds(cost.seconds)} (textbook model, which ignores the topology)`,
    table([
      [{ exact: "formula", bound: "at most", estimate: "about" }[cost.formula.accuracy], letters],
      ["", `= ${numbers} = ${format.seconds(cost.formula.seconds)}`],
      ...cost.formula.symbols.map(({ letter, value, meaning }) => [
        "",
        `${letter} = ${value}, ${english(meaning)}`,
      ]),
      ...cost.phases.map(({ name, seconds }) => [name, format.seconds(seconds)]),
      [
        "from the schedule",
        cost.exact === null ? "too large to follow message by message" : format.seconds(cost.exact),
      ],
      ...(cost.formula.shortcut ? [["shortcut for large P", format.shortcut(cost.formula.shortcut)]] : []),
      ["lower bound", format.seconds(cost.lowerBound)],
      ["algbw", speed(cost.algbw)],
      ["busbw", speed(cost.busbw)],
    ]),
    joined(cost.notes, "\n"),
    cost.algorithm === "synthesized"
      ? "This schedule uses all of a rank's links at once, and the textbook model gives it one. For its time on the network, use simulate."
      : "",
  );
}

export function proofText(proof: Proof): string {
  const findings = format.findings(proof).map(({ holds, text }) => `${holds ? "✓" : "✗"} ${english(text)}`);
  return paragraphs(
    `${proof.algorithm}: ${counted(proof.messages, "message")} followed`,
    table(findings.map((line) => [line])),
    table(proof.problems.map(({ kind, message }) => [kind, message])),
    joined(proof.notes, "\n"),
  );
}

export function describe({ help, choices, default: fallback }: Setting): string {
  return `${english(help)}${choices.length > 0 ? `: ${choices.join(", ")}` : ""} (default: ${english(fallback)})`;
}

export function entryText({
  name,
  idea,
  options,
}: {
  name: string;
  idea: Words;
  options: Setting[];
}): string {
  return [
    `  ${name}`,
    `      ${english(idea)}`,
    ...options.map((option) => `      ${option.name}=  ${describe(option)}`),
  ].join("\n");
}

export function catalogueText({
  algorithms,
  synthesized,
  topologies,
  presets,
  gpuModels,
  gpuOptions,
}: Catalogue): string {
  return paragraphs(
    "Algorithms",
    ...[...algorithms, synthesized].map(entryText),
    "Topologies",
    ...topologies.map(entryText),
    "GPUs",
    entryText({
      name: gpuModels.map(({ name }) => name).join(", "),
      idea: "Their options:",
      options: gpuOptions,
    }),
    "Presets",
    ...presets.map(
      ({ name, fields, source }) =>
        `  ${name}\n      ${fields.map((pair) => pair.join("=")).join(" ")}\n      ${english(source)}`,
    ),
  );
}
