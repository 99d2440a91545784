// The slow links, cut cables and late ranks in the settings, one by one.
import type { Fields } from "../core/fields.js";
import type { Changes, Settings } from "./settings.js";

export const IMPAIRMENT_KEYS = ["slow", "cut", "late"] as const;

export type ImpairmentKey = (typeof IMPAIRMENT_KEYS)[number];

export interface Impairment {
  key: ImpairmentKey;
  /** The link, or the rank. */
  subject: string;
  /** How many times slower, or how late. */
  amount: string;
}

/** The entries as they are written. The core judges them. */
export function impairmentsOf(settings: Settings): Impairment[] {
  return IMPAIRMENT_KEYS.flatMap((key) => {
    const tight = (settings[key] ?? "").replace(/\s*([>:])\s*/g, "$1").replace(/\s+(?=\D?s\b(?!w))/g, "");
    return (tight.match(/[^\s,;[\]{}"']+/g) ?? []).map((entry) => {
      const [subject = "", amount = ""] = entry.split(":");
      return { key, subject, amount };
    });
  });
}

/** The changes that give a subject this impairment, or without one mend it. */
export function withImpairment(
  settings: Settings,
  subject: string,
  added?: Omit<Impairment, "subject">,
): Changes {
  const all = [
    ...impairmentsOf(settings).filter((each) => each.subject !== subject),
    ...(added ? [{ ...added, subject }] : []),
  ];
  const written = (key: ImpairmentKey): string =>
    all
      .flatMap((each) => (each.key === key ? [each.subject + (each.amount && `:${each.amount}`)] : []))
      .join(",");
  return Object.fromEntries(IMPAIRMENT_KEYS.map((key) => [key, written(key) || null]));
}

/** A scenario without its impairments; none if it has none. */
export function healthy(fields: Fields): Fields | undefined {
  const rest = fields.filter(([key, text]) => !(IMPAIRMENT_KEYS.some((each) => each === key) && text.trim()));
  return rest.length < fields.length ? rest : undefined;
}
