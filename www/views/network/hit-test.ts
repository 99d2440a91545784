import type { Drawing, Loads } from "../../core/types.js";
import type { Transient } from "../context.js";
import { distanceToLine, keepingRight, type Point, type Wires } from "../wires.js";
import { wholeCables } from "./parts.js";

/** How far from a link a pointer may land. */
const REACH = 12;

export function pointOf({ clientX, clientY, currentTarget }: MouseEvent, scale = 1): Point {
  const frame = currentTarget as SVGSVGElement;
  const { left, top, width } = frame.getBoundingClientRect();
  // The projector theme zooms the page.
  const zoom = (width / frame.clientWidth || 1) * scale;
  return [(clientX - left) / zoom, (clientY - top) / zoom];
}

export function linkOf(
  { vertices }: Drawing,
  from: number,
  to: number,
  card = -1,
): { link: string; reverse: string } {
  const [one, other, suffix] = [vertices[from]?.name, vertices[to]?.name, card < 0 ? "" : `@${card}`];
  return { link: `${one}>${other}${suffix}`, reverse: `${other}>${one}${suffix}` };
}

/** The link nearest to a point. One that carries something is preferred to its idle twin. */
export function linkAt(point: Point, drawing: Drawing, wires: Wires, loads?: Loads): Transient["selected"] {
  let [nearest, least]: [Transient["selected"], number] = [null, REACH];
  const consider = (from: number, to: number, card: number, favour: number): void => {
    const gap = distanceToLine(point, keepingRight(wires(from, to), 2)) - favour;
    if (gap < least) [nearest, least] = [linkOf(drawing, from, to, card), gap];
  };
  for (const [one, other] of [...wholeCables(drawing), ...drawing.cut]) {
    consider(one, other, -1, 0);
    consider(other, one, -1, 0);
  }
  loads?.from.forEach((from, at) => {
    consider(from, loads.to[at] ?? 0, loads.card[at] ?? -1, 4 + (loads.busy[at] ?? 0) / 4);
  });
  return nearest;
}
