// The ranks' cards.

import { msg } from "../../core/msg.js";
import type { Problem, Recording } from "../../core/types.js";
import * as format from "../../format/index.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import {
  type Box,
  cellName,
  contributors,
  firstValue,
  roundedRectangle,
  strip,
  valuesText,
} from "../cell.js";
import type { CellState, Moment } from "../moment.js";
import type { Point } from "../wires.js";
import type { Occupant, Seat } from "./floor.js";
import { cardNames, DIGIT, type Geometry, isAiry, sentFont } from "./geometry.js";

/** The cells on a card, each with its box from the card's corner. */
function cellsOn(
  { card, cell, columns, heading, cellCounts }: Geometry,
  { participant, cells }: Occupant,
): { at: number; box: Box }[] {
  const [left, count] = [(card.width - columns * cell.width) / 2, cellCounts[participant] ?? 0];
  return (cells?.filter((at) => at < count) ?? Array.from({ length: count }, (_, at) => at)).map(
    (at, place) => ({
      at,
      box: {
        ...cell,
        x: left + (place % columns) * cell.width,
        y: heading + Math.floor(place / columns) * cell.height,
      },
    }),
  );
}

const cornerOf = ({ card }: Geometry, { centre: [x, y] }: Seat): Point => [
  x - card.width / 2,
  y - card.height / 2,
];

/** Every cell on the stage, with its box. */
export function cellBoxes(geometry: Geometry): { participant: number; at: number; box: Box }[] {
  return geometry.floor.seats.flatMap((seat) => {
    const [x, y] = cornerOf(geometry, seat);
    return cellsOn(geometry, seat).map(({ at, box }) => ({
      participant: seat.participant,
      at,
      box: { ...box, x: x + box.x, y: y + box.y },
    }));
  });
}

export function cards(recording: Recording, geometry: Geometry, moment: Moment): unknown {
  const { card, font, detail, floor } = geometry;
  const order = ({ participant, cells }: Seat): number =>
    (cells?.[0] ?? 0) * floor.seats.length + participant;
  // In one order on every floor, so that each card keeps its element and can glide to its new place.
  return floor.seats
    .toSorted((one, other) => order(one) - order(other))
    .map((seat) => {
      const { participant } = seat;
      const held = cellsOn(geometry, seat).map((cell) => ({
        ...cell,
        state: moment.cells[participant]?.[cell.at],
      }));
      const cells =
        detail === "shades"
          ? shades(recording, geometry, held)
          : held.map(
              ({ at, box, state }) =>
                svg`<g transform="translate(${box.x} ${box.y})">${chunk(recording, geometry, state, at)}</g>`,
            );
      return svg`<g class="rank" data-participant=${participant} transform="translate(${cornerOf(geometry, seat).join(" ")})">
      <rect class="rank-card" width=${card.width} height=${card.height} rx=${Math.min(10, font * 0.55)} />
      ${title(recording, geometry, seat, moment.sent[participant] ?? 0)}${cells}
    </g>`;
    });
}

function title(
  recording: Recording,
  geometry: Geometry,
  occupant: Occupant,
  sent: number,
): SVGTemplateResult {
  const { card, font, padding, floor, sent: place, formatter } = geometry;
  const inset = isAiry(geometry) ? padding + font * 0.4 : padding + 1;
  const size = Math.max(font, 9);
  const small = sentFont(font);
  const room = (card.width - 2 * inset - (place === "beside" ? small * 6.2 : 0)) / (size * DIGIT);
  const form = [0, 1, 2].find((each) =>
    floor.seats.every((other) => (cardNames(recording, other, formatter)[each]?.length ?? 0) <= room),
  );
  const name = cardNames(recording, occupant, formatter)[form ?? 3] ?? "";
  const text = name.length <= Math.max(room, 3) ? name : `…${name.slice(-Math.max(2, Math.floor(room) - 1))}`;
  const y = isAiry(geometry) ? font * 1.45 : font + 1;
  const isBelow = place === "below";
  return svg`<text class="strong" x=${inset} y=${y} font-size=${size}>${text}</text>
    ${isBelow || (place && sent > 0) ? svg`<text class="faint sent" x=${isBelow ? inset : card.width - inset} y=${isBelow ? y + small * 1.15 : y} text-anchor=${isBelow ? "start" : "end"} font-size=${small}>${msg`sent ${format.bytes(sent, 3)}`}</text>` : nothing}`;
}

/** Whether a cell is empty scratch space, which must not look like data. */
const isSpare = ({ chunkElements }: Recording, at: number, state: CellState | undefined): boolean =>
  !state && at >= chunkElements.length;

