// One element's summation tree, and its result and error under every algorithm.

import { guard } from "lit/directives/guard.js";
import { joined, msg, plural, type Words } from "../../core/msg.js";
import type { Rounding, Summation, SumNode } from "../../core/types.js";
import { drawnScenario } from "../../model/model.js";
import { elementOf } from "../../model/view-keys.js";
import { ranksIn } from "../../model/written.js";
import { html, nothing, type SVGTemplateResult, svg, type TemplateResult } from "../../text/templates.js";
import { shortened, WHOLE } from "../cell.js";
import type { Size, ViewContext } from "../context.js";
import { textOf } from "../controls.js";
import type { Run } from "../run.js";
import { waiting } from "../waiting.js";

/** Each small addend is lost or kept, depending on when the large ones cancel. */
const EXAMPLE = {
  inputs: ["1e8", "1", "-1e8", "1"].map((value) => Array(4).fill(value).join(" ")).join("\n"),
  dtype: null,
  op: null,
};
const REPLACED = { ranks: null, count: null, shape: null, ids: null, root: null, element: null, step: null };

export function floats(context: ViewContext, { outcome }: Run): TemplateResult {
  const { model, settings, change, choose, shows } = context;
  const asyncTask = context.asyncTask({
    verb: "rounding",
    scenario: drawnScenario(model),
    element: elementOf(settings),
  });
  const rounding = asyncTask?.result;
  const size = context.sizeOf("tree");
  const own = rounding?.summations[0];
  const hasOwnInputs = ranksIn(settings).hasRows;
  return html`<div class="float-bar">
      <div class="field"><label for="element">${msg`Element`}</label><input id="element" type="number" min="0" max=${rounding ? rounding.elements - 1 : nothing} .value=${settings.element ?? "0"} @change=${(event: Event) => change({ element: textOf(event) || null })} /></div>
      ${rounding && rounding.exact !== null ? html`<span>${msg`Exact result:`} <strong>${rounding.exact}</strong></span>` : nothing}
      ${own?.tree.some(({ rounded }) => rounded) ? html`<span class="problem">${msg`≈ was rounded`}</span>` : nothing}
      ${shows("inputs") && !hasOwnInputs ? html`<button @click=${() => choose(["inputs"], () => ({ ...REPLACED, ...EXAMPLE }))}>${msg`Try inputs that round`}</button>` : nothing}
    </div>
    ${
      !rounding
        ? waiting(asyncTask, msg`Adding up`, Number.NaN)
        : html`<div class="floats">
          <div class="tree" data-measure="tree"><svg class="picture" role="img" aria-label=${msg`Summation tree: ${own ? bracketed(own.tree) : ""}`}>${guard([rounding, size], () => (own && size.width > 0 ? summationTree(own.tree, size) : nothing))}</svg></div>
          <div class="scrolls" tabindex="0" role="group" aria-label=${msg`Results by algorithm`}>${guard([rounding, outcome], () => table(context, rounding, outcome ? "✓" : msg`yes`))}</div>
        </div>`
    }`;
}

function bracketed(nodes: SumNode[], at = nodes.length - 1): Words {
  const { rank, operands } = nodes[at] ?? {};
  return operands
    ? joined(
        [
          "(",
          joined(
            operands.map((operand) => bracketed(nodes, operand)),
            " + ",
          ),
          ")",
        ],
        "",
      )
    : msg`rank ${rank ?? ""}`;
}

export function summationTree(nodes: SumNode[], { width, height }: Size): SVGTemplateResult {
  const leaves = nodes.filter(({ operands }) => !operands);
  const places: { x: number; level: number }[] = [];
  for (const node of nodes) {
    const below = node.operands?.flatMap((operand) => places[operand] ?? []) ?? [];
    const x = node.operands
      ? below.reduce((sum, each) => sum + each.x, 0) / 2
      : ((leaves.indexOf(node) + 0.5) / leaves.length) * width;
    places.push({ x, level: Math.max(-1, ...below.map(({ level }) => level)) + 1 });
  }
  const levels = Math.max(1, places.at(-1)?.level ?? 1);
  const rise = Math.max(0, Math.min(70, (height - 56) / levels));
  const y = (level: number): number => height / 2 + (levels / 2 - level) * rise - 8;
  const room = Math.floor(width / leaves.length / 7);
  const label = (node: SumNode, at: number): unknown => {
    const { x = 0, level = 0 } = places[at] ?? {};
    const value = shortened(
      node.value,
      at === nodes.length - 1 ? WHOLE : node.operands ? Math.max(9, room) : room - 2,
    );
    const title = svg`<title>${node.value}${node.rounded ? msg`, rounded` : ""}</title>`;
    if (!node.operands) {
      return svg`<g>${title}<text class="small" x=${x} y=${y(0) + (room > 4 ? 30 : 14)} text-anchor="middle">${room > 6 ? [msg`rank`, " "] : ""}${room > 1 || at % 4 === 0 ? node.rank : ""}</text>
        ${room > 4 ? svg`<text x=${x} y=${y(0) + 15} font-size="12" text-anchor="middle">${value}</text>` : nothing}</g>`;
    }
    const isLabelled = at === nodes.length - 1 || (rise >= 15 && room * 2 ** level > 10);
    const half = (value.length + 2) * 3.6;
    return svg`<g>${title}<circle class=${node.rounded ? "slot doubled" : "slot filled"} cx=${x} cy=${y(level)} r=${Math.min(5, rise / 2)} />
      ${isLabelled ? svg`<text class="note ${node.rounded ? "wrong" : "strong"}" x=${Math.max(half, Math.min(x, width - half))} y=${y(level) - 9} text-anchor="middle">${node.rounded ? value.replace(/^≈?/, "≈ ") : value}</text>` : nothing}</g>`;
  };
  const edges = nodes.flatMap(({ operands }, at) =>
    (operands ?? []).map(
      (operand) =>
        `M${places[operand]?.x} ${y(places[operand]?.level ?? 0)}L${places[at]?.x} ${y(places[at]?.level ?? 0)}`,
    ),
  );
  return svg`<path class="cable" stroke-width="1.5" d=${edges.join("")} />${nodes.map(label)}`;
}

/** `agreed` is no tick beside a run that has no result. */
function table(
  { change, shows, model }: ViewContext,
  { summations, elements }: Rounding,
  agreed: Words,
): TemplateResult {
  // Each algorithm has a count of its own by default, and the element would land in another chunk.
  const sameData = { count: String(elements), bytes: String(model.cost.bytes), step: null };
  const row = ({ algorithm, title, results, error }: Summation, index: number): TemplateResult => html`<tr>
    <th scope="row">${index > 0 && shows("algorithm") ? html`<button class="quiet" @click=${() => change({ algorithm, ...sameData })}>${title}</button>` : title}</th>
    <td>${results[0]}</td>
    <td>${error === null ? "–" : shortened(String(error), 7)}</td>
    <td class=${results.length > 1 ? "problem" : ""} title=${results.join(", ")}>${results.length > 1 ? plural(results.length, "✗ {0} value", "✗ {0} values") : agreed}</td>
  </tr>`;
  return html`<table class="results">
    <thead><tr><td></td><th scope="col">${msg`Result`}</th><th scope="col">${msg`Error`}</th><th scope="col">${msg`Agree`}</th></tr></thead>
    <tbody>${summations.map(row)}</tbody>
  </table>`;
}
