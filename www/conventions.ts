// The notation, units and language of what is being drawn. Drawing is synchronous, so each drawer sets them as it starts.

/** The letters for the ranks, a start-up, a vector's transfer and its combining, and for the link. */
export const NOTATIONS = {
  "s-w": { ranks: "P", terms: ["α", "S/W", "Sγ"], size: "S", link: "W" },
  "alpha-beta": { ranks: "p", terms: ["α", "nβ", "nγ"], size: "n", link: "β" },
  "ts-tw": { ranks: "p", terms: ["tₛ", "m·t_w", "m·t_c"], size: "m", link: "t_w" },
};

export type Notation = keyof typeof NOTATIONS;

export const UNITS = ["auto", "binary", "decimal"];

export interface Translator {
  /** Gives a template and its values back with their text translated. */
  template(strings: TemplateStringsArray, values: unknown[]): [TemplateStringsArray, unknown[]];
  text(english: string): string;
}

/** For text that is measured or broken into lines before it reaches a template. */
export function translated(english: string): string {
  return conventions.translator?.text(english) ?? english;
}

export const conventions = {
  letters: NOTATIONS["s-w"],
  units: "auto",
  translator: undefined as Translator | undefined,
};

export function adoptConventions(
  { notation = "", units = "" }: { notation?: string; units?: string },
  translator?: Translator,
): void {
  const letters = Object.hasOwn(NOTATIONS, notation) ? NOTATIONS[notation as Notation] : NOTATIONS["s-w"];
  Object.assign(conventions, { letters, units, translator });
}
