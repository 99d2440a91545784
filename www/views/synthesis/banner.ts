// What was found, whether it is proved, and the way to its pictures.

import { capitalised, msg, type Words } from "../../core/msg.js";
import { algorithmResultsOf } from "../../model/model.js";
import { type Overlay, overlayOf } from "../../model/view-keys.js";
import { nameIn } from "../../model/written.js";
import { html, nothing } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { OVERLAY_NAMES } from "../overlays/names.js";
import { fullProof } from "./full-proof.js";
import { gain } from "./gain.js";
import { synthesisProgress } from "./progress.js";

function proved(context: ViewContext): unknown {
  const { proof, proving } = fullProof(context);
  const said = (text: Words, state: string): unknown =>
    html`<span class="proved" data-state=${state}>${text}</span>`;
  if (proof) return proof.correct ? said(msg`Proved correct ✓`, "proved") : said(msg`Not correct ✗`, "wrong");
  return proving?.error
    ? said(msg`Not proved. ${capitalised(proving.error.reason)}`, "open")
    : said(msg`Proving…`, "open");
}

/** Where a built-in algorithm wins, the core's note says so instead. */
export function synthesisBanner(context: ViewContext): unknown {
  const { model, settings, shows } = context;
  if (context.synthesisShare !== undefined) return synthesisProgress(context);
  // A comparison has its own table of times.
  const isAlone = algorithmResultsOf(model).length === 1;
  if (model.algorithm !== model.catalogue.synthesized || context.isOutdated || !isAlone) return nothing;
  if (!context.hasControls || !shows("notes")) return nothing;
  const proof = shows("proof") ? proved(context) : nothing;
  const synthesis = context.asyncTask({ verb: "synthesis", scenario: model.scenario }, { isHeavy: true });
  const link = (overlay: Overlay): unknown => {
    const show = (): void => {
      context.transport.pause();
      context.change({ tab: "network", overlay });
      context.focus('.overlay-tabs [aria-pressed="true"]');
    };
    return html`<button class="quiet" @click=${show}>${OVERLAY_NAMES[overlay]}</button>`;
  };
  // The summary has the time of the best built-in algorithm.
  const best = synthesis?.result?.catalogue.algorithm;
  const isOther = best && nameIn(best) !== context.decision?.from.model.algorithm.name;
  const hasLinks = context.hasOverlays && !(settings.tab === "network" && overlayOf(settings));
  return html`<p class="message synthesis">
    <span role="status">${proof} ${synthesis?.result?.summary ?? (synthesis?.error ? nothing : html`<span class="faint">${msg`Comparing it with the built-in algorithms…`}</span>`)} ${isOther ? gain(context) : nothing}</span>
    ${hasLinks ? html`<span class="links">${link("trees")}${link("change")}</span>` : nothing}
  </p>`;
}
