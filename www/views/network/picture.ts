// The network as one SVG: each direction of each cable, as dark as it is busy.

import type { Loads } from "../../core/types.js";
import { linkIn } from "../../model/written.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { ARRIVAL } from "../moment.js";
import { hops, keepingRight, type Patch, type Point, pathOf, pointAlong } from "../wires.js";
import { drawBadges, placeBadges } from "./badges.js";
import { endsOf, type Layout, pairOf } from "./layout.js";
import { countNotes, impairmentBadges, impairmentMarks, node } from "./parts.js";

const SHADES = 4;
const NAMED_SWITCHES = 12;
const NAMED_SWITCH = { width: 50, height: 20 };

const laneWidth = ({ radius, cables }: Layout): number =>
  Math.max(1, Math.min(4, radius / 3, 24 / Math.sqrt(cables.size)));

export function laneOf(layout: Layout, from: number, to: number): Point[] {
  return keepingRight(layout.wires(from, to), laneWidth(layout) * 0.7 + 0.3);
}

export function idleCables(layout: Layout): SVGTemplateResult {
  const d = [...layout.cables.keys()].map((pair) => pathOf(layout.spotWires(...endsOf(pair))));
  return svg`<path class="lane idle" stroke-width=${laneWidth(layout) * (d.length > 200 ? 0.7 : 2.2)} d=${d.join("")} />`;
}

/** Of the links between two spots, the worst is drawn: the most shared, and then the busiest. */
export function lanes(layout: Layout, { from, to, busy, flows }: Loads): SVGTemplateResult {
  const worst = new Map<number, number>();
  const badness = (at: number): number => Math.max(0, flows[at] ?? 0) + (busy[at] ?? 0) / 2;
  from.forEach((vertex, at) => {
    const pair = pairOf(layout.spotOf[vertex] ?? 0, layout.spotOf[to[at] ?? 0] ?? 0);
    if (badness(at) >= badness(worst.get(pair) ?? at)) worst.set(pair, at);
  });
  const paths = Array.from({ length: 2 * SHADES }, () => "");
  const shared: { wire: Point[]; count: number }[] = [];
  for (const at of worst.values()) {
    const [count = 0, lane] = [flows[at], laneOf(layout, from[at] ?? 0, to[at] ?? 0)];
    paths[(count > 1 ? SHADES : 0) + Math.min(SHADES - 1, Math.floor((busy[at] ?? 0) * SHADES))] +=
      pathOf(lane);
    if (count > 1) shared.push({ wire: lane, count });
  }
  const vertices = spotPatches(layout);
  const taken = [...vertices, ...impairmentBadges(layout, layout.wires, vertices)];
  // In a crowd of spots the worst link is still named.
  const notes = countNotes(shared).map((note, at) => ({ ...note, isNeeded: at === 0 && layout.radius < 7 }));
  const width = laneWidth(layout);
  return svg`${paths.map((d, level) => svg`<path class=${level < SHADES ? "lane" : "lane shared"} stroke-width=${level < SHADES ? width : width * 1.4} opacity=${0.25 + (0.75 * (level % SHADES)) / (SHADES - 1)} d=${d} />`)}
    ${drawBadges(placeBadges(notes, taken, width + 8, 0.28))}`;
}

/** The room that each spot takes. A few switches that are far enough apart have room for their names. */
function spotPatches({ drawing: { vertices, endpoints }, centres, firsts, radius }: Layout): Patch[] {
  const isSwitch = (spot: number): boolean => (firsts[spot] ?? 0) >= endpoints;
  const isAlone = ([x, y]: Point): boolean =>
    centres.filter(([otherX, otherY]) => Math.abs(x - otherX) < 54 && Math.abs(y - otherY) < 25).length === 1;
  const hasNames =
    vertices.length - endpoints <= NAMED_SWITCHES &&
    centres.filter((_, spot) => isSwitch(spot)).every(isAlone);
  return centres.map((centre, spot) => {
    const side = isSwitch(spot) ? Math.min(14, 2 * radius + 2) : 2 * radius;
    return { centre, size: isSwitch(spot) && hasNames ? NAMED_SWITCH : { width: side, height: side } };
  });
}

export function spots(layout: Layout): SVGTemplateResult {
  const { drawing, firsts, radius, wires } = layout;
  const { vertices, endpoints } = drawing;
  const [patches, paths] = [spotPatches(layout), { host: "", switch: "" }];
  const labelled = patches.map(({ centre: [x, y], size }, spot) => {
    const [vertex = 0, side] = [firsts[spot], size.width];
    const { name = "", participant = null } = vertices[vertex] ?? {};
    if (size === NAMED_SWITCH) return node(name, [x, y], size);
    if (vertex >= endpoints || participant === null)
      paths.switch += `M${(x - side / 2).toFixed(1)} ${(y - side / 2).toFixed(1)}h${side}v${side}h${-side}z`;
    else paths.host += `M${(x - radius).toFixed(1)} ${y.toFixed(1)}a${radius} ${radius} 0 1 0 0 -0.01z`;
    return vertex < endpoints && participant !== null && radius >= 7
      ? svg`<text class="strong" x=${x} y=${y + radius * 0.33} text-anchor="middle" font-size=${radius * (participant > 99 ? 0.8 : 1)}>${participant}</text>`
      : nothing;
  });
  const [lines, badges] = impairmentMarks(layout, wires, patches);
  return svg`${lines}<path class="switch" d=${paths.switch} /><path class=${radius >= 4.5 ? "host" : "host tiny"} d=${paths.host} />${labelled.filter((each) => each !== nothing)}${badges}`;
}

/** A heavy outline round a link that is selected or to blame. */
export function highlight(layout: Layout, name: string): SVGTemplateResult | typeof nothing {
  const { from, to } = linkIn(layout.drawing, name);
  if (from < 0 || to < 0) return nothing;
  return svg`<path class="lane blamed" stroke-width=${laneWidth(layout) * 1.4 + 5} d=${pathOf(laneOf(layout, from, to))} />`;
}

export function messages(
  layout: Layout,
  routes: number[][],
  progress: number,
): SVGTemplateResult | typeof nothing {
  if (progress >= ARRIVAL) return nothing;
  const dots = routes.map((route) =>
    pointAlong(
      hops(route).flatMap(([from, to]) => laneOf(layout, from, to)),
      progress / ARRIVAL,
    ),
  );
  return svg`<path class="lane dots" stroke-width=${laneWidth(layout) * 2 + 3} d=${dots.map((dot) => pathOf([dot, dot])).join("")} />`;
}
