// The catalogue's entry for the algorithm that runs.
import { html, nothing, type TemplateResult } from "lit";
import * as format from "../format.js";
import type { Ready } from "./context.js";

export function about({ model: { algorithm, cost, catalogue } }: Ready): TemplateResult {
  const { startup, transfer, combine, symbols, accuracy } = cost.formula;
  const libraries = algorithm.counterparts.map(({ library, name, isExact }) => {
    const title = catalogue.libraries.find(([each]) => each === library)?.[1];
    return `${name} in ${title}, ${isExact ? "bit for bit" : "approximately"}`;
  });
  const letters = [
    "P: the ranks",
    "S: the bytes per rank",
    "W: the bandwidth",
    ...symbols.map(({ letter, meaning }) => `${letter}: ${meaning}`),
  ];
  const facts: [string, unknown][] = [
    ["Also called", algorithm.aliases.join(", ")],
    ["Used by", algorithm.users],
    ["Matches", libraries.join("; ")],
    [
      "Cost",
      html`${format.RELATIONS[accuracy]}${format.closedForm([startup, transfer, combine])}<br /><span class="faint">${letters.join("; ")}</span>`,
    ],
    ["Collectives", algorithm.collectives.join(", ")],
    ["Source", algorithm.source],
  ];
  return html`<div class="scrolls report" tabindex="0" role="group" aria-label="About">
    <p class="idea"><strong>${algorithm.title}.</strong> ${algorithm.idea}</p>
    <dl>${facts.map(([name, fact]) => (fact ? html`<dt>${name}</dt><dd>${fact}</dd>` : nothing))}</dl>
  </div>`;
}
