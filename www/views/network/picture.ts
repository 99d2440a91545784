// The network as one SVG: each direction of each cable, as dark as it is busy.

import type { Loads, Snapshot, Trace } from "../../core/types.js";
import { linkIn } from "../../model/written.js";
import { nothing, svg } from "../../text/templates.js";
import { ARRIVAL } from "../moment.js";
import type { Guard } from "../stage/picture.js";
import { hops, isClear, keepingRight, type Patch, type Point, pathOf, pointAlong } from "../wires.js";
import { drawBadges, drawLeaders, drawPills, placeBadges } from "./badges.js";
import { boxes } from "./hardware.js";
import { type Layout, lineKey, mayCross } from "./layout.js";
import { countNotes } from "./parts.js";
import { patchOf, square } from "./plot.js";

const SHADES = 4;
const MOST_BESIDE_IMPAIRMENTS = 6;
const SMALLEST_FONT = 8;

const laneOffset = ({ laneWidth }: Layout): number => laneWidth * 0.6 + 0.2;

/** The lines of a link. Wide ones need more `spread` from those that go the other way. */
export function lanesOf(layout: Layout, from: number, to: number, nic: number, spread = 1): Point[][] {
  return layout
    .strokes(from, to, Math.max(0, nic))
    .map((line) => keepingRight(line, spread * laneOffset(layout)));
}

function idleCables({ cables, strokes, laneWidth }: Layout): unknown {
  const d = cables.flatMap((cable) => strokes(...cable).map(pathOf));
  return svg`<path class="cable idle" stroke-width=${d.length > 400 ? 0.5 : Math.max(1.1, laneWidth * 0.7)} d=${d.join("")} />`;
}

/** Of the links between two spots, the worst is drawn: the most shared, and then the busiest. */
function loaded(layout: Layout, { from, to, card, busy, flows }: Loads): [lanes: unknown, badges: unknown] {
  const { laneWidth: width, spotOf } = layout;
  const worst = new Map<number, number>();
  const badness = (at: number): number => Math.max(0, flows[at] ?? 0) + (busy[at] ?? 0) / 2;
  from.forEach((vertex, at) => {
    const next = to[at] ?? 0;
    if (!mayCross(layout, vertex, next, layout.part)) return;
    const key = lineKey(layout, layout.crowded, vertex, next, Math.max(0, card[at] ?? 0));
    if (badness(at) >= badness(worst.get(key) ?? at)) worst.set(key, at);
  });
  const paths = Array.from({ length: 2 * SHADES }, () => "");
  const shared: { wire: Point[]; count: number }[] = [];
  const isInner = (at: number): boolean => spotOf[from[at] ?? 0] === spotOf[to[at] ?? 0];
  const leaving = new Map<number | undefined, number>();
  for (const at of worst.values()) {
    const spot = spotOf[from[at] ?? 0];
    if (!isInner(at)) leaving.set(spot, Math.max(badness(at), leaving.get(spot) ?? 0));
  }
  for (const at of worst.values()) {
    const [count = 0, start = 0, end = 0] = [flows[at], from[at], to[at]];
    // A link within a spot is a ring round it, unless one that leaves the spot is as bad.
    if (isInner(at) && badness(at) <= (leaving.get(spotOf[start]) ?? 0)) continue;
    const lanes = lanesOf(layout, start, end, card[at] ?? 0);
    paths[(count > 1 ? SHADES : 0) + Math.min(SHADES - 1, Math.floor((busy[at] ?? 0) * SHADES))] += isInner(
      at,
    )
      ? boxes([{ ...patchOf(layout, start), size: square(layout.seat.width + 2) }], 0.5)
      : lanes.map(pathOf).join("");
    if (count > 1 && mayCross(layout, start, end, layout.sight)) shared.push({ wire: lanes[0] ?? [], count });
  }
  // The words on a slow or cut link must stand out.
  const notes = countNotes(
    shared,
    layout.impairments.badges.length > 0 ? MOST_BESIDE_IMPAIRMENTS : undefined,
  );
  return [
    paths.map(
      (d, level) =>
        svg`<path class=${level < SHADES ? "lane" : "lane shared"} stroke-width=${level < SHADES ? width : width * 1.2} opacity=${0.35 + (0.65 * (level % SHADES)) / (SHADES - 1)} d=${d} />`,
    ),
    drawBadges(placeBadges(notes, layout.taken, width + 6, 0.35)),
  ];
}

