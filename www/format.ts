// Numbers as people read them. Shared by the page and the command.
import { conventions } from "./conventions.js";
import type { Accuracy, Cost, Facts, Proof, Simulation, Term, Verdict } from "./core/types.js";
import type { Measurement } from "./workers/measure.js";

/** At most `digits` significant digits, without trailing zeros. */
export function significant(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e9)
    ? rounded.toExponential().replace("e+", "e")
    : String(rounded);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function seconds(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  if (rounded === 0 || rounded >= 1) return `${significant(value, digits)} s`;
  const power = [1e-3, 1e-6, 1e-9].filter((unit) => rounded < unit).length + 1;
  return `${significant(value * 1000 ** power, digits)} ${["s", "ms", "µs", "ns", "ps"][power]}`;
}

function inUnits(
  value: number,
  radix: number,
  units: string[],
  digits: number,
): { text: string; isExact: boolean } {
  const power = Math.max(
    0,
    units.findLastIndex((_, index) => value >= radix ** index),
  );
  const scaled = value / radix ** power;
  const text = significant(scaled, scaled >= 1000 ? Math.max(4, digits) : digits);
  return { text: `${text} ${units[power]}`, isExact: Number(text) === scaled };
}

export function decimalBytes(value: number, digits = 4): string {
  return inUnits(value, 1000, ["B", "kB", "MB", "GB", "TB", "PB"], digits).text;
}

/** In the units asked for. Without any they are binary, unless only decimal ones are exact: 64 MiB, but 160 MB. */
export function bytes(value: number, digits = 4): string {
  const binary = inUnits(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"], digits);
  const isRound = value >= 1e4 && Number(value.toPrecision(Math.min(3, digits))) === value;
  const isDecimal =
    conventions.units === "decimal" || (conventions.units !== "binary" && !binary.isExact && isRound);
  return isDecimal ? decimalBytes(value, digits) : binary.text;
}

export function rate(bytesPerSecond: number): string {
  return Number.isFinite(bytesPerSecond) ? `${bytes(bytesPerSecond)}/s` : "∞";
}

/** A text of the core's with the notation's letter for the ranks. */
export function inLetters(text: string): string {
  return text.replaceAll("P", conventions.letters.ranks);
}

/** The link as the notation has it: a rate, or the time for a byte. */
export function link(bandwidth: number): string {
  return conventions.letters.link === "W" ? rate(bandwidth) : `${seconds(1 / bandwidth)}/B`;
}

/** The large-P shortcut in letters, and its time. */
export function shortcut(term: Term): string {
  return `${times(term, conventions.letters.terms[1] ?? "")} = ${seconds(term.seconds)}`;
}

function times(term: Term, unit: string): string {
  const text = inLetters(term.text);
  const hasOpenSum = /[+−]/.test(text.replace(/\([^()]*\)/g, ""));
  return text === "1" ? unit : `${hasOpenSum ? `(${text})` : text} · ${unit}`;
}

/** The terms for start-ups, transfers and combining, in letters. */
export function closedForm(terms: Term[]): string {
  return terms
    .flatMap((term, index) =>
      index > 0 && term.text === "0" ? [] : times(term, conventions.letters.terms[index] ?? ""),
    )
    .join(" + ");
}

/** A closed form in letters, and with its numbers filled in. The γ term shows only where it counts. */
export function formula({ formula: { startup, transfer, combine }, hardware, bytes: size }: Cost): {
  letters: string;
  numbers: string;
} {
  const terms =
    hardware.gamma > 0 && combine.text !== "0" ? [startup, transfer, combine] : [startup, transfer];
  const units = [
    seconds(hardware.alpha),
    `${bytes(size)} ${conventions.letters.link === "W" ? "÷" : "×"} ${link(hardware.bandwidth)}`,
    `${bytes(size)} × ${seconds(hardware.gamma)}/B`,
  ];
  const numbers = terms.map(
    ({ factor }, index) => `${significant(factor, Number.isInteger(factor) ? 9 : 4)} × ${units[index]}`,
  );
  return { letters: closedForm(terms), numbers: numbers.join(" + ") };
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function between({ min = 0, max = 0 } = {}): string {
  const [least, most] = [seconds(min, 3), seconds(max, 3)];
  return least === most ? least : `${least} to ${most}`;
}

/** What a measurement timed, and what it found. */
export function measured({
  algorithm,
  ranks,
  engine,
  threads,
  alpha,
  bandwidth,
  residuals,
}: Measurement): string {
  const where = engine === "workers" ? `postMessage between ${counted(threads, "Worker")}` : "one thread";
  const worst = percent(Math.max(...residuals.map(Math.abs)));
  return `Measured on this machine, not on a network: ${algorithm} of f32 sums on ${counted(ranks, "rank")}, by ${where}. The textbook formula fits with α = ${seconds(alpha, 3)} and W = ${bandwidth ? `${decimalBytes(bandwidth, 3)}/s` : "∞"}, combining included, and is off by up to ${worst}.`;
}

export function facts({ links, diameter, bisection }: Facts): string {
  return `${counted(links, "cable")}, diameter ${diameter}${bisection === null ? "" : `, bisection ${bisection.toLocaleString("en")}`}`;
}

export interface Part {
  name: string;
  seconds: number;
}

/** The causes that take any of a simulation's time. */
export function parts({ parts: { late, startup, transfer, contention, combining } }: Simulation): Part[] {
  return Object.entries({ late, "start-up": startup, transfer, contention, combining })
    .map(([name, time]) => ({ name, seconds: time }))
    .filter((part) => part.seconds > 0);
}

export const VERDICTS: Record<Verdict, string> = {
  equal: "equals the direct result",
  rounded: "differs only by rounding",
  reordered: "has every rank, but not in rank order",
  "out-of-range": "overflowed or underflowed in one order only",
  differs: "is wrong",
};

/** What goes before a closed form. */
export const RELATIONS: Record<Accuracy, string> = { exact: "", bound: "≤ ", estimate: "≈ " };

/** What a proof found. Order and bits are only judged for a schedule that is correct. */
export function findings({ correct, ordered, sameBits }: Proof): { holds: boolean; text: string }[] {
  if (!correct)
    return [
      { holds: false, text: "Not correct: it does not end with every contribution once and in its place." },
    ];
  return [
    { holds: true, text: "Correct: it ends with every contribution exactly once and in its place." },
    {
      holds: ordered,
      text: ordered
        ? "Keeps rank order, so the operator need not commute."
        : "Does not keep rank order, so the operator must commute.",
    },
    {
      holds: sameBits,
      text: sameBits
        ? "All ranks get the same float bits."
        : "Ranks bracket the sum differently, so their float bits can differ.",
    },
  ];
}
