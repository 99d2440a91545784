// Short notes on links, each placed where it covers no vertex, no label and no other note.

import type { Words } from "../../core/msg.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { isClear, keepingRight, type Patch, type Point, pathOf, pointAlong, sharesAround } from "../wires.js";
import { type Label, textWidth } from "./labels.js";

/** More labels than this would hide the picture. */
export const MOST_BADGES = 32;

export interface Note {
  wire: Point[];
  text: string;
  /** Whether it may stand away from its wire, with a line to it, where there is no room nearer. */
  isNeeded?: boolean;
  /** What it says where there is no room for its text. */
  brief?: string;
}

export type Badge = Label & { pointsAt?: Point };

export function badge([x, y]: Point, text: Words): SVGTemplateResult {
  return svg`<text class="note wrong badge" x=${x.toFixed(1)} y=${(y + 4).toFixed(1)} text-anchor="middle">${text}</text>`;
}

export const drawLeaders = (badges: Badge[]): unknown =>
  badges.map(({ centre, pointsAt }) =>
    pointsAt ? svg`<path class="pointer" d=${pathOf([centre, pointsAt])} />` : nothing,
  );

export const drawPills = (badges: Badge[]): unknown =>
  badges.map(
    ({ centre, size: { width, height }, text }) =>
      svg`<rect class="pill" x=${centre[0] - width / 2 + 0.5} y=${centre[1] - height / 2 + 0.5} width=${width - 1} height=${height - 1} rx=${height / 2} />${badge(centre, text)}`,
  );

export const drawBadges = (badges: Badge[]): unknown => [drawLeaders(badges), drawPills(badges)];

/** A line as a row of small patches. */
export const dotted = (line: Point[], side: number): Patch[] =>
  Array.from({ length: 16 }, (_, at) => ({
    centre: pointAlong(line, (at + 0.5) / 16),
    size: { width: side, height: side },
  }));

/** Places ever further from a point, a few pixels from each other. */
const around = ([x, y]: Point): Point[] =>
  Array.from({ length: 600 }, (_, turn) => {
    const [angle, away] = [turn * 2.4, 4 * Math.sqrt(turn + 8)];
    return [x + away * Math.cos(angle), y + away * Math.sin(angle)];
  });

/**
 * Puts each note `offset` to the right of its wire, or else on it, as near as can be to `share` of the way along.
 * The first notes have the first choice, and one that finds no room is left out.
 */
export function placeBadges(notes: Note[], taken: Patch[], offset: number, share = 0.5): Badge[] {
  const badges: Badge[] = [];
  const placed = ({ wire, isNeeded }: Note, text: string): Badge | undefined => {
    const size = { width: textWidth(text) * 1.05 + 10, height: 17 };
    const isFree = (centre: Point): boolean =>
      isClear({ centre, size }, badges) && isClear({ centre, size }, taken);
    const near = [offset, 0]
      .flatMap((aside) => {
        const line = keepingRight(wire, aside);
        return sharesAround(share, 16).map((each) => pointAlong(line, each));
      })
      .find(isFree);
    if (near || !isNeeded) return near && { centre: near, size, text };
    const pointsAt = pointAlong(wire, 0.5);
    const places = around(pointsAt);
    // A leader that crosses nothing is worth being longer.
    const centre =
      places.find(
        (each) => isFree(each) && dotted([each, pointsAt], 2).every((dot) => isClear(dot, taken)),
      ) ?? places.find(isFree);
    return centre && { centre, size, text, pointsAt };
  };
  for (const note of notes.slice(0, MOST_BADGES)) {
    const found = placed(note, note.text) ?? (note.brief && placed(note, note.brief));
    if (found) badges.push(found);
  }
  return badges;
}
