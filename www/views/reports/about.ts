// The catalogue's entry for the algorithm that runs.

import { conventions } from "../../conventions.js";
import { CATALOGUE } from "../../core/catalogue.js";
import { joined, msg, type Words, withRanksLetter } from "../../core/msg.js";
import * as format from "../../format/index.js";
import { presetNamed } from "../../model/prediction.js";
import { nameIn } from "../../model/written.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import { asksSynthesis } from "../../workers/prepare.js";
import type { ViewContext } from "../context.js";

export function about(context: ViewContext): TemplateResult {
  const { cost } = context.model;
  const { algorithms, written, synthesized, auto } = CATALOGUE;
  const isOwn = ({ name }: { name: string }): boolean => name === context.model.algorithm.name;
  const algorithm = [...algorithms, ...written, synthesized].find(isOwn) ?? auto;
  const { startup, transfer, combine, symbols, accuracy } = cost.formula;
  const libraries = algorithm.counterparts.map(({ library, name, isExact }) => {
    const title = CATALOGUE.libraries.find(([each]) => each === library)?.[1] ?? library;
    return msg`${name} in ${title}, ${isExact ? msg`bit for bit` : msg`approximately`}`;
  });
  const { ranks, size, link } = conventions.letters;
  const letters = [
    msg`${ranks}: the ranks`,
    msg`${size}: the bytes per rank`,
    link === "W" ? msg`W: the bandwidth` : msg`${link}: the time for a byte`,
    ...symbols.map(({ letter, meaning }) => joined([letter, withRanksLetter(meaning, ranks)], ": ")),
  ];
  const facts: [Words, unknown][] = [
    [msg`Also called`, context.formatter(joined(algorithm.aliases, ", "))],
    [msg`Used by`, context.formatter(algorithm.users)],
    [msg`Matches`, libraries.length > 0 && joined(libraries, "; ")],
    [
      msg`Cost`,
      algorithm !== synthesized &&
        html`${format.RELATIONS[accuracy]}${format.closedForm([startup, transfer, combine])}<br /><span class="faint">${joined(letters, "; ")}</span>`,
    ],
    [msg`Collectives`, algorithm.collectives.join(", ")],
    [msg`Source`, context.formatter(algorithm.source)],
    [msg`Network`, CATALOGUE.topologies.find(({ name }) => name === nameIn(cost.topology))?.idea],
    [msg`Hardware`, presetNamed(CATALOGUE, context.settings.preset)?.source],
  ];
  return html`<div class="scrolls report" tabindex="0" role="group" aria-label=${msg`About`}>
    ${asksSynthesis(context.model.scenario) && algorithm !== synthesized ? html`<p class="idea"><strong>${synthesized.title}.</strong> ${synthesized.idea} ${msg`Here an algorithm of the catalogue is as fast, so that one runs.`}</p>` : nothing}
    <p class="idea"><strong>${algorithm.title}.</strong> ${algorithm.idea}</p>
    <dl>${facts.map(([name, fact]) => (fact ? html`<dt>${name}</dt><dd>${fact}</dd>` : nothing))}</dl>
  </div>`;
}
