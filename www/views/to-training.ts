import { msg, type Words } from "../core/msg.js";
import { IMPAIRMENT_KEYS, TRAINING_KEYS } from "../core/types.js";
import { only, type SettingKey, type Settings } from "../model/settings.js";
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

/** A button that takes a machine to Training, where the user's model stays. Back undoes that. */
export function trainOn(
  context: ViewContext,
  machine: Settings,
  label: Words,
): TemplateResult | typeof nothing {
  const own = (last: Settings): Settings => ({
    ...only(last, (key) => TRAINING_KEYS.some((each) => each === key)),
    ...machine,
    view: "training",
  });
  return canLeave(context)
    ? html`<button class="quiet to-training" @click=${() => context.go("training", own)}>${label}</button>`
    : nothing;
}

export const machineIn = (settings: Settings): Settings =>
  only(settings, (key) => MACHINE_KEYS.includes(key));

export function toTraining(context: ViewContext): TemplateResult | typeof nothing {
  const { settings, model } = context;
  const machine = {
    // Explore's default network is not Training's.
    ...(!settings.gpu && !settings.preset && { topology: model.cost.topology }),
    ...machineIn(settings),
    ranks: String(model.cost.ranks),
  };
  return context.isOutdated ? nothing : trainOn(context, machine, msg`Train a model on this machine`);
}
