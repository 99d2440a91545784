import { distance } from "fastest-levenshtein";

/** The known word that was probably meant. Letters in the wrong order count as one slip. */
export function nearest(given: string, known: string[]): string | undefined {
  const word = given.slice(0, 64).toLowerCase();
  const sorted = (text: string): string => [...text].sort().join("");
  const slips = (other: string): number =>
    Math.min(distance(word, other), sorted(word) === sorted(other) ? 1 : Number.POSITIVE_INFINITY);
  const [best] = known.toSorted((one, other) => slips(one) - slips(other));
  if (best !== undefined && slips(best) <= word.length / 3) return best;
  return word.length >= 3 ? known.find((other) => other.startsWith(word)) : undefined;
}
