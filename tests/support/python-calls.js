import { readFileSync } from "node:fs";

export const CALL_RANKS = 5;

/** A module of tests/data/python-calls, and the names of its checks. */
export function callChecks(library) {
  const text = readFileSync(new URL(`../data/python-calls/${library}.py`, import.meta.url), "utf8");
  return { text, names: text.match(/(?<=^def )check_\w+/gm) };
}
