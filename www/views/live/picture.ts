// The stage of a live run: each rank at its own step, the messages that the hub holds, and who waits for whom.

import type { Flight, Standing } from "../../core/types.js";
import type { LiveRun } from "../../model/live-run.js";
import type { Take } from "../../model/model.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Transit } from "../../workers/protocol.js";
import { momentAfter } from "../moment.js";
import { badge } from "../network/parts.js";
import { cables, cards, switches } from "../stage/cards.js";
import { arrows, capsule, placed } from "../stage/flights.js";
import { DIGIT, type Geometry } from "../stage/geometry.js";
import type { Guard } from "../stage/picture.js";
import { routesOf } from "../stage/routes.js";
import { type Point, pointAlong } from "../wires.js";

const WORDS = {
  running: "",
  delayed: "slow",
  combining: "combining",
  paused: "stalled",
  killed: "killed",
  "at-barrier": "at the barrier",
  failed: "failed",
};

/** Those that a rank waits for and that have nothing on its way to it. */
export function blockers(run: LiveRun, { participant, awaited }: Standing): number[] {
  const coming = [...run.transits].filter(({ to }) => to === participant).map(({ from }) => from);
  return [...new Set(awaited)].filter((peer) => !coming.includes(peer));
}

export function stateText(run: LiveRun, standing: Standing): string {
  const peers = blockers(run, standing);
  if (standing.state === "failed")
    return `${run.error?.code ?? "failed"}${typeof run.error?.rank === "number" ? `: ${run.error.rank}` : ""}`;
  if (run.outcome) return "done ✓";
  return peers.length > 0
    ? `waits for ${peers.length > 3 ? `${peers.length} ranks` : peers.join(", ")}`
    : WORDS[standing.state];
}

/** The route of the next message from one participant to another. */
function flightOf({ film }: Take, from: number, to: number, tick: number): Flight | undefined {
  for (const { flights } of [...film.frames.slice(tick), ...film.frames]) {
    const flight = flights.find((each) => each.from === from && each.to === to);
    if (flight) return flight;
  }
  return undefined;
}

/** Where each message is at the moment. */
export function placesOf(
  take: Take,
  geometry: Geometry,
  run: LiveRun,
  transits: Iterable<Transit>,
): { transit: Transit; flight: Flight; route: Point[]; at: Point }[] {
  const known = [...transits].flatMap((transit) =>
    [flightOf(take, transit.from, transit.to, transit.tick) ?? []]
      .flat()
      .map((flight) => ({ transit, flight })),
  );
  const routes = routesOf(
    known.map(({ flight }) => flight),
    geometry,
    Math.max(3, geometry.font * 0.4),
  );
  return known.map((each, index) => ({
    ...each,
    route: routes[index] ?? [],
    at: pointAlong(routes[index] ?? [], run.progressOf(each.transit)),
  }));
}

function tag(
  { drawing, centres, card, font }: Geometry,
  { participant, state }: Standing,
  text: string,
): SVGTemplateResult {
  const [x = 0, y = 0] =
    centres[drawing.vertices.findIndex((vertex) => vertex.participant === participant)] ?? [];
  const size = Math.max(9, font * 0.8);
  const [width, isBad] = [
    text.length * size * DIGIT * 0.92 + size,
    ["killed", "paused", "failed"].includes(state),
  ];
  return svg`${isBad ? svg`<rect class="veil" x=${x - card.width / 2} y=${y - card.height / 2} width=${card.width} height=${card.height} rx="8" />` : nothing}
    <g transform="translate(${x} ${isBad ? y : y + card.height / 2})">
      <rect class=${isBad ? "tag bad" : "tag"} x=${-width / 2} y=${-size * 0.8} width=${width} height=${size * 1.6} rx=${size * 0.8} />
      <text class=${isBad ? "wrong" : "strong"} y=${size * 0.35} text-anchor="middle" font-size=${size}>${text}</text>
    </g>`;
}

export function livePicture(
  take: Take,
  geometry: Geometry,
  run: LiveRun | undefined,
  guard: Guard,
): SVGTemplateResult {
  const { film } = take;
  const standings = run?.standings.filter(Boolean) ?? [];
  const done = film.buffers.map((_, participant) => run?.standings[participant]?.stepsDone ?? 0);
  const moving = run ? placesOf(take, geometry, run, run.transits) : [];
  const awaited = standings.flatMap((each) =>
    run
      ? blockers(run, each).flatMap((peer) => flightOf(take, peer, each.participant, each.stepsDone) ?? [])
      : [],
  );
  const contents =
    moving.length > 16
      ? "sign"
      : ({ values: "values", slots: "slots", shades: "sign" } as const)[geometry.detail];
  return svg`<g transform="scale(${geometry.scale})">
    ${guard([geometry], () => cables(geometry))}
    <g class="awaited">${arrows({ routes: routesOf(awaited, geometry, 4) }, geometry)}</g>
    ${arrows({ routes: moving.map(({ route }) => route) }, geometry)}
    ${guard([geometry], () => switches(geometry))}
    ${guard([geometry, String(done)], () =>
      cards(
        film,
        geometry,
        momentAfter(film, Math.max(...done), (participant) => done[participant] ?? 0),
      ),
    )}
    <g class="flight">${standings.map((each) => (run && stateText(run, each) ? tag(geometry, each, stateText(run, each)) : nothing))}</g>
    ${run ? placesOf(take, geometry, run, run.lost).map(({ route }) => badge(pointAlong(route, 0.5), "✕ lost")) : nothing}
    ${moving.map(({ flight, at }) => placed(capsule(film, geometry, flight, contents), at, 1))}
  </g>`;
}
