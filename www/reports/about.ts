// The catalogue's entry for the algorithm that runs.

import { conventions, translated } from "../conventions.js";
import * as format from "../format/index.js";
import { splitChoice } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "../views/context.js";
import { presetOf } from "../views/more.js";

export function about(context: Ready): TemplateResult {
  const { algorithm, cost, catalogue } = context.model;
  const { startup, transfer, combine, symbols, accuracy } = cost.formula;
  const libraries = algorithm.counterparts.map(({ library, name, isExact }) => {
    const title = catalogue.libraries.find(([each]) => each === library)?.[1];
    return `${name} in ${title}, ${isExact ? "bit for bit" : "approximately"}`;
  });
  const { ranks, size, link } = conventions.letters;
  const letters = [
    `${ranks}: the ranks`,
    `${size}: the bytes per rank`,
    link === "W" ? "W: the bandwidth" : `${link}: the time for a byte`,
    ...symbols.map(({ letter, meaning }) => `${letter}: ${format.inLetters(meaning)}`),
  ];
  const facts: [string, unknown][] = [
    ["Also called", algorithm.aliases.join(", ")],
    ["Used by", algorithm.users],
    ["Matches", libraries.join("; ")],
    [
      "Cost",
      html`${format.RELATIONS[accuracy]}${format.closedForm([startup, transfer, combine])}<br /><span class="faint">${letters.map(translated).join("; ")}</span>`,
    ],
    ["Collectives", algorithm.collectives.join(", ")],
    ["Source", algorithm.source],
    ["Network", catalogue.topologies.find(({ name }) => name === splitChoice(cost.topology).name)?.idea],
    ["Hardware", presetOf(context)?.source],
  ];
  return html`<div class="scrolls report" tabindex="0" role="group" aria-label="About">
    <p class="idea"><strong>${algorithm.title}.</strong> ${algorithm.idea}</p>
    <dl>${facts.map(([name, fact]) => (fact ? html`<dt>${name}</dt><dd>${fact}</dd>` : nothing))}</dl>
  </div>`;
}