const outlineOf = ({ x, y, width, height }: Box): string =>
  roundedRectangle({ x: x + 0.5, y: y + 0.5, width: width - 1, height: height - 1 }, 0);

/** A card's chunks as a few paths, since a large stage has thousands. */
function shades(
  recording: Recording,
  { strip: size, valuesShown, font }: Geometry,
  cells: { at: number; box: Box; state: CellState | undefined }[],
): SVGTemplateResult {
  const byShare = new Map<string, string>();
  let [all, fresh, spare] = ["", "", ""];
  for (const { at, box, state } of cells) {
    if (isSpare(recording, at, state)) {
      spare += outlineOf({ ...box, ...size });
      continue;
    }
    const [slots, d] = [state?.cell.slots ?? "0", roundedRectangle({ ...box, ...size }, 0)];
    // Under a value it stays pale until it is complete, so that the value can be read.
    const gathered = ((valuesShown ? 0.4 : 0.75) * slots.replaceAll("0", "").length) / slots.length;
    const share = (state?.cell.complete ? 1 : gathered).toFixed(2);
    byShare.set(share, (byShare.get(share) ?? "") + d);
    all += d;
    if (state?.isFresh) fresh += d;
  }
  const values = (valuesShown ? cells : []).map(({ box: { x, y }, state }) => {
    const tone = state?.cell.complete ? "reversed" : state?.isStale ? "faint" : "";
    return state
      ? svg`<text class="value ${tone}" x=${x + size.width / 2} y=${y + size.height / 2 + font * 0.35} text-anchor="middle" font-size=${font}>${firstValue(state.cell)}</text>`
      : nothing;
  });
  return svg`<path class="slot empty" d=${all} />${[...byShare].map(([share, d]) => svg`<path class="slot filled" fill-opacity=${share} d=${d} />`)}
    <path class="spare" d=${spare} /><path class="fresh-shade" d=${fresh} />${values}`;
}

function chunk(
  recording: Recording,
  geometry: Geometry,
  state: CellState | undefined,
  at: number,
): SVGTemplateResult {
  const { cell, font, detail, lines, hasLabels, valuesShown, room, isCompact } = geometry;
  const middle = cell.width / 2;
  const box = {
    ...geometry.strip,
    x: isCompact ? 3.5 : middle - geometry.strip.width / 2,
    y: isAiry(geometry) ? font * 0.4 : 2.5,
  };
  const baseline = isCompact ? cell.height / 2 + font * 0.35 : box.y + box.height + font * 1.15;
  const most = Math.max(0, ...[...(state?.cell.slots ?? "")].map(Number));
  const [tone, tick] =
    most > 1 ? ["wrong", ` ×${most}`] : state?.cell.complete ? ["accent", " ✓"] : ["faint", ""];
  const label = hasLabels
    ? svg`<text class=${tone} x=${middle} y=${baseline + font * 1.35} text-anchor="middle" font-size=${Math.max(10, font * 0.72)}>${cellName(recording, at)}${tick}</text>`
    : nothing;
  const value = state ? valuesText(recording, state.cell, valuesShown, room) : "–";
  const outline = isAiry(geometry) ? baseline + font * 0.38 : cell.height;
  return svg`<g class=${state?.isStale || !state ? "stale" : ""}>
      ${state ? svg`<title>${cellName(recording, at)}: ${contributors(state.cell)}\n${state.cell.values.join(", ")}</title>` : nothing}
      ${isSpare(recording, at, state) ? svg`<path class="spare" d=${outlineOf(box)} />` : strip(state?.cell.slots ?? "0".repeat(recording.ranks), box, lines)}
      ${detail === "values" ? svg`<text class=${state?.isFresh ? "value strong" : "value"} x=${isCompact ? box.x + box.width + 2.5 : middle} y=${baseline} text-anchor=${isCompact ? "start" : "middle"} font-size=${font}>${value}</text>` : nothing}
    </g>
    ${state?.isFresh ? svg`<rect class="fresh" x="1" y="0.5" width=${cell.width - 2} height=${outline - 1} rx=${isAiry(geometry) ? 5 : 2} />` : nothing}${label}`;
}

/** A ring round the cell, or the whole card, where a problem first shows. */
export function spotlight(geometry: Geometry, { origin, chunk }: Problem): SVGTemplateResult {
  const seat = geometry.floor.seats.find(({ participant }) => participant === origin);
  const [x, y] = seat ? cornerOf(geometry, seat) : [0, 0];
  const cell = cellBoxes(geometry).find(({ participant, at }) => participant === origin && at === chunk);
  const box = cell?.box ?? { ...geometry.card, x, y };
  return svg`<rect class="spotlight" x=${box.x - 2} y=${box.y - 2} width=${box.width + 4} height=${box.height + 4} rx="7" />`;
}
