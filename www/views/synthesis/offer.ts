// How far a time is from the network's lower bound, and the button that closes the gap.

import { msg } from "../../core/msg.js";
import type { Simulation } from "../../core/types.js";
import * as format from "../../format/index.js";
import { algorithmResultsOf } from "../../model/model.js";
import { leadingPrediction } from "../../model/prediction.js";
import { canSynthesize } from "../../model/synthesis.js";
import { html, nothing } from "../../text/templates.js";
import { asksSynthesis } from "../../workers/prepare.js";
import type { ChoiceState, ViewContext } from "../context.js";
import { toAlgorithm } from "../picks.js";
import { reducedMotion } from "../still.js";

/** A synthesized schedule is usually this near to the bound, and no nearer. */
const NEAR_ENOUGH = 1.05;

const isFar = ({ seconds, lowerBound }: Simulation): boolean =>
  lowerBound > 0 && seconds > NEAR_ENOUGH * lowerBound;

/** Servers or switches that combine may beat the bound, so it only says something of them while they are far above it. */
export function boundOf(simulation: Simulation | undefined): number | undefined {
  return simulation && (simulation.isBounded || isFar(simulation)) ? simulation.lowerBound : undefined;
}

/** It leads to the picture of what sets the bound, if `hasPicture`. */
export function boundRatio({ change, transport }: ViewContext, ratio: number, hasPicture: boolean): unknown {
  const text = msg`${format.significant(ratio, 3)} × the lower bound`;
  const show = (): void => {
    transport.pause();
    change({ tab: "network", overlay: "bound" });
  };
  return hasPicture
    ? html`<button class="quiet bound-link" title=${msg`Show what sets the bound`} @click=${show}>${text}</button>`
    : text;
}

/** The time on the network that each search started from. */
export const timesBefore = new WeakMap<ChoiceState, number>();

/** It always leads to watching the schedule. */
function findButton(context: ViewContext, seconds: number): unknown {
  const find = (): void => {
    const { tab } = context.settings;
    context.choose(["algorithm"], (from) => {
      timesBefore.set(from, seconds);
      return {
        ...toAlgorithm(from, from.model.catalogue.synthesized.name),
        layout: null,
        trace: null,
        overlay: null,
        tree: null,
        ...(tab !== "network" && { tab: null }),
      };
    });
    if (!reducedMotion.matches) context.transport.play();
    context.focus(".rounds :is(.play, .pause)", true);
  };
  return html`<button class="find" @click=${find}>${msg`Find a better schedule`}</button>`;
}

/** The button, if it can help and this is its one place on the screen. */
export function offer(
  context: ViewContext,
  place: ViewContext["offerIn"],
  simulation: Simulation | undefined,
): unknown {
  const { model, settings } = context;
  const canHelp = simulation && isFar(simulation) && !leadingPrediction(model, settings);
  const isFound = algorithmResultsOf(model).some(({ scenario }) => asksSynthesis(scenario));
  return canHelp && place === context.offerIn && !isFound && canSynthesize(model)
    ? findButton(context, simulation.seconds)
    : nothing;
}
