// A pattern as one SVG: what each participant holds along its row, and the messages between the rows.

import type { Trace } from "../../core/types.js";
import { type Formatter, nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { roundedRectangle } from "../cell.js";
import type { Run } from "../run.js";
import { messages } from "./arrows.js";
import type { Frame } from "./frame.js";
import { labels } from "./labels.js";

const FULL = 8;

const shaded = (paths: string[], strongest: number): SVGTemplateResult[] =>
  paths.map(
    (d, shade) =>
      svg`<path class="slot filled" fill-opacity=${(shade === FULL ? strongest : (0.7 * strongest * shade) / FULL).toFixed(2)} d=${d} />`,
  );

/** Each row has more colour the more it has gathered. */
function bands({ pattern: { columns, grain }, pitch, area, x }: Frame): unknown {
  const paths = Array.from({ length: FULL + 1 }, () => "");
  const full = pitch * grain.ranks;
  const height = grain.ranks > 1 ? full : Math.min(9, pitch * 0.42);
  for (const row of columns[0]?.times.keys() ?? []) {
    const y = area.y + row * full + (full - height) / 2;
    for (const { 0: run, index } of columns
      .map(({ rows }) => rows[row])
      .join("")
      .matchAll(/(.)\1*/g)) {
      const next = columns[index + run.length]?.times[row];
      const [from, to] = [
        index ? x(columns[index]?.times[row] ?? 0) : area.x,
        next === undefined ? area.x + area.width : x(next),
      ];
      paths[Number(run[0])] += roundedRectangle(
        { x: from, y, width: to - from, height: Math.min(height, area.y + area.height - y) },
        0,
      );
    }
  }
  return shaded(paths, grain.ranks > 1 ? 0.22 : 0.4);
}

function cells({ pattern: { columns, chunks, ranks }, cell, detail, x, y }: Frame): unknown {
  const [across, down] = [detail === "slots" ? cell.width / ranks : cell.width, cell.height / chunks];
  const [gapX, gapY] = [
    detail === "slots" ? (across >= 8 ? 1.5 : 1) : 0,
    down >= 8 ? 1.5 : down >= 3.5 ? 0.8 : 0.4,
  ];
  const paths = Array.from({ length: FULL + 1 }, () => "");
  let [empty, doubled] = ["", ""];
  const perChunk = detail === "slots" ? ranks : 1;
  for (const column of columns)
    [...column[detail === "slots" ? "slots" : "chunks"]].forEach((digit, at) => {
      const place = Math.floor(at / perChunk);
      const left = x(column.step) - cell.width / 2 + (at % perChunk) * across;
      const top = y(Math.floor(place / chunks), place % chunks) - down / 2;
      const d = roundedRectangle(
        { x: left + gapX / 2, y: top + gapY / 2, width: across - gapX, height: down - gapY },
        0,
      );
      if (detail === "chunks" || digit === "0") empty += d;
      if (detail === "slots" && digit > "1") doubled += d;
      else if (digit !== "0") paths[detail === "slots" ? FULL : Number(digit)] += d;
    });
  return svg`<path class="slot empty" d=${empty} />${shaded(paths, 1)}<path class="slot doubled" d=${doubled} />`;
}

/** Under a trace the arrows are grey, since its colours mean something else. A run that failed draws its own. */
type ArrowStyle = "" | "untraced" | "unsent";

/** All that does not depend on the clock. */
export function patternPicture(
  frame: Frame,
  formatter: Formatter,
  style: ArrowStyle = "",
): SVGTemplateResult {
  const { pattern, area, detail, y } = frame;
  const rows = pattern.grain.ranks === 1 ? [...(pattern.columns[0]?.times.keys() ?? [])] : [];
  return svg`${labels(frame, formatter)}
    <path class="gridline" d=${rows.map((row) => `M${area.x} ${y(row).toFixed(1)}h${area.width}`).join("")} />
    ${detail === "band" ? bands(frame) : cells(frame)}<g class=${style}>${style === "unsent" ? nothing : messages(frame, pattern.arrows)}</g>`;
}

export function arrowStyle(trace: Trace | undefined, run: Run | undefined): ArrowStyle {
  return trace ? "untraced" : run?.live && run.state === "failed" ? "unsent" : "";
}
