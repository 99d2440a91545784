// The network as one SVG: each direction of each cable, as dark as it is busy.

import type { Loads } from "../../core/types.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { ARRIVAL } from "../moment.js";
import { hops, keepingRight, type Point, pathOf, pointAlong } from "../wires.js";
import { endsOf, type Layout, pairOf } from "./layout.js";
import { badge, MOST_BADGES, node, troubleMarks } from "./parts.js";

const SHADES = 4;
const NAMED_SWITCHES = 12;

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
  const badges: [Point[], number][] = [];
  for (const at of worst.values()) {
    const [count = 0, lane] = [flows[at], laneOf(layout, from[at] ?? 0, to[at] ?? 0)];
    paths[(count > 1 ? SHADES : 0) + Math.min(SHADES - 1, Math.floor((busy[at] ?? 0) * SHADES))] +=
      pathOf(lane);
    if (count > 1) badges.push([lane, count]);
  }
  const most = Math.max(...badges.map(([, count]) => count));
  const named = badges.length > MOST_BADGES ? badges.filter(([, count]) => count === most) : badges;
  const shown = named.length > MOST_BADGES ? named.slice(0, 1) : named;
  const width = laneWidth(layout);
  return svg`${paths.map((d, level) => svg`<path class=${level < SHADES ? "lane" : "lane shared"} stroke-width=${level < SHADES ? width : width * 1.4} opacity=${0.25 + (0.75 * (level % SHADES)) / (SHADES - 1)} d=${d} />`)}
    ${shown.map(([lane, count]) => badge(pointAlong(keepingRight(lane, width + 8), 0.28), `×${count}`))}`;
}

export function spots({ drawing, centres, firsts, radius, wires }: Layout): SVGTemplateResult {
  const { vertices, endpoints } = drawing;
  const switches = centres.filter((_, spot) => (firsts[spot] ?? 0) >= endpoints);
  const isClear = ([x, y]: Point): boolean =>
    centres.filter(([otherX, otherY]) => Math.abs(x - otherX) < 54 && Math.abs(y - otherY) < 25).length === 1;
  const hasNames = vertices.length - endpoints <= NAMED_SWITCHES && switches.every(isClear);
  const paths = { host: "", switch: "" };
  const labelled = firsts.map((vertex, spot) => {
    const [{ name = "", participant = null } = {}, [x, y] = [0, 0]] = [vertices[vertex], centres[spot]];
    const side = vertex < endpoints ? 2 * radius : Math.min(14, 2 * radius + 2);
    if (vertex >= endpoints && hasNames) return node(name, [x, y], { width: 50, height: 20 });
    if (vertex >= endpoints || participant === null)
      paths.switch += `M${(x - side / 2).toFixed(1)} ${(y - side / 2).toFixed(1)}h${side}v${side}h${-side}z`;
    else paths.host += `M${(x - radius).toFixed(1)} ${y.toFixed(1)}a${radius} ${radius} 0 1 0 0 -0.01z`;
    return vertex < endpoints && participant !== null && radius >= 7
      ? svg`<text class="strong" x=${x} y=${y + radius * 0.33} text-anchor="middle" font-size=${radius * (participant > 99 ? 0.8 : 1)}>${participant}</text>`
      : nothing;
  });
  const [lines, badges] = troubleMarks(drawing, wires);
  return svg`${lines}<path class="switch" d=${paths.switch} /><path class=${radius >= 4.5 ? "host" : "host tiny"} d=${paths.host} />${labelled.filter((each) => each !== nothing)}${badges}`;
}

/** A heavy outline round a link that is selected or to blame. */
export function highlight(layout: Layout, name: string): SVGTemplateResult | typeof nothing {
  const [from = -1, to = -1] = name
    .split(/[>@]/)
    .map((end) => layout.drawing.vertices.findIndex((vertex) => vertex.name === end));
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
