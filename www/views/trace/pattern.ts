// A trace on the pattern.

import type { Spot, Trace } from "../../core/types.js";
import { type SVGTemplateResult, svg } from "../../text/templates.js";
import { roundedRectangle } from "../cell.js";
import { arrowPaths, type Line, lineOf } from "../pattern/arrows.js";
import { type Frame, timeOf } from "../pattern/frame.js";
import { clamp, type Point, pathOf } from "../wires.js";
import { isSameChunk } from "./parts.js";

/** It lies over a veil on all else. */
export function tracePicture(frame: Frame, { spot, legs, stays, chunks }: Trace): SVGTemplateResult {
  const { pattern, area, cell, pitch, detail, x, y } = frame;
  const at = ({ participant, chunk }: Spot, step: number): Point => [
    x(timeOf(pattern, participant, step)),
    y(participant, chunk % chunks),
  ];
  const down = detail === "band" ? clamp(pitch / 2, 5, 9) : cell.height / chunks;
  const across = cell.width || down;
  const box = ([left, top]: Point, margin: number): string =>
    roundedRectangle(
      {
        x: left - across / 2 - margin,
        y: top - down / 2 - margin,
        width: across + 2 * margin,
        height: down + 2 * margin,
      },
      0,
    );
  const held = stays.flatMap(({ first, last }) =>
    detail === "band"
      ? []
      : Array.from({ length: last - first.step + 1 }, (_, later) => box(at(first, first.step + later), 0)),
  );
  const chosen = stays.findLast(({ first, isOnward }) => !isOnward && isSameChunk(first, spot));
  const followsChosen = (first: Spot): boolean => isSameChunk(first, spot) && first.step - 1 === chosen?.last;
  const width = Math.max(legs.length > 200 ? 0.9 : 1.5, Math.min(2.2, pitch / 6));
  const head = pitch >= 9 ? Math.min(9, 4 + pitch / 8) : 0;
  const side = (isOnward: boolean): unknown => {
    const lines = (combines: boolean): Line[] =>
      legs
        .filter((leg) => leg.isOnward === isOnward && leg.combines === combines)
        .map(({ from, to, span }) =>
          lineOf(frame, {
            ends: [from.participant, to.participant],
            chunks: [from.chunk % chunks, to.chunk % chunks],
            span,
          }),
        );
    const rests = stays
      .filter((stay) => stay.isOnward === isOnward)
      .flatMap(({ first, last: to }) => {
        const from = first.step - Number(isOnward && followsChosen(first));
        if (detail === "band") return from < to && pitch >= 4 ? pathOf([at(first, from), at(first, to)]) : [];
        return Array.from({ length: Math.max(0, to - from) }, (_, later) =>
          pathOf(
            lineOf(frame, {
              ends: [first.participant, first.participant],
              chunks: [first.chunk % chunks, first.chunk % chunks],
              span: [from + later, from + later + 1],
            }),
          ),
        );
      });
    const style = isOnward ? "onward" : "before";
    return svg`<path class="rest ${style}" d=${rests.join("")} />${arrowPaths(lines(true), style, width, head)}${arrowPaths(lines(false), head ? `${style} overwrites dashed` : style, width, head)}`;
  };
  return svg`<path class="traced outside" fill-rule="evenodd" d="${roundedRectangle({ ...area, x: area.x - 1, width: area.width + 3 }, 0)}${[...new Set(held)].join("")}" />
    ${side(false)}${side(true)}<path class="traced chosen" d=${box(at(spot, spot.step), 2)} />`;
}
