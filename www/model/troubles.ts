// The slow links, cut cables and late ranks in the settings, one by one.
import type { Fields } from "../core/fields.js";
import type { Changes, Settings } from "./settings.js";

export const TROUBLE_KEYS = ["slow", "cut", "late"] as const;

export type TroubleKey = (typeof TROUBLE_KEYS)[number];

export interface Trouble {
  key: TroubleKey;
  /** The link, or the rank. */
  subject: string;
  /** How many times slower, or how late. */
  amount: string;
}

/** The entries as they are written. The core judges them. */
export function troublesOf(settings: Settings): Trouble[] {
  return TROUBLE_KEYS.flatMap((key) => {
    const tight = (settings[key] ?? "").replace(/\s*([>:])\s*/g, "$1").replace(/\s+(?=\D?s\b(?!w))/g, "");
    return (tight.match(/[^\s,;[\]{}"']+/g) ?? []).map((entry) => {
      const [subject = "", amount = ""] = entry.split(":");
      return { key, subject, amount };
    });
  });
}

/** The changes that give a subject this trouble, or without one mend it. */
export function withTrouble(settings: Settings, subject: string, added?: Omit<Trouble, "subject">): Changes {
  const all = [
    ...troublesOf(settings).filter((each) => each.subject !== subject),
    ...(added ? [{ ...added, subject }] : []),
  ];
  const written = (key: TroubleKey): string =>
    all
      .flatMap((each) => (each.key === key ? [each.subject + (each.amount && `:${each.amount}`)] : []))
      .join(",");
  return Object.fromEntries(TROUBLE_KEYS.map((key) => [key, written(key) || null]));
}

/** A scenario without its troubles; none if it has none. */
export function healthy(fields: Fields): Fields | undefined {
  const rest = fields.filter(([key, text]) => !(TROUBLE_KEYS.some((each) => each === key) && text.trim()));
  return rest.length < fields.length ? rest : undefined;
}
