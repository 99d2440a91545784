// What the stage and the network view both draw of a network.

import { msg } from "../../core/msg.js";
import type { Drawing, Loads } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { keepingRight, type Patch, type Point, pathOf, type Wires } from "../wires.js";
import { type Badge, drawBadges, MOST_BADGES, type Note, placeBadges } from "./badges.js";

export { badge } from "./badges.js";

/** The cables that are not cut. Of several between two vertices, a cut takes one. */
export function wholeCables({ cables, cut }: Drawing): [number, number][] {
  if (cut.length === 0) return cables;
  const gone = cut.map(([one, other]) => Math.min(one, other) * 2 ** 24 + Math.max(one, other));
  return cables.filter(([one, other]) => {
    const at = gone.indexOf(Math.min(one, other) * 2 ** 24 + Math.max(one, other));
    return at < 0 || !gone.splice(at, 1);
  });
}

/** A switch, or an endpoint that nobody sits on. */
export function node(
  name: string,
  [x, y]: Point = [0, 0],
  { width, height }: Size = { width: 0, height: 0 },
  isEndpoint = false,
): SVGTemplateResult {
  return svg`<g transform="translate(${x} ${y})">
    <rect class="switch" x=${-width / 2} y=${-height / 2} width=${width} height=${height} rx=${isEndpoint ? width / 2 : height / 4}><title>${name}</title></rect>
    ${width >= 40 ? svg`<text class="small" text-anchor="middle" y="4">${name === "sw" ? msg`switch` : name.length > 9 ? `…${name.slice(-8)}` : name}</text>` : nothing}
  </g>`;
}

/** How many messages share each link, the most first. Of too many links, only the worst are named. */
export function countNotes(shared: { wire: Point[]; count: number }[]): Note[] {
  const sorted = shared.toSorted((one, other) => other.count - one.count);
  const named =
    sorted.length > MOST_BADGES ? sorted.filter(({ count }) => count === sorted[0]?.count) : sorted;
  return named
    .slice(0, named.length > MOST_BADGES ? 1 : undefined)
    .map(({ wire, count }) => ({ wire, text: `×${count}` }));
}

/** The links on which messages slow each other down, and badges, clear of `taken`, that say how many share each. */
export function sharedLinks(
  { from, to, flows }: Loads,
  wires: Wires,
  offset: number,
  taken: Patch[] = [],
): [lanes: unknown, badges: unknown] {
  const shared = flows.flatMap((count, at) =>
    count > 1 ? { count, wire: keepingRight(wires(from[at] ?? 0, to[at] ?? 0), offset) } : [],
  );
  return [
    svg`<path class="lane shared" stroke-width="3" d=${shared.map(({ wire }) => pathOf(wire)).join("")} />`,
    drawBadges(placeBadges(countNotes(shared), taken, 14)),
  ];
}

/** A network, and the language in which the notes on it are measured. */
type Annotated = { drawing: Drawing; formatter: Formatter };

function impairmentNotes({ drawing: { slow, cut }, formatter }: Annotated, wires: Wires): Note[] {
  return [
    ...cut.map(([from, to]) => ({ wire: wires(from, to), text: msg`✕ cut` })),
    ...slow.map(([from, to, times]) => ({
      wire: keepingRight(wires(from, to), 3),
      text: times < 1 ? msg`${+(1 / times).toPrecision(3)}× faster` : msg`${times}× slower`,
    })),
  ].map((note, at) => ({ ...note, text: formatter(note.text), isNeeded: at === 0 }));
}

/** Where the words on slow and cut links stand. */
export function impairmentBadges(network: Annotated, wires: Wires, taken: Patch[]): Badge[] {
  return placeBadges(impairmentNotes(network, wires), taken, 10);
}

export function impairmentMarks(
  network: Annotated,
  wires: Wires,
  taken: Patch[] = [],
): [lines: unknown, badges: unknown] {
  const lines = impairmentNotes(network, wires).map(({ wire }) => pathOf(wire));
  return [
    svg`<path class="lane shared impaired" d=${lines.join("")} />`,
    drawBadges(impairmentBadges(network, wires, taken)),
  ];
}
