// The notation and units of what is being written.

/** The letters for the ranks, a start-up, a vector's transfer and its combining, for the link, and for combining a byte. */
export const NOTATIONS = {
  "s-w": { ranks: "P", terms: ["α", "S/W", "Sγ"], size: "S", link: "W", combining: "γ" },
  "alpha-beta": { ranks: "p", terms: ["α", "nβ", "nγ"], size: "n", link: "β", combining: "γ" },
  "ts-tw": { ranks: "p", terms: ["tₛ", "m·t_w", "m·t_c"], size: "m", link: "t_w", combining: "t_c" },
};

export type Notation = keyof typeof NOTATIONS;

export const UNITS = ["auto", "binary", "decimal"];

export type ConventionKeys = { notation?: string; units?: string };

export const conventions = { letters: NOTATIONS["s-w"], units: "auto" };

/** Sets them for the whole program. A page, which may have several elements, uses `withConventions`. */
export function adoptConventions({ notation = "", units = "" }: ConventionKeys): void {
  const letters = Object.hasOwn(NOTATIONS, notation) ? NOTATIONS[notation as Notation] : NOTATIONS["s-w"];
  Object.assign(conventions, { letters, units });
}

/** Sets them until `write` returns, so it must not be async. Without a choice they stay as they are. */
export function withConventions<Result>(choice: ConventionKeys | undefined, write: () => Result): Result {
  const before = { ...conventions };
  if (choice) adoptConventions(choice);
  try {
    return write();
  } finally {
    Object.assign(conventions, before);
  }
}
