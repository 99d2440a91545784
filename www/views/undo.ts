// What the first screen needs of a choice's side effects. decision.ts puts them in words.

import { msg } from "../core/msg.js";
import { INPUT_KEYS, restoring } from "../model/settings.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Decision, ViewContext } from "./context.js";

export function undoButton({ change }: ViewContext, { from }: Decision): TemplateResult {
  return html`<button @click=${() => change(restoring(from.settings, [...INPUT_KEYS, "step"]))}>${msg`Undo`}</button>`;
}

/** Whether the last choice changed anything besides the thing that was chosen. */
export function hasSideEffects({ decision, settings, model }: ViewContext): boolean {
  if (!decision) return false;
  const { from, asked, isReplacement } = decision;
  const changed = [
    ...INPUT_KEYS.filter((key) => from.settings[key] !== settings[key]),
    ...(["algorithm", "ranks", "topology", "bytes"] as const).filter(
      (key) => from.model.cost[key] !== model.cost[key],
    ),
  ];
  return Boolean(isReplacement) || changed.some((key) => !asked.includes(key));
}
