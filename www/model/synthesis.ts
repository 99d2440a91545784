// Where a schedule is made for the network, and where it could be.

import type { Prepared } from "../core/prepared.js";
import { SYNTHESIZED_RANKS, type Synthesis } from "../core/types.js";
import { asksSynthesis } from "../workers/prepare.js";
import type { Task } from "../workers/tasks.js";
import type { Model } from "./model.js";
import type { Settings } from "./settings.js";
import { type Overlay, overlayOf } from "./view-keys.js";
import { healthy, nameIn } from "./written.js";

/** Whether one could be made for the goal that the model's algorithm reaches. */
export function canSynthesize({ catalogue, cost, curves }: Model): boolean {
  return (
    cost.ranks <= SYNTHESIZED_RANKS &&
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

/** The overlay that is drawn. Those of a synthesized schedule give way to the loads while none runs. */
export function shownOverlay({ algorithm, catalogue }: Model, settings: Settings): Overlay | undefined {
  const overlay = overlayOf(settings);
  return overlay === "bound" || algorithm === catalogue.synthesized ? overlay : undefined;
}

/** The task that names the best built-in algorithm, where that is the chart's first rival. */
export function bestRivalTask(
  { scenario, compared }: Model,
  { rivals }: Settings,
): Task<"synthesis"> | undefined {
  return asksSynthesis(scenario) && !compared && rivals === undefined
    ? { verb: "synthesis", scenario }
    : undefined;
}

/** The chart's rivals. `synthesis` is the answer to `bestRivalTask`. */
export function rivalsOf({ curves }: Model, synthesis?: Synthesis): string[] {
  const [, ...rivals] = curves.bySize.series.map(({ algorithm }) => algorithm);
  const best = synthesis?.catalogue.algorithm;
  if (!best) return rivals;
  const others = rivals.filter((rival) => nameIn(rival) !== nameIn(best));
  // One that has won is the schedule itself.
  return synthesis.full ? [best, ...others].slice(0, rivals.length) : others;
}
