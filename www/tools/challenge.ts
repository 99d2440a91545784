// A challenge file, which docs/lab.md describes.
import anyPTree from "../../course/challenges/any-p-tree.md";
import byHand from "../../course/challenges/by-hand.md";
import countedTwice from "../../course/challenges/counted-twice.md";
import fixThisRing from "../../course/challenges/fix-this-ring.md";
import fold from "../../course/challenges/fold.md";
import halvingDoubling from "../../course/challenges/halving-doubling.md";
import rankOrder from "../../course/challenges/rank-order.md";
import throughRank0 from "../../course/challenges/through-rank-0.md";
import twoNodes from "../../course/challenges/two-nodes.md";
import whyDeadlock from "../../course/challenges/why-deadlock.md";
import { toFields } from "../core/fields.js";
import { msg } from "../core/msg.js";
import { SCENARIO_KEYS } from "../core/types.js";
import { builtInOrGiven, mapOf, onlyKnown, readDocument, tokensOf } from "../prose/document.js";
import type { Rules, Submission } from "./report.js";

export const BUILT_IN: Record<string, string> = {
  "through-rank-0": throughRank0,
  "fix-this-ring": fixThisRing,
  "why-deadlock": whyDeadlock,
  "by-hand": byHand,
  "counted-twice": countedTwice,
  "any-p-tree": anyPTree,
  "rank-order": rankOrder,
  fold: fold,
  "halving-doubling": halvingDoubling,
  "two-nodes": twoNodes,
};

export interface Challenge {
  /** A built-in one's name, or else its title. Drafts are kept under it. */
  name: string;
  title: string;
  /** Markdown, as are the hints. */
  brief: string;
  hints: string[];
  starter: Submission;
  rules: Rules;
}

const MOST_RANKS = 64;
export const EMPTY_PROGRAM = "function allreduce(comm) {\n  const { rank, size } = comm;\n\n}\n";

/** Reads a built-in challenge by its name, or the text of a file. */
export function readChallenge(given: string): Challenge {
  const text = builtInOrGiven("challenge", given, BUILT_IN);
  const { header, title, body, refuse } = readDocument("challenge", text, [
    "scenario",
    "check",
    "require",
    "par",
  ]);
  const [scenario, par] = [
    mapOf(header.scenario ?? {}, "scenario", refuse),
    mapOf(header.par ?? {}, "par", refuse),
  ];
  const words = (value: unknown): string[] =>
    String(value)
      .replace(/\s*(-|–|to)\s*(?=\d)/g, "-")
      .split(/[\s,]+/)
      .filter(Boolean);
  const requires = words(header.require ?? "") as Rules["requires"];
  onlyKnown(
    Object.keys(scenario),
    SCENARIO_KEYS.filter((key) => !["program", "schedule", "algorithm"].includes(key)),
    "scenario",
    refuse,
  );
  if (String(scenario.op).trim() === "concat" && !requires.includes("ordered")) requires.push("ordered");
  onlyKnown(Object.keys(par), ["steps", "bytes", "seconds"], "par", refuse);
  onlyKnown(requires, ["ordered", "sameBits"], "require", refuse);
  const ranks = words(header.check ?? "1-17").flatMap((range) => {
    const [first = 0, last = first] = /^\d+(-\d+)?$/.test(range) ? range.split("-").map(Number) : [];
    if (first < 1 || last < first || last > MOST_RANKS)
      throw refuse(msg`check takes numbers of ranks from 1 to ${MOST_RANKS}, like 1-17 or 2, 4, 8.`);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  const shown = String(ranks.find((each) => each >= 4) ?? ranks.at(-1) ?? 4);
  const sections = [""];
  let starter: Submission = { kind: "program", text: EMPTY_PROGRAM };
  for (const token of tokensOf(body)) {
    const kind =
      token.type === "code"
        ? /^(js|javascript|json)\s+starter$/.exec(token.lang?.toLowerCase() ?? "")?.[1]
        : undefined;
    if (kind && token.type === "code")
      starter = { kind: kind === "json" ? "schedule" : "program", text: `${token.text}\n` };
    else if (token.type === "heading" && /^hint\b/i.test(token.text)) sections.push("");
    else sections.push(sections.pop() + token.raw);
  }
  const [brief = "", ...hints] = sections.map((section) => section.trim());
  const rules = {
    fields: toFields({ ranks: shown, ...scenario }),
    ranks,
    requires,
    par: Object.fromEntries(
      Object.entries(par).map(([measure, expression]) => [measure, String(expression)]),
    ),
  };
  return {
    name: Object.hasOwn(BUILT_IN, given.trim()) ? given.trim() : title,
    title,
    brief,
    hints,
    starter,
    rules,
  };
}
