// Measuring words, and keeping them apart and within the picture.

import type { Size } from "../context.js";
import { isClear, type Patch } from "../wires.js";

/** The height of a line of small text. */
export const LINE = 13;

export type Label = Patch & { text: string };

/** The most that small text is likely to take. Chinese and Japanese characters are square. */
export function textWidth(text: string): number {
  return [...text].reduce(
    (sum, letter) =>
      sum + (letter > "\u2e7f" ? 11 : /[A-Zmw]/.test(letter) ? 8.6 : /[il .]/.test(letter) ? 3.6 : 6.3),
    0,
  );
}

export const textSize = (text: string): Size => ({ width: textWidth(text), height: LINE });

/** A whole picture as a patch. */
export const wholeOf = (size: Size): Patch => ({ centre: [size.width / 2, size.height / 2], size });

/** All that lies outside a patch, for words to keep clear of. */
export function wallsOf({ centre: [x, y], size: { width, height } }: Patch): Patch[] {
  const size = { width: 3 * width, height: 3 * height };
  return [-2, 2].flatMap((side): Patch[] => [
    { centre: [x + side * width, y], size },
    { centre: [x, y + side * height], size },
  ]);
}

/** Of several ways to write some labels, the first in which all have room, or else those that have. */
export function legible(forms: Label[][], taken: Patch[]): Label[] {
  let kept: Label[] = [];
  for (const labels of forms) {
    kept = [];
    for (const label of labels) if (isClear(label, kept) && isClear(label, taken)) kept.push(label);
    if (kept.length === labels.length) break;
  }
  return kept;
}
