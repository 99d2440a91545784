// Gradescope's results.json: https://gradescope-autograders.readthedocs.io/en/latest/specs/
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { AllreduceError } from "../core/errors.js";
import { english } from "../core/msg.js";
import type { Challenge } from "../tools/challenge.js";
import { type Criterion, criteriaOf, isMet, type Points, totalOf } from "../tools/points.js";
import type { Report } from "../tools/report.js";
import { amount, listOfRanks, REQUIREMENTS, spending, titleOf, yardsticksOf } from "../tools/wording.js";
import type { Work } from "./grade-student.js";
import { printable } from "./print.js";

/** How one submission fared. It has no report if it could not be read or was not judged. */
export interface Outcome {
  verdict: Report["verdict"] | "ungraded";
  summary: string;
  report?: Report;
  work: Work | undefined;
}

const UNGRADED =
  "NOT GRADED. The check did not finish, so this score is not a verdict on your work. Submit again, or ask the course staff to grade it.";

function outputOf(criterion: Criterion, { verdict, summary, report }: Outcome): string {
  if (criterion === "correct" && report && isMet(criterion, report))
    return `Correct for ${english(listOfRanks(report.ranks))}.`;
  if (criterion === "correct" || criterion === "passed") return summary;
  if (!report || verdict === "wrong" || verdict === "error") return "This counts once the result is correct.";
  const missed = report.missed.find(({ requirement }) => [criterion, "ownAllreduce"].includes(requirement));
  if (missed) return `With P = ${missed.ranks}, ${english(REQUIREMENTS[missed.requirement].lack)}.`;
  const standing = report.standings.find(({ measure }) => measure === criterion);
  if (!standing) return "It holds for every P that was checked.";
  const [value, par] = [
    spending(standing.measure, standing.value),
    amount(standing.measure, standing.par),
  ].map((each) => english(each));
  return `With P = ${standing.ranks}, it takes ${value}, and par is ${par}.`;
}

function testsOf(outcome: Outcome, { rules }: Challenge, points: Points): object[] {
  const { verdict, summary, report } = outcome;
  if (verdict === "ungraded") return [{ name: "Not graded", status: "failed", output: printable(summary) }];
  const missed = report?.missed.map(({ requirement }) => requirement) ?? [];
  const criteria = new Set([...criteriaOf(rules), ...missed, ...(Object.keys(points) as Criterion[])]);
  return [...criteria].map((criterion) => {
    const isPassed = report !== undefined && isMet(criterion, report);
    return {
      name: english(titleOf(criterion)),
      score: isPassed ? (points[criterion] ?? 0) : 0,
      max_score: points[criterion] ?? 0,
      status: isPassed ? "passed" : "failed",
      output: printable(outputOf(criterion, outcome)),
    };
  });
}

function timesOf(report: Report): string[] {
  const own = report.record && report.case?.score;
  if (!own) return [];
  return [["Yours", own.seconds] as const, ...yardsticksOf(report)].map(
    ([title, seconds]) => `${english(title)}: ${english(amount("seconds", seconds))}`,
  );
}

function resultsOf(outcome: Outcome, challenge: Challenge): object {
  const { verdict, summary, report } = outcome;
  const points = challenge.points ?? { passed: 1 };
  const warnings = (report?.warnings ?? []).map(
    ({ line, why }) => `Warning${line ? ` at line ${line}` : ""}: ${english(why)}.`,
  );
  const printed = report?.printed.lines.map(english) ?? [];
  const lines = [
    ...(verdict === "ungraded" ? [UNGRADED] : []),
    summary,
    ...(report ? timesOf(report) : []),
    ...warnings,
    ...(printed.length > 0 ? ["", `Printed with P = ${report?.printed.ranks}:`, ...printed] : []),
  ];
  return {
    score: report ? totalOf(points, (each) => isMet(each, report)) : 0,
    output: lines.map(printable).join("\n"),
    // Gradescope would otherwise take the first as HTML, and a student's program wrote some of it.
    output_format: "text",
    test_output_format: "text",
    test_name_format: "text",
    extra_data: { verdict, max_score: totalOf(points) },
    tests: testsOf(outcome, challenge, points),
  };
}

export function writeGradescope(path: string, outcome: Outcome, challenge: Challenge): void {
  const text = `${JSON.stringify(resultsOf(outcome, challenge), null, 2)}\n`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    const why = `${JSON.stringify(path)} cannot be written (${(error as NodeJS.ErrnoException).code}).`;
    throw AllreduceError.at("invalid-value", "gradescope", why);
  }
}
