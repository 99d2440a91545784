// How a chunk is drawn and described, wherever it appears.

import { joined, msg, type Words } from "../core/msg.js";
import type { Cell, Recording } from "../core/types.js";
import { significant } from "../format/index.js";
import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from "../text/templates.js";
import type { CellState } from "./moment.js";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function roundedRectangle({ x, y, width, height }: Box, radius: number): string {
  const [left, top, across, down] = [x, y, width - 2 * radius, height - 2 * radius].map(
    (length) => +length.toFixed(2),
  ) as [number, number, number, number];
  if (radius === 0) return `M${left} ${top}h${across}v${down}h${-across}z`;
  const arc = (dx: number, dy: number): string => `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  return `M${left + radius} ${top}h${across}${arc(1, 1)}v${down}${arc(-1, 1)}h${-across}${arc(-1, -1)}v${-down}${arc(1, -1)}z`;
}

/** Slot k is filled once rank k's contribution is in the chunk. Position tells who; hue does not. */
export function strip(slots: string, box: Box, lines = 1): SVGTemplateResult {
  const perLine = Math.ceil(slots.length / lines);
  const gap = box.width / perLine >= 9 ? 2 : 1;
  const [pitch, linePitch] = [(box.width + gap) / perLine, (box.height + gap) / lines];
  const paths = { empty: "", filled: "", doubled: "" };
  [...slots].forEach((count, slot) => {
    const place = {
      x: box.x + (slot % perLine) * pitch,
      y: box.y + Math.floor(slot / perLine) * linePitch,
      width: pitch - gap,
      height: linePitch - gap,
    };
    // Two marks in one slot, so that "twice" does not rest on colour alone.
    if (count > "1") place.height = (place.height - 1) / 2;
    if (count > "1") paths.doubled += roundedRectangle({ ...place, y: place.y + place.height + 1 }, 0);
    paths[count === "0" ? "empty" : count === "1" ? "filled" : "doubled"] += roundedRectangle(
      place,
      gap > 1 && count <= "1" ? 2 : 0,
    );
  });
  return svg`${Object.entries(paths).map(([kind, d]) => (d ? svg`<path class="slot ${kind}" d=${d} />` : nothing))}`;
}

/** Room for a few digits, for all those of an f32, and for any number in full. */
export const [SHORT, AMPLE, WHOLE] = [6, 11, 24];

/** A number's text without its sign, point, exponent and outer zeros. */
const digitsOf = (text: string): string => text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");

/** A value in full if it fits, and else with as many digits as fit `room` characters, after "≈". */
export function shortened(value: string, room: number): string {
  const number = Number(value);
  if (value.length <= room + (/^-?\d+$/.test(value) ? 2 : 1)) return value.replace(/^-/, "−");
  if (!Number.isFinite(number)) return `${value.slice(0, room)}…`;
  let text = "";
  for (let digits = Math.max(1, Math.min(room, 15)); digits > 0; digits--) {
    const scientific = number.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
    const plain = significant(number, digits);
    text = plain.length <= room && Number.isFinite(Number(plain)) ? plain : scientific;
    if (text.length <= room) break;
  }
  // Texts are compared, since a 64-bit integer has more digits than a JavaScript number.
  return (digitsOf(text) === digitsOf(value) ? "" : "≈") + text.replace(/^-/, "−");
}

/** The first `most` values of a cell, each shortened to `room`, with a mark where there are more. */
export function valuesText(
  recording: Recording,
  { values, chunk }: Cell,
  most: number,
  room = WHOLE,
): string {
  const isOrder = recording.op === "concat";
  const shown = values.slice(0, most).map((value) => shortened(value, isOrder ? Math.max(room, 14) : room));
  const hasMore = !isOrder && (recording.chunkElements[chunk] ?? 0) > shown.length;
  return shown.join("\u2002") + (hasMore ? " …" : "");
}

export const firstValue = ({ values }: Cell): string => shortened(values[0] ?? "", SHORT);

export function participantName(recording: Recording, participant: number): Words {
  return participant < recording.ranks
    ? msg`Rank ${participant}`
    : (recording.helpers[participant - recording.ranks] ?? "");
}

export function cellName(recording: Recording, at: number): Words {
  return chunkName(recording.chunkElements.length, at);
}

/** The chunks of the scratch buffers are numbered on from the data's. */
export function chunkName(chunks: number, at: number): Words {
  if (at >= chunks) return chunks > 1 ? msg`scratch ${at % chunks}` : msg`scratch`;
  return chunks > 1 ? msg`chunk ${at}` : msg`whole vector`;
}

/** Who is in a cell, in words: "ranks 0 to 2, 5". */
export function contributors({ slots, complete }: Pick<Cell, "slots" | "complete">): Words {
  const runs = [...slots.matchAll(/1+|[2-9]/g)].map(({ 0: run, index }) => {
    if (run[0] !== "1") return `${index} ×${run}`;
    const last = index + run.length - 1;
    return run.length === 1 ? `${index}` : run.length === 2 ? `${index}, ${last}` : msg`${index} to ${last}`;
  });
  const who =
    runs.length === 0
      ? msg`nobody`
      : joined([slots.replaceAll("0", "").length === 1 ? msg`rank` : msg`ranks`, joined(runs, ", ")], " ");
  return complete ? msg`${who}; complete` : who;
}

/** A cell outside the stage, with its contributors in words for a screen reader. */
export function cellContent(
  recording: Recording,
  state: CellState | undefined,
  mostValues: number,
): TemplateResult {
  if (!state) return html`<span class="faint">${msg`empty`}</span>`;
  const width = recording.ranks * Math.max(4, Math.min(16, Math.floor(96 / recording.ranks)));
  return html`<div class=${state.isStale ? "cell stale" : "cell"} ?data-fresh=${state.isFresh} title=${state.cell.values.join(", ")}>
    <svg width=${width} height="14" role="img" aria-label=${contributors(state.cell)}>${strip(state.cell.slots, { x: 0, y: 0, width, height: 14 })}</svg>
    <span>${valuesText(recording, state.cell, mostValues)}${state.cell.complete ? html`<b aria-hidden="true"> ✓</b>` : nothing}</span>
  </div>`;
}
