// The stage with each card at its place in the network.

import type { Drawing, Flight } from "../../core/types.js";
import { type Formatter, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { drawBadges } from "../network/badges.js";
import { type Cabling, cablingOf, inventoryOf } from "../network/cabling.js";
import { boxes, hardwareOf } from "../network/hardware.js";
import { linkAt } from "../network/hit-test.js";
import { wallsOf, wholeOf } from "../network/labels.js";
import { impairmentMarks, sharedLinks } from "../network/parts.js";
import { type Plot, patchOf, plotter, square } from "../network/plot.js";
import { distance, hops, keepingRight, type Point, pathOf } from "../wires.js";
import { type Floor, type FloorPlan, MARGIN } from "./floor.js";
import { trimmed } from "./routes.js";

const PADDING = 5;
const VACANCY = square(8);
/** Tiers keep this share of the stage's height for the cables between them. */
const CABLE_ROOM = 0.3;

function fits({ drawing, patches, seat: card, room, reach }: Plot, gap: Point): boolean {
  const { isTiered, clearance, enclosures } = drawing.diagram;
  if (card.width + 2 * MARGIN > room.width || card.height + 2 * MARGIN > room.height) return false;
  if (isTiered && reach.height < Math.min(CABLE_ROOM * room.height, 150)) return false;
  if (clearance && clearance[0] * reach.width < card.width / 2 + PADDING + 2) return false;
  if (clearance && clearance[1] * reach.height < card.height / 2 + 3) return false;
  // The first card of an enclosure needs room for two outlines between it and the card before.
  const ends = new Set(enclosures.map(({ members }) => members[0]));
  return patches.every(({ centre: [x, y], size }, one) => {
    if (size !== card) return true;
    return patches.every(({ centre, size: box }, other) => {
      const least = other === one - 1 && ends.has(one) ? 2 * PADDING + 3 : 0;
      const [gapX, gapY] = box === card ? gap : [Math.min(gap[0], 9), Math.min(gap[1], 9)];
      return (
        one === other ||
        Math.abs(x - centre[0]) >= (card.width + box.width) / 2 + Math.max(gapX, least) ||
        Math.abs(y - centre[1]) >= (card.height + box.height) / 2 + Math.max(gapY, least)
      );
    });
  });
}

function lay(plot: Plot, font: number): Floor {
  const { drawing, patches, seat: card, bars } = plot;
  const { whole } = inventoryOf(drawing);
  const cableWidth = whole.length > 200 ? 0.5 : whole.length > 16 ? 1.25 : Math.max(2, font / 6);
  const cabling = cablingOf(plot, cableWidth + 3);
  const hardware = hardwareOf(plot, cabling, whole);
  const boxOf = (vertex: number): Size => patchOf(plot, vertex).size;
  const outside: Cabling["wire"] = (from, to, nic) =>
    trimmed(cabling.wire(from, to, nic), boxOf(from), boxOf(to));
  // Messages pass through bars, and their capsules may stand there.
  const solid = patches.filter(({ size }, vertex) => size === card || !bars.has(vertex));
  const walls = wallsOf(wholeOf(plot.room));
  const forWords = [...walls, ...patches.filter(({ size }) => size.height > 3)];
  const impairments = impairmentMarks(plot, cabling.strokes, [...forWords, ...hardware.labels]);
  const routesOf = (flights: Flight[], offset: number): Point[][] => {
    const used = new Set(flights.flatMap(({ route }) => hops(route).map(String)));
    return flights.map(({ route, nics }) => {
      const [first, last] = [route[0], route.at(-1)].map((vertex = 0) => patchOf(plot, vertex).centre) as [
        Point,
        Point,
      ];
      // The card of a rail that reduces stands further along it than its cables meet it.
      const points = [
        first,
        ...hops(route).flatMap(([from, to], hop) => cabling.wire(from, to, nics[hop])),
        last,
      ].filter((point, at, all) => at === 0 || distance(point, all[at - 1] as Point) > 0.01);
      const isShared = hops(route).some(([from, to]) => used.has(`${to},${from}`));
      return keepingRight(trimmed(points, card, card), isShared ? offset : 0);
    });
  };
  const cables = (): string => whole.flatMap((cable) => cabling.strokes(...cable).map(pathOf)).join("");
  const vacancies = patches.filter(({ size }) => size === VACANCY);
  return {
    seats: drawing.vertices.flatMap(({ participant, id }, vertex) =>
      participant === null ? [] : { participant, id, centre: patchOf(plot, vertex).centre },
    ),
    taken: [
      ...solid,
      ...hardware.labels,
      ...impairments.badges,
      ...(drawing.diagram.courses.length > 0 ? walls : []),
    ],
    routesOf,
    beneath: () => svg`${hardware.housings}<path class="cable" stroke-width=${cableWidth} d=${cables()} />`,
    between: () =>
      svg`${impairments.lines}${hardware.fittings}<path class="vacant" d=${boxes(vacancies, 0.5)} />`,
    above: () => drawBadges(impairments.badges),
    sharing: (loads, offset, taken) => sharedLinks(loads, outside, offset, [...taken, ...forWords]),
    linkAt: (point) => linkAt(point, drawing, cabling.strokes),
  };
}

export function networkPlan(drawing: Drawing, formatter: Formatter): FloorPlan {
  const plotAt = plotter(drawing, formatter);
  const plot = (room: Size, seat: Size): Plot =>
    plotAt(room, { seat, vacancy: VACANCY, padding: PADDING, hasCards: true });
  return {
    occupants: drawing.vertices.flatMap(({ participant, id }) =>
      participant === null ? [] : { participant, id },
    ),
    fits: (room, card, gap) => fits(plot(room, card), gap),
    lay: (room, card, font) => lay(plot(room, card), font),
  };
}
