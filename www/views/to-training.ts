import { msg } from "../core/msg.js";
import { IMPAIRMENT_KEYS } from "../core/types.js";
import { only, type SettingKey } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "./context.js";
import { canLeave } from "./to-explore.js";

/** The keys that describe the hardware, as against what runs on it. */
export const MACHINE_KEYS: SettingKey[] = [
  "ranks",
  "ids",
  "preset",
  "gpu",
  "fabric",
  "topology",
  "alpha",
  "bandwidth",
  "gamma",
  "latency",
  "routing",
  "placement",
  ...IMPAIRMENT_KEYS,
];

/** A button that takes the scenario's machine to Training. Back undoes that. */
export function toTraining(context: ViewContext): TemplateResult | typeof nothing {
  const { settings, model } = context;
  if (!canLeave(context) || context.isOutdated) return nothing;
  const own = {
    // Explore's default network is not Training's.
    ...(!settings.gpu && !settings.preset && { topology: model.cost.topology }),
    ...only(settings, (key) => MACHINE_KEYS.includes(key)),
    ranks: String(model.cost.ranks),
    view: "training",
  };
  return html`<button class="quiet to-training" @click=${() => context.go("training", own)}>${msg`Train a model on this machine`}</button>`;
}
