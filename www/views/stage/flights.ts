// The messages of one step: an arrow along each route, and a capsule that shows what it carries.

import type { Flight, Recording } from "../../core/types.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { SHORT, strip, valuesText } from "../cell.js";
import type { Size } from "../context.js";
import { ARRIVAL } from "../moment.js";
import {
  arrowhead,
  distance,
  isClear,
  lengthOf,
  type Patch,
  type Point,
  pathOf,
  pointAlong,
} from "../wires.js";
import { DIGIT, type Geometry } from "./geometry.js";
import { parking } from "./routes.js";

export interface Capsule extends Size {
  picture: SVGTemplateResult;
}

export interface Traffic {
  routes: Point[][];
  capsules: Capsule[];
  /** Where the capsules stand while the clock rests. */
  parked: { capsule: Capsule; at: Point }[];
}

/** More capsules than this would hide each other and their arrows. */
const MOST_FULL_CAPSULES = 14;

/** More messages than this move as dots, which are quick to draw. */
const MOST_SIGNS = 64;
/** On a stage narrower than this, a capsule with slots would reach past its edge. */
const NARROW = 400;
/** Even bare signs would clutter the picture beyond this many. */
const MOST_PARKED = 24;

/** `rounded` is `values` with fewer digits, and `value` is that without the slots. */
export type Contents = "values" | "rounded" | "value" | "slots" | "sign";

const capsuleFont = ({ font }: Geometry): number => Math.max(9, font * 0.88);

/** How far an arrow keeps to the right on a two-way cable. */
export const laneOffset = ({ font }: Geometry): number => Math.max(3, font * 0.4);

function capsule(
  recording: Recording,
  geometry: Geometry,
  { cells, combines }: Flight,
  contents: Contents,
): Capsule {
  const { lines, room } = geometry;
  const font = capsuleFont(geometry);
  const [first] = cells;
  const sign = (x: number): SVGTemplateResult =>
    svg`<text class="accent strong" x=${x} y=${font * 0.36} text-anchor="middle" font-size=${font * 1.1}>${combines ? "+" : "="}</text>`;
  if (contents === "sign" || !first) {
    return {
      width: font * 1.3,
      height: font * 1.3,
      picture: svg`<circle class="capsule" r=${font * 0.65} />${sign(0)}`,
    };
  }
  const perLine = Math.ceil(recording.ranks / lines);
  const slots = {
    width: perLine * Math.max(3, Math.min(font * 0.7, (font * 3.2) / perLine)),
    height: Math.max(font * 0.85, lines * 3),
  };
  const more = cells.length > 1 ? "…" : "";
  const hasValue = contents !== "slots";
  const value = hasValue ? valuesText(recording, first, 1, contents === "values" ? room : SHORT) : "";
  const text = hasValue ? value.replace(/( …)?$/, more ? " …" : "$1") : more;
  const hasSlots = contents !== "value";
  const width = font * (2.3 + text.length * DIGIT) + (hasSlots ? slots.width + (text ? font * 0.5 : 0) : 0);
  const height = hasSlots ? slots.height + font * (hasValue ? 1.15 : 0.8) : font * 1.7;
  const left = -width / 2;
  const picture = svg`<rect class="capsule" x=${left} y=${-height / 2} width=${width} height=${height} rx=${height / 2} />
    ${sign(left + font * 0.95)}${hasSlots ? strip(first.slots, { ...slots, x: left + font * 1.6, y: -slots.height / 2 }, lines) : nothing}
    <text class="strong" x=${width / 2 - font * 0.7} y=${font * 0.36} text-anchor="end" font-size=${font}>${text}</text>`;
  return { width, height, picture };
}

const isCrowd = (messages: number, { floor }: Geometry): boolean =>
  messages > Math.min(MOST_SIGNS, Math.max(MOST_FULL_CAPSULES, 2.5 * floor.seats.length));

/** A capsule that moves may pass over cards, and so needs no room of its own. */
function movingContents({ detail, isCompact, valuesShown, size }: Geometry, messages: number): Contents {
  if (messages > MOST_FULL_CAPSULES) return "sign";
  if (detail === "shades") return valuesShown ? "value" : "sign";
  return detail === "values" && (isCompact || size.width < NARROW) ? "value" : detail;
}

/** The capsules that travel along `routes`. Where the fullest would cover each other for most of the way, they say less. */
export function travelling(
  recording: Recording,
  geometry: Geometry,
  flights: Flight[],
  routes: Point[][],
): Capsule[] {
  const showing = (contents: Contents): Capsule[] =>
    flights.map((flight) => capsule(recording, geometry, flight, contents));
  const keepApart = (capsules: Capsule[]): boolean => {
    const moments = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) =>
      capsules.map((size, at): Patch => ({ centre: pointAlong(routes[at] ?? [], share), size })),
    );
    return capsules.every(
      (_, at) => moments.filter((all) => isClear(all[at] as Patch, all.slice(0, at))).length > 2,
    );
  };
  const contents = movingContents(geometry, flights.length);
  const fullest = showing(contents);
  if (contents === "sign" || keepApart(fullest)) return fullest;
  const lesser = showing(contents === "values" ? "value" : "sign");
  return keepApart(lesser) ? lesser : fullest;
}

