// The notes that the stage and the network view both put on links.

import { msg } from "../../core/msg.js";
import type { Loads } from "../../core/types.js";
import { svg } from "../../text/templates.js";
import { keepingRight, type Patch, type Point, pathOf } from "../wires.js";
import { type Badge, dotted, drawBadges, MOST_BADGES, type Note, placeBadges } from "./badges.js";
import type { Cabling } from "./cabling.js";
import type { Plot } from "./plot.js";

export { badge } from "./badges.js";

/** How many messages share each link, the most first. Of more than `most` links, only the worst are named. */
export function countNotes(shared: { wire: Point[]; count: number }[], most = MOST_BADGES): Note[] {
  const sorted = shared.toSorted((one, other) => other.count - one.count);
  const named = sorted.length > most ? sorted.filter(({ count }) => count === sorted[0]?.count) : sorted;
  return (named.length > most ? named.splice(named.length >> 1, 1) : named).map(({ wire, count }, at) => ({
    wire,
    text: `×${count}`,
    isNeeded: at === 0,
  }));
}

/** The links on which messages slow each other down, and badges, clear of `taken`, that say how many share each. */
export function sharedLinks(
  { from, to, card, flows }: Loads,
  wires: Cabling["wire"],
  offset: number,
  taken: Patch[] = [],
): [lanes: unknown, badges: unknown] {
  const shared = flows.flatMap((count, at) =>
    count > 1
      ? { count, wire: keepingRight(wires(from[at] ?? 0, to[at] ?? 0, Math.max(0, card[at] ?? 0)), offset) }
      : [],
  );
  return [
    svg`<path class="lane shared" stroke-width="3" d=${shared.map(({ wire }) => pathOf(wire)).join("")} />`,
    drawBadges(placeBadges(countNotes(shared), taken, 14)),
  ];
}

/** The slow and cut links, and the words on them, which keep clear of `taken`, and of the slow links too if `isAside`. */
export function impairmentMarks(
  { drawing: { slow, cut }, formatter }: Plot,
  strokes: Cabling["strokes"],
  taken: Patch[],
  isAside = false,
): { lines: unknown; badges: Badge[] } {
  const marks = [
    ...cut.map(([from, to, nic]) => ({
      from,
      to,
      lines: strokes(from, to, nic),
      words: msg`✕ cut`,
      brief: "✕",
    })),
    ...slow.map(([from, to, times, nic]) => ({
      from,
      to,
      lines: strokes(from, to, nic).map((line) => keepingRight(line, 3)),
      words: times < 1 ? msg`${+(1 / times).toPrecision(3)}× faster` : msg`${times}× slower`,
      brief: times < 1 ? msg`fast` : msg`slow`,
    })),
  ];
  // One note serves all the NICs of a node.
  const notes = new Map(
    marks.map(({ from, to, lines: [wire = []], words, brief }) => {
      const text = formatter(words);
      return [`${from} ${to} ${text}`, { wire, text, brief: formatter(brief) }];
    }),
  );
  const kept = isAside
    ? marks.slice(cut.length, cut.length + 4).flatMap(({ lines: [wire = []] }) => dotted(wire, 16))
    : [];
  return {
    lines: svg`<path class="lane shared impaired" d=${marks.flatMap(({ lines }) => lines.map(pathOf)).join("")} />`,
    badges: placeBadges(
      [...notes.values()].map((note, at) => ({ ...note, isNeeded: at < 4 })),
      [...taken, ...kept],
      0,
    ),
  };
}
