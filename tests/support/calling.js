// Students' Python without its entry point, and with the one that the lab offers in its place.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.js";
import { imported } from "../../scripts/lib/text.js";

export const { offersFor } = await imported("www/lab/python/offers.ts");

const read = (name) => readFileSync(join(root, "tests/data/python", name), "utf8");

/** Those whose entry point is the algorithm itself, and so is renamed rather than removed. */
const ALL_IN_ONE = ["pass_along.py", "take_turns.py", "two_level.py", "two_teams.py"];

export const STUDENTS = Object.entries(JSON.parse(read("expected.json"))).map(([name, { ranks }]) => {
  const whole = read(name);
  const bare = ALL_IN_ONE.includes(name)
    ? whole.replace("def allreduce", "def mine")
    : whole.slice(0, whole.lastIndexOf("\ndef allreduce")).replace("submitted = allreduce", "");
  return { name, whole, bare, expected: ranks };
});

/** The text after its first offer has been taken. */
export function withOffer(text) {
  const [{ edits }] = offersFor(text);
  return edits.reduceRight(
    (edited, { from, to, insert }) => edited.slice(0, from) + insert + edited.slice(to),
    text,
  );
}
