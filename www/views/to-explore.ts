import { msg } from "../core/msg.js";
import { TRAINING_KEYS } from "../core/types.js";
import { CLUSTER_KEYS, SHARED_KEYS } from "../model/places.js";
import { only, type SettingKey, type Settings } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "./context.js";

/** Whether the page has the header from which the user can come back. */
export function canLeave({ isFullPage, shows }: Context): boolean {
  return isFullPage && shows("header") && shows("sections");
}

/** A button that takes a scenario to Explore or Training, or a diagnosis to Your cluster. Back undoes that. */
export function toExplore(
  context: Context,
  settings: Settings,
  place: "explore" | "training" | "cluster" = "explore",
): TemplateResult | typeof nothing {
  const left: SettingKey[] =
    place === "explore"
      ? ["view", "challenge", "fitted", ...CLUSTER_KEYS, ...TRAINING_KEYS, ...SHARED_KEYS]
      : SHARED_KEYS;
  const own = only(settings, (key) => !left.includes(key));
  return canLeave(context)
    ? html`<button class="quiet to-explore" @click=${() => context.go(place, own)}>${msg`Open it with all controls`}</button>`
    : nothing;
}
