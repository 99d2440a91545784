// What a challenge awards, and what a report earns of that.
import type { Measure, Report, Requirement, Rules } from "./report.js";

/** `passed` is all the others together. */
export type Criterion = "correct" | Requirement | Measure | "passed";
export type Points = Partial<Record<Criterion, number>>;

/** What a submission is held to, in the order of a report. */
export function criteriaOf({ requires, par }: Rules): Criterion[] {
  return ["correct", ...new Set(requires), ...(Object.keys(par) as Measure[])];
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