/** Each endpoint, with its rank where there is room for that. */
function endpoints({ drawing, patches, firsts, spotOf, seat, part }: Layout): unknown {
  const { vertices, ranks, diagram } = drawing;
  const seated = new Set(
    vertices.map(({ participant }, vertex) => (participant === null ? -1 : spotOf[vertex])),
  );
  const [taken, free, names] = [[] as Patch[], [] as Patch[], [] as [Point, string][]];
  patches.forEach((patch, spot) => {
    const first = firsts[spot] ?? 0;
    if (first >= drawing.endpoints || isClear(patch, [part])) return;
    (seated.has(spot) ? taken : free).push(patch);
    const participant = vertices[first]?.participant ?? null;
    if (participant !== null)
      names.push([patch.centre, participant < ranks ? `${participant}` : `S${participant - ranks}`]);
  });
  const digits = names.reduce((most, [, name]) => Math.max(most, name.length), 2);
  const font = Math.min(13, (seat.width * (diagram.isTiered ? 1.35 : 1.25)) / digits);
  const roundness = diagram.isTiered ? 0.22 : 0.5;
  return svg`<path class="vacant" d=${boxes(free, roundness)} /><path class=${seat.width >= 9 ? "host" : "host tiny"} d=${boxes(taken, roundness)} />
    ${font < SMALLEST_FONT ? nothing : names.map(([[x, y], name]) => svg`<text class="strong" x=${x.toFixed(1)} y=${(y + font * 0.35).toFixed(1)} text-anchor="middle" font-size=${font.toFixed(1)}>${name}</text>`)}`;
}

/** A heavy outline round a link that is selected or to blame. */
function highlight(layout: Layout, name: string): unknown {
  const { from, to, card } = linkIn(layout.drawing, name);
  if (from < 0 || to < 0) return nothing;
  const d = lanesOf(layout, from, to, card ?? 0).map(pathOf);
  const isSlow = layout.drawing.slow.some((link) => link[0] === from && link[1] === to);
  return svg`<path class=${isSlow ? "lane shared" : "lane blamed"} stroke-width=${layout.laneWidth * 1.2 + 3} d=${d.join("")} />`;
}

const loadings = new WeakMap<Layout, { loads: Loads; layers: unknown[] }>();

export function journey(layout: Layout, route: number[], nics: number[]): Point[][] {
  return hops(route).flatMap(([from, to], hop) => lanesOf(layout, from, to, nics[hop] ?? 0));
}

/** The links that have brought what is traced, and those that carry it on. */
function ways(layout: Layout, { legs }: Trace): unknown {
  return [true, false].map((isOnward) => {
    const lines = legs
      .filter((leg) => leg.isOnward === isOnward)
      .flatMap(({ route, nics }) => journey(layout, route, nics));
    return svg`<path class=${isOnward ? "way onward" : "way"} stroke-width=${layout.laneWidth * (isOnward ? 1.5 : 0.8)} d=${[...new Set(lines.map(pathOf))].join("")} />`;
  });
}

/** The network, with something `under` its vertices and something `over` them. What is `moving` passes behind the ranks. */
export function overNetwork(
  layout: Layout,
  under: unknown,
  over?: unknown,
  guard: Guard = (_, draw) => draw(),
  moving: unknown = nothing,
): unknown {
  const { hardware, impairments } = layout;
  return [
    guard([layout], () => [hardware.housings, idleCables(layout)]),
    under,
    guard([layout], () => [impairments.lines, hardware.fittings]),
    moving,
    guard([layout], () => [
      drawLeaders(impairments.badges),
      endpoints(layout),
      drawPills(impairments.badges),
    ]),
    over ?? nothing,
  ];
}

/** All that stays still during a step. `marked` names a link. A trace takes the place of the loads. */
export function networkPicture(
  layout: Layout,
  loads: Loads | undefined,
  marked: string | undefined,
  guard: Guard,
  trace?: Trace,
  moving?: unknown,
): unknown {
  const layer = (index: number): unknown =>
    guard([layout, loads, trace], () => {
      if (trace) return index === 0 ? ways(layout, trace) : nothing;
      if (!loads) return nothing;
      if (loadings.get(layout)?.loads !== loads)
        loadings.set(layout, { loads, layers: loaded(layout, loads) });
      return loadings.get(layout)?.layers[index];
    });
  const outline = guard([layout, marked], () => (marked ? highlight(layout, marked) : nothing));
  return overNetwork(layout, [outline, layer(0)], layer(1), guard, moving);
}

const journeys = new WeakMap<Snapshot, { layout: Layout; lines: Point[][] }>();

export function messages(layout: Layout, snapshot: Snapshot, progress: number): unknown {
  if (progress >= ARRIVAL) return nothing;
  if (journeys.get(snapshot)?.layout !== layout) {
    const lines = snapshot.routes.map(([route, nics]) =>
      hops(route).flatMap(([from, to], hop) => lanesOf(layout, from, to, nics[hop] ?? 0)[0] ?? []),
    );
    journeys.set(snapshot, { layout, lines });
  }
  const dots = journeys.get(snapshot)?.lines.map((line) => pointAlong(line, progress / ARRIVAL)) ?? [];
  return svg`<path class="lane dots" stroke-width=${layout.laneWidth * 2 + 3} d=${dots.map((dot) => pathOf([dot, dot])).join("")} />`;
}
