// The network once, or twice at one size, with something drawn over its cables.

import type { Words } from "../../core/msg.js";
import type { Drawing } from "../../core/types.js";
import { type Formatter, nothing, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { type Layout, layOut, roomFor } from "../network/layout.js";
import { overNetwork } from "../network/picture.js";
import type { Point } from "../wires.js";

export interface Pane {
  title?: Words;
  /** A time and a part of it, drawn under the title as shares of the longest. */
  bar?: [part: number, whole: number];
  /** What goes under the vertices, and what over them. */
  draw(layout: Layout): [under: unknown, over?: unknown];
}

/** An overlay, for the page or for a slide. */
export interface Explanation {
  heading: Words;
  remark: Words;
  legend: Words;
  panes: Pane[];
}

const [TITLE, GAP] = [26, 14];

/** The least height at which tiers can be read. */
const LOWEST_TIERS = 170;

/** The room of each pane, and the way from one to the next. `drawing` is any of the network's. */
export function divided(
  { width, height }: Size,
  count: number,
  drawing: Drawing | undefined,
): { size: Size; step: Point } {
  if (count < 2) return { size: { width, height }, step: [0, 0] };
  const gap = Math.max(GAP, width / 24);
  const beside = { width: (width - gap) / 2, height: height - TITLE };
  const stacked = { width, height: (height - GAP / 2) / 2 - TITLE };
  // In half the width, a long row of ranks would fold, and its links shrink to stubs.
  const isLong = drawing?.diagram.isTiered && roomFor(beside).marks < drawing.endpoints;
  return stacked.height > Math.min(beside.width, beside.height, isLong ? LOWEST_TIERS : height)
    ? { size: stacked, step: [0, (height + GAP / 2) / 2] }
    : { size: beside, step: [beside.width + gap, 0] };
}

export interface Panes {
  layout: Layout;
  /** Where each pane's network starts. */
  corners: Point[];
}

export function panesOf(drawing: Drawing, whole: Size, count: number, formatter: Formatter): Panes {
  const { size, step } = divided(whole, count, drawing);
  return {
    layout: layOut(drawing, size, formatter, undefined, undefined, true),
    corners: Array.from({ length: count }, (_, at) => [at * step[0], at * step[1] + (count > 1 ? TITLE : 0)]),
  };
}

export function panesPicture({ layout, corners }: Panes, panes: Pane[]): unknown {
  // A round network leaves room above itself in a tall pane.
  const { middle, reach, seat, drawing } = layout;
  const top = drawing.diagram.isTiered
    ? 0
    : Math.max(0, middle[1] - reach.height / 2 - seat.height - 2 * GAP);
  const length = Math.min(layout.room.width - 8, Math.max(reach.width, 160));
  const timeBar = (share: number, tone: string): unknown =>
    svg`<rect class=${tone} x=${(layout.room.width - length) / 2} y=${top - 10} width=${share * length} height="7" />`;
  return panes.map(
    ({ title, bar, draw }, at) => svg`<g class="pane" transform="translate(${corners[at]?.join(" ")})">
      ${title && panes.length > 1 ? svg`<text class="strong" x=${layout.room.width / 2} y=${top - (bar ? 14 : 7)} text-anchor="middle" font-size="13">${title}</text>` : nothing}
      ${bar ? [timeBar(bar[1], "whole-time"), timeBar(bar[0], "time-in-use")] : nothing}
      ${overNetwork(layout, ...draw(layout))}</g>`,
  );
}
