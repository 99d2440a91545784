// What a link or a snippet holds. The dialog lists all of it, and what is personal stays out unless it is asked for.

import { live } from "lit/directives/live.js";
import { joined, msg, plural, type Words } from "../core/msg.js";
import { owned, placeOf } from "../model/places.js";
import { only, type SettingKey, type Settings } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";

const LONGEST_VALUE = 32;

/** What the keys hold whose names do not say so. */
const KINDS: Partial<Record<SettingKey, Words>> = {
  given: msg`your answers`,
  fitted: msg`the machine that was measured`,
  "machine-file": msg`its GPUs, NICs and links`,
  "network-file": msg`with the names of switches and nodes`,
};

interface Personal {
  keys: SettingKey[];
  offer: Words;
}

function personalIn(settings: Settings): Personal | undefined {
  const place = placeOf(settings);
  if (place === "lab" && settings.challenge?.trim())
    return {
      keys: ["program", "python", "schedule", "count", "step"],
      offer: msg`Include my work on this challenge`,
    };
  return place === "lessons" && settings.student?.trim()
    ? { keys: ["student"], offer: msg`Include my name, so that it opens with my exercises` }
    : undefined;
}

export function hasPersonal(settings: Settings): boolean {
  return personalIn(settings) !== undefined;
}

export function contentsOf(settings: Settings, isPersonal: boolean): Settings {
  const left = (!isPersonal && personalIn(settings)?.keys) || [];
  const kept = only(owned(settings), (key) => !left.includes(key));
  // The work is left out, but not its language.
  const starter = settings.python !== undefined ? "python" : settings.program !== undefined && "javascript";
  return starter && left.includes("python") ? { ...kept, starter } : kept;
}

export function personalSwitch(
  settings: Settings,
  isOn: boolean,
  toggle: () => void,
): TemplateResult | typeof nothing {
  const offer = personalIn(settings)?.offer;
  return offer
    ? html`<label class="personal"><input type="checkbox" .checked=${live(isOn)} @change=${toggle} />${offer}</label>`
    : nothing;
}

export function contentsList(contents: Settings): TemplateResult {
  const entry = ([key, value]: [string, string]): TemplateResult => {
    const lines = value.trim().split("\n").length;
    const summary = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
    const size = lines > 1 ? plural(lines, "{0} line", "{0} lines") : summary || msg`not set`;
    const kind = KINDS[key as SettingKey];
    return html`<li><span class="faint">${key}</span> ${kind && value ? joined([kind, size], ", ") : size}</li>`;
  };
  const entries = Object.entries(contents);
  return entries.length > 0
    ? html`<div class="contents-list"><span>${msg`It contains only:`}</span><ul>${entries.map(entry)}</ul></div>`
    : html`<p>${msg`It contains no settings.`}</p>`;
}
