// The settings as they are written, which the core takes apart and puts together for the controls.

import * as core from "../../pkg/core.js";
import type { Fields } from "../core/fields.js";
import { type Prepared, withoutKeys } from "../core/prepared.js";
import type { Algorithm, Catalogue } from "../core/types.js";
import { type Drawing, IMPAIRMENT_KEYS, type Impairment, type KeySummary } from "../core/types.js";
import { type Changes, only, type SettingKey, type Settings, scenarioOf } from "./settings.js";

/** Only these keys, since others can hold large files. */
function fieldsIn(settings: Settings, keys: readonly SettingKey[]): Fields {
  return scenarioOf(only(settings, (key) => keys.includes(key)));
}

/** What the keys that can list ranks say about them. */
export function ranksIn(settings: Settings): Pick<KeySummary, "hasRows" | "impliesRanks"> {
  return core.summarise(fieldsIn(settings, ["inputs", "ids", "placement"]));
}

/** The name in `name:option=value,...`. */
export function nameIn(choice: string): string {
  return core.readChoice(choice, "").name;
}

/** The built-in algorithm that `name:option=value,...` names. */
export function algorithmIn({ algorithms, synthesized }: Catalogue, choice: string): Algorithm | undefined {
  const name = nameIn(choice);
  return [...algorithms, synthesized].find((each) => each.name === name);
}

/** The options in `name:option=value,...`. A bare value is that of `firstOption`. */
export function optionsIn(choice: string, firstOption = ""): Map<string, string> {
  return new Map(core.readChoice(choice, firstOption).options);
}

export function writeChoice(name: string, options: Map<string, string>): string {
  return core.writeChoice(name, [...options]);
}

/** The vertices at the ends of a named link, which are −1 where the drawing lacks them, and its NIC if it names one. */
export function linkIn(
  { vertices }: Drawing,
  name: string,
): { from: number; to: number; card: number | null } {
  const link = core.readLink(name);
  const vertex = (end?: string): number =>
    vertices.findIndex((each) => each.name.toLowerCase() === end?.toLowerCase());
  return { from: vertex(link?.from), to: vertex(link?.to), card: link?.card ?? null };
}

export function impairmentsOf(settings: Settings): Impairment[] {
  const fields = fieldsIn(settings, IMPAIRMENT_KEYS);
  return fields.length > 0 ? core.summarise(fields).impairments : [];
}

/** The changes that give a subject this impairment, or without one mend it. */
export function withImpairment(
  settings: Settings,
  subject: string,
  added?: Omit<Impairment, "subject">,
): Changes {
  const fields = fieldsIn(settings, IMPAIRMENT_KEYS);
  return Object.fromEntries(core.impaired(fields, subject, added?.key ?? "", added?.amount ?? ""));
}

/** A scenario without its impairments; none if it has none. */
export function healthy(scenario: Prepared): Prepared | undefined {
  const isImpaired = scenario.fields.some(
    ([key, text]) => IMPAIRMENT_KEYS.some((each) => each === key) && text.trim(),
  );
  return isImpaired ? withoutKeys(scenario, IMPAIRMENT_KEYS) : undefined;
}
