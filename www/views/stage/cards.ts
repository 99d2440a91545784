// The ranks' cards.

import { msg } from "../../core/msg.js";
import type { Problem, Recording } from "../../core/types.js";
import * as format from "../../format/index.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { cellName, contributors, strip, valuesText } from "../cell.js";
import type { CellState, Moment } from "../moment.js";
import type { Occupant } from "./floor.js";
import { cardNames, DIGIT, type Geometry, sentFont } from "./geometry.js";

export function cards(recording: Recording, geometry: Geometry, moment: Moment): unknown {
  const { card, cell, columns, heading, font, detail } = geometry;
  const left = (card.width - columns * cell.width) / 2;
  return geometry.floor.seats.map((seat) => {
    const {
      participant,
      centre: [x, y],
    } = seat;
    const cells = (moment.cells[participant] ?? []).map(
      (
        state,
        at,
      ) => svg`<g transform="translate(${left + (at % columns) * cell.width} ${heading + Math.floor(at / columns) * cell.height})">
        ${detail === "shades" ? shade(geometry, state) : chunk(recording, geometry, state, at)}
      </g>`,
    );
    return svg`<g class="rank" data-participant=${participant} transform="translate(${x - card.width / 2} ${y - card.height / 2})">
      <rect class="rank-card" width=${card.width} height=${card.height} rx=${Math.min(10, font * 0.55)} />
      ${title(recording, geometry, seat, moment.sent[participant] ?? 0)}${cells}
    </g>`;
  });
}

function title(
  recording: Recording,
  { card, font, detail, padding, floor, sent: place, formatter }: Geometry,
  occupant: Occupant,
  sent: number,
): SVGTemplateResult {
  const inset = detail === "values" ? padding + font * 0.4 : padding + 1;
  const size = Math.max(font, 9);
  const small = sentFont(font);
  const room = (card.width - 2 * inset - (place === "beside" ? small * 6.2 : 0)) / (size * DIGIT);
  const form = [0, 1, 2].find((each) =>
    floor.seats.every((other) => (cardNames(recording, other, formatter)[each]?.length ?? 0) <= room),
  );
  const name = cardNames(recording, occupant, formatter)[form ?? 3] ?? "";
  const text = name.length <= Math.max(room, 3) ? name : `…${name.slice(-Math.max(2, Math.floor(room) - 1))}`;
  const y = detail === "values" ? font * 1.45 : font + 1;
  const isBelow = place === "below";
  return svg`<text class="strong" x=${inset} y=${y} font-size=${size}>${text}</text>
    ${isBelow || (place && sent > 0) ? svg`<text class="faint sent" x=${isBelow ? inset : card.width - inset} y=${isBelow ? y + small * 1.15 : y} text-anchor=${isBelow ? "start" : "end"} font-size=${small}>${msg`sent ${format.bytes(sent, 3)}`}</text>` : nothing}`;
}

function shade({ strip: { width } }: Geometry, state: CellState | undefined): SVGTemplateResult {
  const slots = state?.cell.slots ?? "0";
  const share = state?.cell.complete ? 1 : (0.75 * slots.replaceAll("0", "").length) / slots.length;
  return svg`<rect class="slot empty" width=${width} height=${width} /><rect class="slot filled ${state?.isFresh ? "fresh-shade" : ""}" width=${width} height=${width} fill-opacity=${share} />`;
}

function chunk(
  recording: Recording,
  geometry: Geometry,
  state: CellState | undefined,
  at: number,
): SVGTemplateResult {
  const { cell, font, detail, lines, hasLabels, valuesShown, room } = geometry;
  const middle = cell.width / 2;
  const box = {
    ...geometry.strip,
    x: middle - geometry.strip.width / 2,
    y: detail === "values" ? font * 0.4 : 2.5,
  };
  const baseline = box.y + box.height + font * 1.15;
  const most = Math.max(0, ...[...(state?.cell.slots ?? "")].map(Number));
  const [tone, tick] =
    most > 1 ? ["wrong", ` ×${most}`] : state?.cell.complete ? ["accent", " ✓"] : ["faint", ""];
  const label = hasLabels
    ? svg`<text class=${tone} x=${middle} y=${baseline + font * 1.35} text-anchor="middle" font-size=${Math.max(10, font * 0.72)}>${cellName(recording, at)}${tick}</text>`
    : nothing;
  const value = state ? valuesText(recording, state.cell, valuesShown, room) : "–";
  const outline = detail === "values" ? baseline + font * 0.38 : cell.height;
  return svg`<g class=${state?.isStale || !state ? "stale" : ""}>
      ${state ? svg`<title>${cellName(recording, at)}: ${contributors(state.cell)}\n${state.cell.values.join(", ")}</title>` : nothing}
      ${strip(state?.cell.slots ?? "0".repeat(recording.ranks), box, lines)}
      ${detail === "values" ? svg`<text class=${state?.isFresh ? "value strong" : "value"} x=${middle} y=${baseline} text-anchor="middle" font-size=${font}>${value}</text>` : nothing}
    </g>
    ${state?.isFresh ? svg`<rect class="fresh" x="1" y="0.5" width=${cell.width - 2} height=${outline - 1} rx=${detail === "values" ? 5 : 2} />` : nothing}${label}`;
}

/** A ring round the cell, or the whole card, where a problem first shows. */
export function spotlight(
  { card, cell, columns, heading, floor }: Geometry,
  { origin, chunk }: Problem,
): SVGTemplateResult {
  const [x = 0, y = 0] = floor.seats.find(({ participant }) => participant === origin)?.centre ?? [];
  const box =
    chunk === null
      ? { ...card, x: -card.width / 2, y: -card.height / 2 }
      : {
          ...cell,
          x: ((chunk % columns) - columns / 2) * cell.width,
          y: heading - card.height / 2 + Math.floor(chunk / columns) * cell.height,
        };
  return svg`<rect class="spotlight" x=${x + box.x - 2} y=${y + box.y - 2} width=${box.width + 4} height=${box.height + 4} rx="7" />`;
}
