// Apart from the other calls, because the element has this one too and should not carry the rest.
import { toFields } from "../core/fields.js";
import type { CallOptions } from "../workers/analyse.js";
import { record } from "../workers/dispatch.js";
import { toOutcome } from "../workers/outcome.js";
import { prepare } from "../workers/prepare.js";
import { published } from "./published.js";
import type { Outcome } from "./results.js";
import type { Scenario } from "./scenario.js";

/** Runs the algorithm on real data, with a Worker for each rank where there are any. */
export async function run(scenario: Scenario = {}, { signal }: CallOptions = {}): Promise<Outcome> {
  return published(toOutcome(await record(await prepare(toFields(scenario), signal), { signal })));
}
