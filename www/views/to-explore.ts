import { msg } from "../core/msg.js";
import { SHARED_KEYS } from "../model/places.js";
import { only, type Settings } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "./context.js";

/** Whether the page has the header from which the user can come back. */
export function canLeave({ isFullPage, shows }: Context): boolean {
  return isFullPage && shows("header") && shows("sections");
}

/** A button that takes a scenario to Explore. Back undoes that. */
export function toExplore(context: Context, settings: Settings): TemplateResult | typeof nothing {
  const own = only(settings, (key) => !["view", "challenge", "side", ...SHARED_KEYS].includes(key));
  return canLeave(context)
    ? html`<button class="quiet to-explore" @click=${() => context.go("explore", own)}>${msg`Open it with all controls`}</button>`
    : nothing;
}
