// The stage while each participant is at a step of its own, as in a live run or a race.

import type { Flight } from "../../core/types.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { momentOf, type Run } from "../run.js";
import { type Point, pointAlong } from "../wires.js";
import { cards } from "./cards.js";
import { arrows, type Capsule, passingRoom, placed, travelling } from "./flights.js";
import type { Geometry } from "./geometry.js";
import type { Guard } from "./picture.js";

export interface Underway {
  flight: Flight;
  route: Point[];
  at: Point;
}

/** What goes under the arrows, over them, and over the cards. */
type Layers = Partial<Record<"beneath" | "lanes" | "above", unknown>>;

/** Places messages that have come a `share` of their way. */
export function underway<Some extends { flight: Flight; share: number }>(
  geometry: Geometry,
  messages: Some[],
): (Some & Underway)[] {
  const flights = messages.map(({ flight }) => flight);
  const routes = geometry.floor.routesOf(flights, passingRoom(geometry, flights.length));
  return messages.map((each, index) => {
    const route = routes[index] ?? [];
    return { ...each, route, at: pointAlong(route, each.share) };
  });
}

export function inFlightPicture(
  run: Run,
  geometry: Geometry,
  moving: Underway[],
  guard: Guard,
  { beneath = nothing, lanes = nothing, above = nothing }: Layers = {},
): SVGTemplateResult {
  const { recording } = run.recordedRun;
  const routes = moving.map(({ route }) => route);
  const flights = moving.map(({ flight }) => flight);
  const capsules = travelling(recording, geometry, flights, routes);
  return svg`<g transform="scale(${geometry.scale})">
    ${guard([geometry], () => geometry.floor.beneath())}
    ${beneath}
    ${arrows({ routes }, geometry)}
    ${lanes}
    ${guard([geometry], () => geometry.floor.between())}
    ${guard([geometry, String(run.done)], () => cards(recording, geometry, momentOf(run)))}
    ${guard([geometry], () => geometry.floor.above())}
    ${above}
    ${moving.map(({ at }, index) => placed(capsules[index] as Capsule, at, 1))}
  </g>`;
}
