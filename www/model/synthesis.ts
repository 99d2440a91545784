// Where a schedule is made for the network, and where it could be.

import { textIn } from "../core/fields.js";
import type { Prepared } from "../core/prepared.js";
import { isSynthesized } from "../workers/prepare.js";
import type { Model } from "./model.js";
import { healthy } from "./written.js";

const MOST_RANKS = 256;

/** Whether a scenario asks for one. An algorithm of the catalogue may still have won, and run in its place. */
export function asksSynthesis({ fields }: Prepared): boolean {
  return isSynthesized(textIn(fields, "algorithm") ?? "");
}

/** Whether one could be made for the goal that the model's algorithm reaches. */
export function canSynthesize({ catalogue, cost, curves }: Model): boolean {
  return (
    cost.ranks <= MOST_RANKS &&
    catalogue.synthesized.collectives.includes(cost.collective) &&
    catalogue.collectives.some(
      ([name, usual]) => name === cost.collective && curves.comparable.includes(usual),
    )
  );
}

/** The scenario before its impairments. A synthesized one has none, since its schedule was made for them. */
export function beforeImpairments({ scenario }: Model): Prepared | undefined {
  return asksSynthesis(scenario) ? undefined : healthy(scenario);
}
