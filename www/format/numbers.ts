// Numbers as people read them.

import { conventions } from "../conventions.js";
import { msg, type Words } from "../core/msg.js";

/** At most `digits` significant digits, without trailing zeros. */
export function significant(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e9)
    ? rounded.toExponential().replace("e+", "e")
    : String(rounded);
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

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function between({ min = 0, max = 0 } = {}): Words {
  const [least, most] = [seconds(min, 3), seconds(max, 3)];
  return least === most ? least : msg`${least} to ${most}`;
}