/** The offset at which capsules pass each other. A full one is about two lines of its text tall. */
export const passingRoom = (geometry: Geometry, messages: number): number =>
  messages > MOST_FULL_CAPSULES ? laneOffset(geometry) : capsuleFont(geometry);

/** Lays out a step's messages with the fullest capsules that all have room to stand. */
export function layOut(recording: Recording, geometry: Geometry, flights: Flight[]): Traffic {
  // When all talk to all, a two-way line is one arrow with two heads, and no capsule rests on it.
  const isCrowded = isCrowd(flights.length, geometry);
  const routes = geometry.floor.routesOf(flights, isCrowded ? 0 : laneOffset(geometry));
  const levels = (["values", "rounded", "value", "slots", "sign"] as const)
    .slice({ values: 0, slots: 3, shades: 4 }[geometry.detail])
    .filter((contents) => contents !== "rounded" || geometry.room > SHORT)
    .filter((contents) => contents === "sign" || flights.length <= MOST_FULL_CAPSULES);
  for (const contents of isCrowded || flights.length > MOST_PARKED ? [] : levels) {
    const capsules = flights.map((flight) => capsule(recording, geometry, flight, contents));
    // Capsules on a two-way cable need more room to pass each other than its arrows do.
    const apart = [
      routes,
      geometry.floor.routesOf(flights, Math.max(0, ...capsules.map(({ height }) => height)) / 2 + 1),
    ];
    for (const lanes of apart) {
      const spots = parking(
        lanes,
        capsules,
        geometry,
        contents !== "sign",
        geometry.floor.restsOf?.(flights),
      );
      if (spots)
        return {
          routes: lanes,
          capsules: travelling(recording, geometry, flights, lanes),
          parked: capsules.map((each, index) => ({ capsule: each, at: spots[index] as Point })),
        };
    }
  }
  return { routes, capsules: travelling(recording, geometry, flights, routes), parked: [] };
}

/** The room that the floor and a step's parked capsules take. */
export function takenPatches(geometry: Geometry, traffic?: Traffic): Patch[] {
  return [
    ...geometry.floor.taken,
    ...(traffic?.parked ?? []).map(({ capsule, at }) => ({ centre: at, size: capsule })),
  ];
}

export function arrows({ routes }: Pick<Traffic, "routes">, geometry: Geometry): SVGTemplateResult {
  const { font } = geometry;
  const width =
    isCrowd(routes.length, geometry) || routes.length > MOST_PARKED
      ? Math.min(1.3, 12 / Math.sqrt(routes.length))
      : Math.max(1.5, font / 6);
  const size = Math.max(6, font * 0.7) * Math.min(1, 0.4 + width / 2);
  const necks = routes.map((route) => pointAlong(route, Math.max(0, 1 - size / (lengthOf(route) || 1))));
  const lines = routes.map((route, at) =>
    pathOf([...route.filter((point) => distance(point, route.at(-1) ?? point) > size), necks[at] as Point]),
  );
  // A message between two participants on one vertex has no way to go.
  const heads = routes.flatMap((route, at) =>
    route.length > 1 ? arrowhead(necks[at] as Point, route.at(-1) as Point, 0.55) : [],
  );
  return svg`<path class="route" stroke-width=${width} d=${lines.join("")} /><path class="arrowhead" d=${heads.join("")} />`;
}

export const placed = ({ picture }: Capsule, [x, y]: Point, opacity: number): SVGTemplateResult =>
  svg`<g class="flight" transform="translate(${x.toFixed(1)} ${y.toFixed(1)})" opacity=${opacity.toFixed(2)}>${picture}</g>`;

export function parkedCapsules({ parked }: Traffic): SVGTemplateResult {
  return svg`<g class="parked">${parked.map(({ capsule, at }) => placed(capsule, at, 1))}</g>`;
}

export function movingCapsules({ routes, capsules }: Traffic, progress: number): unknown {
  const share = progress / ARRIVAL;
  if (share >= 1) return nothing;
  const eased = share * share * (3 - 2 * share);
  const opacity = Math.min(1, share * 8, (1 - share) * 8);
  if (routes.length > MOST_SIGNS) {
    const dots = routes.map((route) => pointAlong(route, eased)).map((dot) => pathOf([dot, dot]));
    return svg`<path class="flight lane dots" stroke-width="3" d=${dots.join("")} />`;
  }
  return routes.map((route, index) => placed(capsules[index] as Capsule, pointAlong(route, eased), opacity));
}
