// The stage with the cards in the algorithm's own shape.

import type { Flight, Recording } from "../../core/types.js";
import { type Formatter, nothing, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { isClear, keepingRight, type Patch, type Point, pathOf } from "../wires.js";
import { type Floor, type FloorPlan, MARGIN, type Occupant } from "./floor.js";
import { acrossGap, alongLane, betweenCards, detour, flattened, passes } from "./shape-lines.js";
import { arrangementOf, type Places } from "./shape-places.js";

/** Inside a group's box: the room round its cards, and that for its name. */
const [PADDING, NAME] = [6, 16];
/** Between cards that exchange nothing. */
const LEAST_GAP = 6;
/** The room beside a row or a column for the lines that pass some of its cards. */
const LANE = 20;
/** More idle lines than this would be a grey wash. */
const MOST_EDGES = 130;

function occupantsOf({ shape, buffers, ids, chunkElements }: Recording): Occupant[] {
  const everyone = buffers.map((_, participant) => ({ participant, id: ids?.[participant] ?? null }));
  if (shape.shares.length === 0) return everyone;
  return shape.shares.flatMap((chunks) => {
    const inBuffer = (_: unknown, buffer: number): number[] =>
      chunks.map((chunk) => buffer * chunkElements.length + chunk);
    const cells = Array.from({ length: Math.max(...buffers) }, inBuffer).flat();
    return everyone.map((occupant) => ({ ...occupant, cells }));
  });
}

export function shapePlan(recording: Recording, stage: Size, formatter: Formatter): FloorPlan {
  const [{ shape }, occupants] = [recording, occupantsOf(recording)];
  const { isTurned, hasLanes, ways } = arrangementOf(shape, stage);
  const isTree = shape.form.kind === "trees";
  // Boxes that lie above each other have their names at the side, where there is more room.
  const isStacked = isTree === isTurned;
  const frame = shape.groups.length === 0 ? 0 : PADDING;
  const [beside, above] = frame ? (isStacked ? [NAME, 0] : [0, NAME]) : [0, 0];
  const lane: Point = [hasLanes[0] ? LANE : 0, hasLanes[1] ? LANE : 0];
  const isJoined = new Set(shape.edges.map(String));

  const boxesOf = (centres: Point[], card: Size): Patch[] =>
    shape.groups.map(([, seats]) => {
      const ends = (axis: 0 | 1): Point => {
        const values = seats.map((seat) => centres[seat]?.[axis] ?? 0);
        return [Math.min(...values), Math.max(...values)];
      };
      const [[left, right], [top, bottom]] = [ends(0), ends(1)];
      return {
        centre: [
          (left + right - beside + lane[0] * Number(!isStacked)) / 2,
          (top + bottom - above + lane[1] * Number(isStacked)) / 2,
        ],
        size: {
          width: right - left + card.width + 2 * frame + beside + lane[0] * Number(!isStacked),
          height: bottom - top + card.height + 2 * frame + above + lane[1] * Number(isStacked),
        },
      };
    });

  const hasRoom = ({ centres }: Places, card: Size, gap: Point): boolean =>
    centres.every(([x, y], one) =>
      centres.every(([otherX, otherY], other) => {
        if (other <= one) return true;
        const [across, down] = [Math.abs(x - otherX) - card.width, Math.abs(y - otherY) - card.height];
        if (across >= gap[0] || down >= gap[1]) return true;
        // A line between corners is longer than either gap.
        const isSlanted = Math.hypot(Math.max(0, across) / gap[0], Math.max(0, down) / gap[1]) >= 1;
        return isSlanted || (Math.max(across, down) >= LEAST_GAP && !isJoined.has(`${one},${other}`));
      }),
    ) &&
    boxesOf(centres, { width: card.width + 3, height: card.height + 3 }).every((box, at, all) =>
      isClear(box, all.slice(0, at)),
    );

  const spanOf = (room: Size, card: Size): Point => [
    room.width - card.width - 2 * (MARGIN + frame) - beside - lane[0],
    room.height - card.height - 2 * (MARGIN + frame) - above - lane[1],
  ];
  const placed = (room: Size, card: Size, gap: Point): Places | undefined => {
    const span = spanOf(room, card);
    if (Math.min(...span) < 0) return undefined;
    for (const places of ways(span, card, gap)) if (hasRoom(places, card, gap)) return places;
    return undefined;
  };

  const lay = (room: Size, card: Size, font: number, gap: Point): Floor => {
    const places = placed(room, card, gap) ?? (ways(spanOf(room, card), card, gap).next().value as Places);
    const moved = ([x, y]: Point): Point => [
      x + (room.width + beside - lane[0]) / 2,
      y + (room.height + above - lane[1]) / 2,
    ];
    const [centres, loop] = [places.centres.map(moved), shape.form.kind === "ring" ? places.loop : undefined];
    const boxes = boxesOf(centres, card);
    const draw = (from: number, to: number): Point[] => {
      const [start, end] = [centres[from], centres[to]] as [Point, Point];
      if (loop) {
        const order = [...loop.keys()];
        const isForward = order[(order.indexOf(from) + 1) % order.length] === to;
        const curve = betweenCards(flattened((loop.get(isForward ? from : to) ?? []).map(moved), room), card);
        return isForward ? curve : curve.toReversed();
      }
      const [axis, others] = [
        isTurned ? 0 : 1,
        centres.filter((_, seat) => seat !== from && seat !== to),
      ] as const;
      const direct = betweenCards([start, end], card);
      const level = Math.abs(start[axis] - end[axis]) > 1 ? [acrossGap(start, end, card, axis)] : [];
      if (isTree && level[0]) return level[0];
      const skipped = shape.form.kind === "rows" ? alongLane(start, end, others, card, LANE) : undefined;
      if (skipped) return skipped;
      return (
        [direct, ...(shape.form.kind === "rows" ? level : [])].find((points) =>
          passes(points, others, card),
        ) ??
        (shape.edges.length <= MOST_EDGES ? detour(start, end, others, card, room) : undefined) ??
        direct
      );
    };
    const lines = new Map<string, Point[]>();
    const lineOf = (from: number, to: number): Point[] => {
      if (from >= to) return from === to ? [centres[from] as Point] : lineOf(to, from).toReversed();
      const line = lines.get(`${from},${to}`) ?? draw(from, to);
      lines.set(`${from},${to}`, line);
      return line;
    };
    const seatsOf = ({ from, to, cells }: Flight): Point => {
      const tree = Math.max(
        0,
        shape.shares.findIndex((chunks) => chunks.includes(cells[0]?.chunk ?? -1)),
      );
      return [from + tree * recording.ranks, to + tree * recording.ranks];
    };
    const names = boxes.map(({ centre: [x, y], size: { width, height } }, at) => {
      const text = formatter(shape.groups[at]?.[0] ?? "");
      const length = text.length * 6.2;
      if (length > (isStacked ? height : width) - 4) return undefined;
      return isStacked
        ? { text, centre: [x - width / 2 + 11, y] as Point, size: { width: 14, height: length } }
        : {
            text,
            centre: [
              x - (width - length) / 2 + Math.min(8, (width - length) / 2),
              y - height / 2 + 11,
            ] as Point,
            size: { width: length, height: 14 },
          };
    });
    const idle = (): string[] =>
      shape.edges.length > MOST_EDGES ? [] : shape.edges.map((ends) => pathOf(lineOf(...ends)));
    return {
      seats: occupants.map((occupant, seat) => ({ ...occupant, centre: centres[seat] as Point })),
      taken: [...centres.map((centre) => ({ centre, size: card })), ...names.flatMap((name) => name ?? [])],
      // Away from where lines meet, which across a circle is its middle.
      restsOf: (flights) =>
        flights.map(({ from, to }) => {
          const fan =
            flights.filter((other) => other.from === from).length -
            flights.filter((other) => other.to === to).length;
          return fan > 1 ? 0.72 : fan < -1 || shape.form.kind === "circle" ? 0.28 : 0.5;
        }),
      routesOf: (flights, offset) => {
        const used = new Set(flights.map((flight) => String(seatsOf(flight))));
        return flights.map(seatsOf).map(([from, to]) => {
          const line = lineOf(from, to);
          return used.has(`${to},${from}`) ? keepingRight(line, offset) : line;
        });
      },
      beneath:
        () => svg`${boxes.map(({ centre: [x, y], size: { width, height } }) => svg`<rect class="group" x=${x - width / 2} y=${y - height / 2} width=${width} height=${height} rx="12" />`)}
        <path class="cable" stroke-width=${shape.edges.length > 24 ? 0.6 : Math.max(1.2, font / 9)} d=${idle().join("")} />`,
      between: () =>
        names.map((name) =>
          name
            ? svg`<text class="small" text-anchor="middle" y="4" transform="translate(${name.centre.join(" ")}) rotate(${isStacked ? -90 : 0})">${name.text}</text>`
            : nothing,
        ),
      above: () => nothing,
      sharing: () => [nothing, nothing],
      linkAt: () => null,
    };
  };
  return { occupants, fits: (room, card, gap) => placed(room, card, gap) !== undefined, lay };
}
