// What the stage and the network view both draw of a network.

import type { Drawing, Loads } from "../../core/types.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { keepingRight, type Point, pathOf, pointAlong, type Wires } from "../wires.js";

/** More labels than this would hide the picture. */
export const MOST_BADGES = 32;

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
    ${width >= 40 ? svg`<text class="small" text-anchor="middle" y="4">${name === "sw" ? "switch" : name.length > 9 ? `…${name.slice(-8)}` : name}</text>` : nothing}
  </g>`;
}

export function badge([x, y]: Point, text: string): SVGTemplateResult {
  return svg`<text class="note wrong badge" x=${x.toFixed(1)} y=${(y + 4).toFixed(1)} text-anchor="middle">${text}</text>`;
}

/** The links on which messages slow each other down, and badges that say how many share each. */
export function sharedLinks(
  { from, to, flows }: Loads,
  wires: Wires,
  offset: number,
): [lanes: unknown, badges: unknown] {
  const shared = flows.flatMap((count, at) =>
    count > 1 ? { count, wire: wires(from[at] ?? 0, to[at] ?? 0) } : [],
  );
  return [
    svg`<path class="lane shared" stroke-width="3" d=${shared.map(({ wire }) => pathOf(keepingRight(wire, offset))).join("")} />`,
    shared.length <= MOST_BADGES
      ? shared.map(({ wire, count }) => badge(pointAlong(keepingRight(wire, offset + 16), 0.5), `×${count}`))
      : nothing,
  ];
}

export function troubleMarks({ slow, cut }: Drawing, wires: Wires): [lines: unknown, badges: unknown] {
  const marks = [
    ...slow.map(([from, to, times]) => ({
      wire: keepingRight(wires(from, to), 3),
      text: times < 1 ? `${+(1 / times).toPrecision(3)}× faster` : `${times}× slower`,
    })),
    ...cut.map(([from, to]) => ({ wire: wires(from, to), text: "✕ cut" })),
  ];
  return [
    svg`<path class="lane shared troubled" d=${marks.map(({ wire }) => pathOf(wire)).join("")} />`,
    marks
      .slice(0, MOST_BADGES)
      .map(({ wire, text }) => badge(pointAlong(keepingRight(wire, text === "✕ cut" ? 0 : 12), 0.5), text)),
  ];
}
