// What a challenge awards, and what a report earns of that.
import { msg } from "../core/msg.js";
import { type Document, onlyKnown } from "../prose/document.js";
import type { Measure, Report, Requirement, Rules } from "./report.js";

/** `passed` is all the others together. */
export type Criterion = "correct" | Requirement | Measure | "passed";
export type Points = Partial<Record<Criterion, number>>;

/** What a submission is held to, in the order of a report. */
export function criteriaOf({ requires, par }: Rules): Criterion[] {
  return ["correct", ...new Set(requires), ...(Object.keys(par) as Measure[])];
}

export function readPoints(
  { header: { points }, refuse, lineOf }: Document,
  rules: Rules,
): Points | undefined {
  if (points === undefined) return undefined;
  const isMap = typeof points === "object" && points !== null && !Array.isArray(points);
  const given = Object.entries(isMap ? points : { passed: points });
  const lineOfPart = (criterion = ""): number | undefined => lineOf("points", criterion) ?? lineOf("points");
  const named = given.map(([criterion]) => criterion);
  onlyKnown(named, [...criteriaOf(rules), "passed"], "points", refuse, lineOfPart);
  const stray = given.find(([, value]) => typeof value !== "string" || !/^\d{1,6}(\.\d{1,4})?$/.test(value));
  if (stray || given.length === 0)
    throw refuse(msg`points takes a number, or lines like "correct: 6".`, lineOfPart(stray?.[0]));
  return Object.fromEntries(given.map(([criterion, value]) => [criterion, Number(value)]));
}

/** Nothing is met by a wrong answer, nor by one that leaves the work to the library. */
export function isMet(criterion: Criterion, { verdict, missed, standings }: Report): boolean {
  if (verdict !== "correct") return verdict === "passed";
  return (
    criterion !== "passed" &&
    !missed.some(({ requirement }) => requirement === criterion || requirement === "ownAllreduce") &&
    !standings.some((each) => each.measure === criterion && !each.isMet)
  );
}

/** The points for the criteria that count, without the noise of adding decimals. */
export function totalOf(points: Points, counts: (criterion: Criterion) => boolean = () => true): number {
  const parts = (Object.entries(points) as [Criterion, number][]).filter(([criterion]) => counts(criterion));
  return Number(parts.reduce((sum, [, each]) => sum + each, 0).toFixed(4));
}
