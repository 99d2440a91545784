// The stage with each card at its place in the network.

import type { Drawing, Flight } from "../../core/types.js";
import { type Formatter, nothing, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { linkAt } from "../network/hit-test.js";
import { impairmentBadges, impairmentMarks, node, sharedLinks, wholeCables } from "../network/parts.js";
import { hops, keepingRight, type Point, pathOf, type Wires, wiresOf } from "../wires.js";
import { type Floor, type FloorPlan, MARGIN } from "./floor.js";
import { trimmed } from "./routes.js";

const NAMED_SWITCHES = 8;

function place(drawing: Drawing, size: Size, card: Size): Point[] {
  // Two or three cards look lost at the far edges of a large stage.
  const span = (room: number, length: number, places: number): number =>
    Math.min(room - length - 2 * MARGIN, (places - 1) * (length * 1.5 + 160));
  const places = (axis: 0 | 1): number => new Set(drawing.vertices.map(({ at }) => at[axis].toFixed(3))).size;
  const [across, down] = [span(size.width, card.width, places(0)), span(size.height, card.height, places(1))];
  return drawing.vertices.map(({ at: [x, y] }) => [
    size.width / 2 + (x - 0.5) * across,
    size.height / 2 + (y - 0.5) * down,
  ]);
}

/** A few switches are drawn with their names, and more as small squares. */
function boxesOf({ vertices, endpoints }: Drawing, card: Size): Size[] {
  const box =
    vertices.length - endpoints <= NAMED_SWITCHES ? { width: 54, height: 22 } : { width: 12, height: 12 };
  return vertices.map(({ participant }, vertex) =>
    participant !== null ? card : vertex < endpoints ? { width: 8, height: 8 } : box,
  );
}

function fits(drawing: Drawing, size: Size, card: Size, gap: Point): boolean {
  if (card.width + 2 * MARGIN > size.width || card.height + 2 * MARGIN > size.height) return false;
  const [centres, boxes] = [place(drawing, size, card), boxesOf(drawing, card)];
  return centres.every(([x, y], one) => {
    if (boxes[one] !== card) return true;
    return centres.every(([otherX, otherY], other) => {
      const box = boxes[other] ?? card;
      const [gapX, gapY] = box === card ? gap : [Math.min(gap[0], 9), Math.min(gap[1], 9)];
      return (
        one === other ||
        Math.abs(x - otherX) >= (card.width + box.width) / 2 + gapX ||
        Math.abs(y - otherY) >= (card.height + box.height) / 2 + gapY
      );
    });
  });
}

function lay(drawing: Drawing, formatter: Formatter, room: Size, card: Size, font: number): Floor {
  const [centres, boxes] = [place(drawing, room, card), boxesOf(drawing, card)];
  const wires = wiresOf(centres, { width: card.width / 2 + 6, height: card.height / 2 + 6 });
  const outside: Wires = (from, to) => trimmed(wires(from, to), boxes[from] ?? card, boxes[to] ?? card);
  const vertices = centres.map((centre, vertex) => ({ centre, size: boxes[vertex] ?? card }));
  const routesOf = (flights: Flight[], offset: number): Point[][] => {
    const used = new Set(flights.flatMap(({ route }) => hops(route).map(String)));
    return flights.map(({ route }) => {
      const points = [
        centres[route[0] ?? 0] as Point,
        ...hops(route).flatMap(([from, to]) => wires(from, to).slice(1)),
      ];
      const isShared = hops(route).some(([from, to]) => used.has(`${to},${from}`));
      return keepingRight(trimmed(points, card, card), isShared ? offset : 0);
    });
  };
  const cableWidth =
    drawing.cables.length > 64 ? 0.5 : drawing.cables.length > 16 ? 1.5 : Math.max(2, font / 4);
  const cables = (): string[] => wholeCables(drawing).map(([from, to]) => pathOf(wires(from, to)));
  return {
    seats: drawing.vertices.flatMap(({ participant, id }, vertex) =>
      participant === null ? [] : { participant, id, centre: centres[vertex] as Point },
    ),
    taken: [...vertices, ...impairmentBadges({ drawing, formatter }, outside, vertices)],
    routesOf,
    beneath: () => svg`<path class="cable" stroke-width=${cableWidth} d=${cables().join("")} />`,
    between: () =>
      drawing.vertices.map(({ participant, name }, vertex) =>
        participant === null
          ? node(name, centres[vertex], boxes[vertex], vertex < drawing.endpoints)
          : nothing,
      ),
    above: () => impairmentMarks({ drawing, formatter }, outside, vertices),
    sharing: (loads, offset, taken) => sharedLinks(loads, outside, offset, taken),
    linkAt: (point) => linkAt(point, drawing, wires),
  };
}

export function networkPlan(drawing: Drawing, formatter: Formatter): FloorPlan {
  return {
    occupants: drawing.vertices.flatMap(({ participant, id }) =>
      participant === null ? [] : { participant, id },
    ),
    fits: (room, card, gap) => fits(drawing, room, card, gap),
    lay: (room, card, font) => lay(drawing, formatter, room, card, font),
  };
}
