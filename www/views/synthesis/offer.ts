// How far a time is from the network's lower bound, and the button that closes the gap.

import { msg } from "../../core/msg.js";
import type { Simulation } from "../../core/types.js";
import * as format from "../../format/index.js";
import { algorithmResultsOf } from "../../model/model.js";
import { asksSynthesis, canSynthesize } from "../../model/synthesis.js";
import { html, nothing } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { toAlgorithm } from "../picks.js";
import { reducedMotion } from "../still.js";

/** A synthesized schedule is usually this near to the bound, and no nearer. */
const NEAR_ENOUGH = 1.05;

export function boundOf(simulation: Simulation | undefined): number | undefined {
  return simulation?.isBounded ? simulation.lowerBound : undefined;
}

/** It leads to the cut that sets the bound, if `hasCut`. */
export function boundRatio({ change, transport }: ViewContext, ratio: number, hasCut: boolean): unknown {
  const text = msg`${format.significant(ratio, 3)} × the lower bound`;
  const show = (): void => {
    transport.pause();
    change({ tab: "network", overlay: "bound" });
  };
  return hasCut
    ? html`<button class="quiet bound-link" title=${msg`Show what sets the bound`} @click=${show}>${text}</button>`
    : text;
}

export function findButton(context: ViewContext): unknown {
  const find = (): void => {
    const { overlay, tab } = context.settings;
    context.choose(["algorithm"], (from) => ({
      ...toAlgorithm(from, from.model.catalogue.synthesized.name),
      layout: null,
      trace: null,
      ...(!overlay && tab !== "network" && { tab: null }),
    }));
    if (!overlay && !reducedMotion.matches) context.transport.play();
    context.focus(overlay ? '.overlay-tabs [aria-pressed="true"]' : ".rounds :is(.play, .pause)");
  };
  return html`<button class="find" @click=${find}>${msg`Find a better schedule`}</button>`;
}

/** The button, if it can help and this is its one place on the screen. */
export function offer(
  context: ViewContext,
  place: ViewContext["offerIn"],
  simulation: Simulation | undefined,
): unknown {
  const { model } = context;
  const isFar = simulation && simulation.seconds > NEAR_ENOUGH * (boundOf(simulation) || Number.NaN);
  const isFound = algorithmResultsOf(model).some(({ scenario }) => asksSynthesis(scenario));
  return isFar && place === context.offerIn && !isFound && canSynthesize(model)
    ? findButton(context)
    : nothing;
}
