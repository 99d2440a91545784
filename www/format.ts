// Numbers as people read them. Shared by the page and the command.
import type { Cost, Term, Verdict } from "./core/types.js";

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

/** Binary units, unless only decimal ones are exact: 64 MiB, but 160 MB. */
export function bytes(value: number, digits = 4): string {
  const binary = inUnits(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"], digits);
  const isRound = value >= 1e4 && Number(value.toPrecision(Math.min(3, digits))) === value;
  return !binary.isExact && isRound ? decimalBytes(value, digits) : binary.text;
}

export function rate(bytesPerSecond: number): string {
  return Number.isFinite(bytesPerSecond) ? `${bytes(bytesPerSecond)}/s` : "∞";
}

function times({ text }: Term, unit: string): string {
  const hasOpenSum = /[+−]/.test(text.replace(/\([^()]*\)/g, ""));
  return text === "1" ? unit : `${hasOpenSum ? `(${text})` : text} · ${unit}`;
}

/** A closed form in letters, and with its numbers filled in. The γ term shows only where it counts. */
export function formula({ formula: { startup, transfer, combine }, hardware, bytes: size }: Cost): {
  letters: string;
  numbers: string;
} {
  const factor = (term: Term): string => significant(term.factor, Number.isInteger(term.factor) ? 9 : 4);
  const terms = [
    [times(startup, "α"), `${factor(startup)} × ${seconds(hardware.alpha)}`],
    [times(transfer, "S/W"), `${factor(transfer)} × ${bytes(size)} ÷ ${rate(hardware.bandwidth)}`],
    [times(combine, "Sγ"), `${factor(combine)} × ${bytes(size)} × ${seconds(hardware.gamma)}/B`],
  ].slice(0, hardware.gamma > 0 ? 3 : 2);
  return {
    letters: terms.map(([letters]) => letters).join(" + "),
    numbers: terms.map(([, numbers]) => numbers).join(" + "),
  };
}

export const VERDICTS: Record<Verdict, string> = {
  equal: "equals the direct result",
  rounded: "differs only by rounding",
  reordered: "has every rank, but not in rank order",
  "out-of-range": "overflowed or underflowed in one order only",
  differs: "is wrong",
};
