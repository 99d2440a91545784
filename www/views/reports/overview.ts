// The grid of a run that is too large for the stage: a shade for each block of ranks and chunks.

import { guard } from "lit/directives/guard.js";
import { joined, msg, plural } from "../../core/msg.js";
import type { Overview } from "../../core/types.js";
import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from "../../text/templates.js";
import type { Size, ViewContext } from "../context.js";
import { waiting } from "../waiting.js";

const FULL = 8;
const [LEFT, TOP] = [58, 18];

export function overviewView({ model, clock, asyncTask, sizeOf, shows }: ViewContext): TemplateResult {
  const asked = asyncTask({ verb: "overview", scenario: model.scenario }, { isHeavy: true });
  const [overview, size] = [asked?.result, sizeOf("overview")];
  if (!overview) return html`<div class="notice">${waiting(asked, msg`Following the chunks`)}</div>`;
  const frame = overview.steps.findLastIndex((steps) => steps <= clock.step);
  const { ranksPerRow, columns, chunks, steps } = overview;
  const words = joined(
    [
      msg`After step ${steps[frame] ?? 0}: the stronger a chunk’s colour, the more inputs it has.`,
      ranksPerRow > 1
        ? plural(
            ranksPerRow,
            "A row shows the least complete of {0} rank.",
            "A row shows the least complete of {0} ranks.",
          )
        : "",
      columns.length < chunks
        ? msg`${columns.length} of ${plural(chunks, "{0} chunk", "{0} chunks")} are shown.`
        : "",
    ],
    " ",
  );
  return html`<div class="stage" data-measure="overview"><svg class="picture" role="img" aria-label=${words}>
      ${size.height > 0 ? guard([overview, frame, size], () => picture(overview, frame, model.cost.ranks, size)) : nothing}
    </svg></div>
    ${shows("legend") ? html`<p class="legend wrapping">${words}</p>` : nothing}`;
}

function picture(
  { frames, columns }: Overview,
  frame: number,
  ranks: number,
  { width, height }: Size,
): SVGTemplateResult {
  const [cells = "", paths] = [frames[frame], Array.from({ length: FULL + 1 }, () => "")];
  const rows = cells.length / columns.length;
  for (let row = 0; row < rows; row++) {
    for (const { 0: run, index } of cells
      .slice(row * columns.length, (row + 1) * columns.length)
      .matchAll(/(.)\1*/g))
      paths[Number(run[0])] += `M${index} ${row}h${run.length}v1h${-run.length}z`;
  }
  return svg`<g shape-rendering="crispEdges" transform="translate(${LEFT} ${TOP}) scale(${(width - LEFT) / columns.length} ${(height - TOP) / rows})">
      <rect class="slot empty" width=${columns.length} height=${rows} />
      ${paths.map((d, shade) => svg`<path class="slot filled" fill-opacity=${shade === FULL ? 1 : (0.75 * shade) / FULL} d=${d} />`)}
    </g>
    <text class="small" x=${LEFT} y="11">${msg`chunk 0`}</text><text class="small" x=${width} y="11" text-anchor="end">${columns.length > 1 ? msg`chunk ${columns.at(-1) ?? 0}` : ""}</text>
    <text class="small" y=${TOP + 10}>${msg`Rank 0`}</text><text class="small" y=${height - 2}>${msg`Rank ${ranks - 1}`}</text>`;
}
