// Holds a correct submission against a challenge's par and requirements.

import { AllreduceError } from "../core/errors.js";
import { msg, stopped, type Words } from "../core/msg.js";
import type { Examination, Score } from "../core/types.js";
import { type Measure, type ParResult, type Report, type Rules, SLACK } from "./report.js";
import type { Sandbox } from "./sandbox.js";
import { amount, listOfRanks, REQUIREMENTS, rankCount, spending } from "./wording.js";

/** The report on cases that are all correct. It may already list requirements that they miss. */
export function judged(report: Report, cases: Examination[], rules: Rules, sandbox: Sandbox): Report {
  const standings = (Object.entries(rules.par) as [Measure, string][]).map(([measure, expression]) => {
    const all = parResults(measure, expression, cases, sandbox);
    return (
      all.find(({ isMet }) => !isMet) ?? (all.find(({ ranks }) => ranks === report.case?.ranks) as ParResult)
    );
  });
  const ofResults = rules.requires.filter((each) => each === "ordered" || each === "sameBits");
  const missed = [
    ...report.missed,
    ...ofResults.flatMap((requirement) =>
      cases
        .filter((each) => !each[requirement])
        .slice(0, 1)
        .map(({ ranks }) => ({ requirement, ranks })),
    ),
  ];
  const where = (ranks: number, lack: Words): Words =>
    report.ranks.length > 1 ? msg`with ${rankCount(ranks)} ${lack}` : lack;
  const [lack] = [
    ...missed.map(({ requirement, ranks }) => where(ranks, REQUIREMENTS[requirement].lack)),
    ...standings
      .filter(({ isMet }) => !isMet)
      .map(({ measure, ranks, value, par }) =>
        report.ranks.length > 1
          ? msg`with ${rankCount(ranks)} it takes ${spending(measure, value)}, and par is ${amount(measure, par)}`
          : msg`it takes ${spending(measure, value)}, and par is ${amount(measure, par)}`,
      ),
  ];
  const correct = msg`Correct for ${listOfRanks(report.ranks)}`;
  const summary = lack
    ? msg`${correct}, but ${lack}.`
    : standings.length > 0
      ? msg`${correct}, and meets par.`
      : stopped(correct);
  return { ...report, verdict: lack ? "correct" : "passed", summary, standings, missed };
}

function parResults(
  measure: Measure,
  expression: string,
  cases: Examination[],
  sandbox: Sandbox,
): ParResult[] {
  const scores = cases.map(({ ranks, score }) => ({ ...(score as Score), ranks }));
  let pars: number[] = [];
  try {
    pars = sandbox.calculate(
      expression,
      scores.map(({ ranks, size, ringSeconds }) => ({ P: ranks, S: size, ring: ringSeconds })),
    );
  } catch {
    // Refused below, as the challenge's fault rather than the submission's.
  }
  return scores.map(({ ranks, [measure]: value }, index) => {
    const par = pars[index] ?? Number.NaN;
    if (Number.isFinite(par))
      return { measure, ranks, value, par, isMet: value <= par * (measure === "steps" ? 1 : SLACK) };
    const why = msg`its par in ${measure}, ${JSON.stringify(expression.slice(0, 60))}, gives no number for P = ${ranks}. Use plain numbers, P, S, ring, lg, ceil, floor, min and max.`;
    throw AllreduceError.at("invalid-value", "challenge", why);
  });
}
