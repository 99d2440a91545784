// Closed forms in the chosen notation.

import { conventions } from "../conventions.js";
import { english, withRanksLetter } from "../core/msg.js";
import type { Accuracy, Cost, Term } from "../core/types.js";
import { bytes, rate, seconds, significant } from "./numbers.js";

/** A factor with the notation's letter for the ranks. It has only letters and signs, so it is the same in any language. */
function inLetters({ text }: Term): string {
  return english(withRanksLetter(text, conventions.letters.ranks));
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
  if (term.constant === 1) return unit;
  return `${term.isSum ? `(${inLetters(term)})` : inLetters(term)} · ${unit}`;
}

/** The terms for start-ups, transfers and combining, in letters. */
export function closedForm(terms: Term[]): string {
  return terms
    .flatMap((term, index) =>
      index > 0 && term.constant === 0 ? [] : times(term, conventions.letters.terms[index] ?? ""),
    )
    .join(" + ");
}

/** A closed form in letters, and with its numbers filled in. The γ term shows only where it counts. */
export function formula({ formula: { startup, transfer, combine }, hardware, bytes: size }: Cost): {
  letters: string;
  numbers: string;
} {
  const terms =
    hardware.gamma > 0 && combine.constant !== 0 ? [startup, transfer, combine] : [startup, transfer];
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

/** What goes before a closed form. */
export const RELATIONS: Record<Accuracy, string> = { exact: "", bound: "≤ ", estimate: "≈ " };
