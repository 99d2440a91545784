import type { Drawing, Loads } from "../../core/types.js";
import type { Transient } from "../context.js";
import { distanceToLine, keepingRight, type Point } from "../wires.js";
import { type Cabling, cableKey, inventoryOf } from "./cabling.js";

/** How far from a link a pointer may land. */
const REACH = 12;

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
export function linkAt(
  point: Point,
  drawing: Drawing,
  strokes: Cabling["strokes"],
  loads?: Loads,
): Transient["selected"] {
  let [nearest, least]: [Transient["selected"], number] = [null, REACH];
  const { whole, counts } = inventoryOf(drawing);
  const consider = (from: number, to: number, nic: number, favour: number): void => {
    const lines = strokes(from, to, nic);
    const gap = Math.min(...lines.map((line) => distanceToLine(point, keepingRight(line, 2)))) - favour;
    const hasNics = Math.max(from, to) >= drawing.endpoints && (counts.get(cableKey(from, to)) ?? 0) > 1;
    if (gap < least) [nearest, least] = [linkOf(drawing, from, to, hasNics ? nic : -1), gap];
  };
  for (const [one, other, nic] of [...whole, ...drawing.cut]) {
    consider(one, other, nic, 0);
    consider(other, one, nic, 0);
  }
  loads?.from.forEach((from, at) => {
    consider(from, loads.to[at] ?? 0, Math.max(0, loads.card[at] ?? 0), 4 + (loads.busy[at] ?? 0) / 4);
  });
  return nearest;
}
