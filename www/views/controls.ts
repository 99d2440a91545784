// The few kinds of control that the views are made of.

import { live } from "lit/directives/live.js";
import { isSameText, type Words } from "../core/msg.js";
import type { Changes } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "./context.js";
import { icon } from "./icons.js";

export interface Choice {
  value: string;
  label: Words;
  group?: Words;
}

export function textOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

export function options(choices: Choice[], chosen: string): TemplateResult[] {
  const option = ({ value, label }: Choice): TemplateResult =>
    html`<option value=${value} .selected=${live(value === chosen)}>${label}</option>`;
  const groups = new Map(choices.map(({ group }) => [JSON.stringify(group), group]));
  return [...groups.values()].flatMap((group) => {
    const members = choices.filter((choice) => isSameText(choice.group, group)).map(option);
    return group === undefined ? members : html`<optgroup label=${group}>${members}</optgroup>`;
  });
}

/** The choices, with `current` first if it is not among them. */
export function including(choices: Choice[], current: Choice): Choice[] {
  return choices.some(({ value }) => value === current.value) ? choices : [current, ...choices];
}

/** A native select that is only as wide as its current label. */
export function picker(
  label: Words,
  choices: Choice[],
  chosen: string,
  pick: (value: string) => void,
  isInvalid = false,
): TemplateResult {
  return html`<span class="picker" ?data-invalid=${isInvalid}>
    <span aria-hidden="true">${choices.find(({ value }) => value === chosen)?.label}</span>${icon("down")}
    <select aria-label=${label} aria-invalid=${isInvalid || nothing} @change=${(event: Event) => pick(textOf(event))}>${options(choices, chosen)}</select>
  </span>`;
}

export function tab(
  { shows, change }: Context,
  label: Words,
  isActive: boolean,
  changes: Changes,
): TemplateResult | typeof nothing {
  return shows("tabs")
    ? html`<button class="tab" aria-pressed=${isActive} @click=${() => change(changes)}>${label}</button>`
    : nothing;
}

/** A button that drops a card of further controls. Escape closes it, and so does going elsewhere. */
export function menu(label: Words, content: TemplateResult): TemplateResult {
  const closeOnLeave = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    const details = currentTarget as HTMLDetailsElement;
    if (relatedTarget instanceof Node && !details.contains(relatedTarget)) details.open = false;
  };
  return html`<details class="menu" @focusout=${closeOnLeave}><summary class="quiet">${label}${icon("down")}</summary>${content}</details>`;
}

/** For a press anywhere in the playground. */
export function closeOtherMenus({ currentTarget, target }: Event): void {
  for (const details of (currentTarget as Element).querySelectorAll<HTMLDetailsElement>(".menu[open]"))
    details.open = details.contains(target as Node);
}
