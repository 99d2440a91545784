// What the marks of a pattern mean, under it on the page and in an export.

import { msg, type Words } from "../../core/msg.js";
import type { Fate } from "../../core/types.js";
import { arrowPaths } from "./arrows.js";
import type { Frame } from "./frame.js";

export const SAMPLE = { width: 26, height: 10 };

const CONTENTS = {
  slots: msg`Slot k of a chunk fills once rank k’s data is in.`,
  chunks: msg`A chunk’s colour grows as contributions arrive.`,
  band: msg`A row’s colour grows as contributions arrive.`,
};

const FATES: [Fate, Words][] = [
  ["combines", msg`combines`],
  ["overwrites", msg`overwrites`],
  ["unreceived", msg`is never received`],
];

const sample = (style: string): unknown =>
  arrowPaths(
    [
      [
        [0, SAMPLE.height / 2],
        [SAMPLE.width - 2, SAMPLE.height / 2],
      ],
    ],
    style,
    1.7,
    7,
  );

/** A sample of each kind of arrow that is drawn, with its meaning. */
export function arrowKey(frames: Frame[], isTraced = false): [sample: unknown, meaning: Words][] {
  if (isTraced)
    return [
      [sample("before"), msg`brings the traced chunk`],
      [sample("onward"), msg`carries it on`],
      [sample("before overwrites dashed"), msg`overwrites`],
    ];
  return FATES.filter(([fate]) =>
    frames.some(({ pattern }) => pattern.arrows.some((arrow) => arrow.fate === fate)),
  ).map(([fate, meaning]) => [
    sample(frames.some(({ pen }) => pen.isDashed) ? `${fate} dashed` : fate),
    meaning,
  ]);
}

export function contentsKey({ pattern, detail }: Frame): Words {
  const hasDoubles = detail === "slots" && pattern.columns.some(({ slots }) => /[2-9]/.test(slots));
  return hasDoubles ? msg`An orange slot has a rank’s data more than once.` : CONTENTS[detail];
}
