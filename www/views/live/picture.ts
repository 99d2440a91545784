// The stage of a live run: each rank at its own step, the messages that the hub holds, and who waits for whom.

import { msg, plural, type Words } from "../../core/msg.js";
import type { Flight, RankStatus } from "../../core/types.js";
import type { LiveRun } from "../../model/live-run.js";
import type { RecordedRun } from "../../model/model.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Transit } from "../../workers/protocol.js";
import { badge } from "../network/parts.js";
import type { Run } from "../run.js";
import { arrows } from "../stage/flights.js";
import { DIGIT, type Geometry } from "../stage/geometry.js";
import { inFlightPicture, type Underway, underway } from "../stage/in-flight.js";
import type { Guard } from "../stage/picture.js";
import { pointAlong } from "../wires.js";

const WORDS = {
  running: "",
  delayed: msg`slow`,
  combining: msg`combining`,
  paused: msg`stalled`,
  killed: msg`killed`,
  "at-barrier": msg`at the barrier`,
  failed: msg`failed`,
};

/** Those that a rank waits for and that have nothing on its way to it. */
export function blockers(run: LiveRun, { participant, awaited }: RankStatus): number[] {
  const coming = [...run.transits].filter(({ to }) => to === participant).map(({ from }) => from);
  return [...new Set(awaited)].filter((peer) => !coming.includes(peer));
}

function stateText(run: LiveRun, status: RankStatus): Words {
  const peers = blockers(run, status);
  if (status.state === "failed")
    return run.error
      ? `${run.error.code}${run.error.rank === null ? "" : `: ${run.error.rank}`}`
      : WORDS.failed;
  if (run.recordedRun) return msg`done`;
  return peers.length > 0
    ? msg`waits for ${peers.length > 3 ? plural(peers.length, "{0} rank", "{0} ranks") : peers.join(", ")}`
    : WORDS[status.state];
}

/** What became of a participant of a run that failed. */
export function fateOf({ live, error }: Run, participant: number): Words {
  const status = live?.run?.statuses[participant];
  return (live?.run && status && stateText(live.run, status)) || (error?.code ?? "");
}

/** The route of the next message from one participant to another. */
function flightOf({ recording }: RecordedRun, from: number, to: number, tick: number): Flight | undefined {
  for (const { flights } of [...recording.frames.slice(tick), ...recording.frames]) {
    const flight = flights.find((each) => each.from === from && each.to === to);
    if (flight) return flight;
  }
  return undefined;
}

/** Where each message is at the moment. */
export function placesOf(
  recordedRun: RecordedRun,
  geometry: Geometry,
  run: LiveRun,
  transits: Iterable<Transit>,
): (Underway & { transit: Transit })[] {
  const known = [...transits].flatMap((transit) => {
    const flight = flightOf(recordedRun, transit.from, transit.to, transit.tick);
    return flight ? { transit, flight, share: run.progressOf(transit) } : [];
  });
  return underway(geometry, known);
}

/** What a participant is doing, under each of its cards. Beside a small card only trouble has room, as a cross. */
function tags(
  { floor, card, font, size: stage, scale }: Geometry,
  { participant, state }: RankStatus,
  words: string,
): unknown {
  const size = Math.max(9, font * 0.8);
  const widthOf = (text: string): number => text.length * size * DIGIT * 0.92 + size;
  const lowest = stage.height / scale - size * 0.8 - 1;
  const isBad = ["killed", "paused", "failed"].includes(state);
  return floor.seats
    .filter((seat) => seat.participant === participant)
    .map(({ centre: [x, y] }) => {
      const hasRoom = floor.seats.every(
        ({ centre }) =>
          centre[0] === x || Math.abs(centre[1] - y) > 1.6 * size || Math.abs(centre[0] - x) > widthOf(words),
      );
      if (!hasRoom && !isBad) return nothing;
      const text = hasRoom ? words : "✕";
      const width = widthOf(text);
      return svg`${isBad ? svg`<rect class="veil" x=${x - card.width / 2} y=${y - card.height / 2} width=${card.width} height=${card.height} rx="8" />` : nothing}
        <g transform="translate(${x} ${Math.min(y + card.height / 2 + size * 0.45, lowest)})">
          <rect class=${isBad ? "tag bad" : "tag"} x=${-width / 2} y=${-size * 0.8} width=${width} height=${size * 1.6} rx=${size * 0.8} />
          <text class=${isBad ? "wrong" : "strong"} y=${size * 0.35} text-anchor="middle" font-size=${size}>${text}</text>
        </g>`;
    });
}

export function livePicture(shown: Run, geometry: Geometry, guard: Guard): SVGTemplateResult {
  const [{ recordedRun }, run] = [shown, shown.live?.run];
  if (!run) return inFlightPicture(shown, geometry, [], guard);
  const statuses = run.statuses.filter(Boolean);
  const awaited = statuses.flatMap((each) =>
    blockers(run, each).flatMap(
      (peer) => flightOf(recordedRun, peer, each.participant, each.stepsDone) ?? [],
    ),
  );
  return inFlightPicture(shown, geometry, placesOf(recordedRun, geometry, run, run.transits), guard, {
    beneath: svg`<g class="awaited">${arrows({ routes: geometry.floor.routesOf(awaited, 4) }, geometry)}</g>`,
    above: svg`<g class="flight">${statuses.map((each) => (stateText(run, each) ? tags(geometry, each, geometry.formatter(stateText(run, each))) : nothing))}</g>
      ${placesOf(recordedRun, geometry, run, run.lost).map(({ route }) => badge(pointAlong(route, 0.5), msg`✕ lost`))}`,
  });
}
