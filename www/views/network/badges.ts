// Short notes on links, each placed where it covers no vertex and no other note.

import type { Words } from "../../core/msg.js";
import { type SVGTemplateResult, svg } from "../../text/templates.js";
import { isClear, keepingRight, type Patch, type Point, pointAlong, sharesAround } from "../wires.js";

/** More labels than this would hide the picture. */
export const MOST_BADGES = 32;

export interface Note {
  wire: Point[];
  text: string;
  /** Whether it is drawn even where there is no room. */
  isNeeded?: boolean;
}

export type Badge = Patch & { text: string };

export function badge([x, y]: Point, text: Words): SVGTemplateResult {
  return svg`<text class="note wrong badge" x=${x.toFixed(1)} y=${(y + 4).toFixed(1)} text-anchor="middle">${text}</text>`;
}

export const drawBadges = (badges: Badge[]): SVGTemplateResult[] =>
  badges.map(({ centre, text }) => badge(centre, text));

/**
 * Puts each note `offset` to the right of its wire, or else on it, as near as can be to `share` of the way along.
 * The first notes have the first choice, and one that finds no room is left out.
 */
export function placeBadges(notes: Note[], taken: Patch[], offset: number, share = 0.5): Badge[] {
  const badges: Badge[] = [];
  for (const { wire, text, isNeeded } of notes.slice(0, MOST_BADGES)) {
    const size = { width: text.length * 7 + 5, height: 16 };
    const places = [offset, 0].flatMap((aside) => {
      const line = keepingRight(wire, aside);
      return sharesAround(share, 16).map((each) => ({ centre: pointAlong(line, each), size, text }));
    });
    const place = places.find((each) => isClear(each, badges) && isClear(each, taken));
    badges.push(...(place ? [place] : places.slice(0, isNeeded ? 1 : 0)));
  }
  return badges;
}
