// Checks a submission for each number of ranks, from the smallest, and holds it against a challenge's par.

import * as core from "../../pkg/tools.js";
import { type ConventionKeys, withConventions } from "../conventions.js";
import { AllreduceError, toError, toFailure } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { capitalised, msg, plural, stopped, type Words } from "../core/msg.js";
import type { Examination, Score } from "../core/types.js";
import type { Measure, ParResult, Report, Rules, Submission } from "./report.js";
import { goalOf } from "./resolve.js";
import { type Goal, Sandbox } from "./sandbox.js";
import { amount, listOfRanks, REQUIREMENTS } from "./wording.js";

const USUAL_RANKS = Array.from({ length: 17 }, (_, index) => index + 1);
/** Chunks of whole elements are a little uneven, which a par in bytes or seconds should not count. */
const SLACK = 1.001;

/** The keys that name ranks, their data or their links, and so only hold for one number of ranks. */
const OF_ONE_SIZE = ["ranks", "ids", "inputs", "placement", "root", "slow", "cut", "late"];
const IGNORED = ["program", "schedule", "algorithm", "count", "shape", "flaw", "fault"];

const rankCount = (ranks: number): Words => plural(ranks, "{0} rank", "{0} ranks");

export async function check(
  { kind, text }: Submission,
  rules: Rules,
  quickjs: WebAssembly.Module | undefined,
  conventions: ConventionKeys = {},
): Promise<Report> {
  const fields = rules.fields.filter(([key]) => !IGNORED.includes(key));
  const goal = goalOf(core.resolve(fields));
  const at = (size: number): Fields =>
    size === goal.size
      ? [...fields, ["ranks", `${size}`], ["collective", goal.collective]]
      : [
          ...fields.filter(
            ([key]) =>
              !OF_ONE_SIZE.includes(key) && (rules.ranks !== null || !["topology", "preset"].includes(key)),
          ),
          ["ranks", `${size}`],
          ["root", `${Math.min(goal.root, size - 1)}`],
        ];
  const wanted = rules.ranks ?? (kind === "program" ? USUAL_RANKS : []);
  const report: Report = {
    verdict: "error",
    summary: "",
    ranks: [...new Set([...wanted, goal.size])].sort((one, other) => one - other),
    error: null,
    case: null,
    standings: [],
    missed: [],
    warnings: [],
    printed: { ranks: goal.size, lines: [] },
  };
  if (rules.ranks) for (const each of report.ranks) admit(at(each), each);
  const cases: Examination[] = [];
  let sandbox = await Sandbox.open(quickjs);
  let size = goal.size;
  const examine = (isTraced: boolean): Examination =>
    core.examine(
      sandbox.record(text, { ...goal, size, root: Math.min(goal.root, size - 1) }, isTraced),
      at(size),
    );
  try {
    if (kind === "schedule") {
      if (rules.ranks && report.ranks.length > 1)
        throw new AllreduceError(
          "conflict",
          msg`it is for one number of ranks, and this challenge takes ${listOfRanks(report.ranks)}. Hand in a program.`,
        );
      const own = core.examine(text, rules.ranks ? at(size) : fields);
      if (rules.ranks && !own.isPlain)
        throw new AllreduceError("conflict", msg`a challenge allows no helpers and no groups.`);
      cases.push(own);
      report.ranks = [own.ranks];
    }
    for (size of kind === "program" ? report.ranks : []) {
      cases.push(examine(false));
      const isWrong = !cases.at(-1)?.score;
      if (isWrong || size === goal.size) report.printed = { ranks: size, lines: sandbox.printed };
      if (!isWrong) continue;
      sandbox = await Sandbox.open(quickjs);
      try {
        const traced = examine(true);
        // A rank that does nothing has no operation to point at.
        const heading =
          text.split("\n").findIndex((line) => /\ballreduce\s*[(=]|^export default|exports\s*=/.test(line)) +
          1;
        for (const finding of traced.findings) finding.line ??= heading || null;
        if (!traced.score) cases.splice(-1, 1, traced);
      } catch (thrown) {
        if (toError(thrown).code === "internal") throw toError(thrown);
        // Tracing took it past a limit, so its problems have no lines.
      }
      break;
    }
  } catch (thrown) {
    const error = toFailure(thrown);
    if (error.code === "internal") throw toError(error);
    const isAboutSize = kind === "program" && !sandbox.isTextAtFault;
    if (kind === "schedule" && rules.ranks && ["ranks", "collective", "root"].includes(error.key ?? "")) {
      const own = mismatch(text, goal) ?? error.reason;
      error.reason = msg`${own}, and this challenge is ${goal.collective} on ${rankCount(size)}.`;
      error.message = error.reason;
    }
    const summary = capitalised(isAboutSize ? msg`with ${rankCount(size)}, ${error.reason}` : error.reason);
    return { ...report, error, summary, printed: { ranks: size, lines: sandbox.printed } };
  }
  const wrong = cases.find(({ score }) => !score);
  if (wrong) {
    const elements =
      wrong.count === null ? "" : msg` and ${plural(wrong.count, "{0} element", "{0} elements")}`;
    const [{ problem, line } = { problem: null, line: null }] = wrong.findings;
    const summary = msg`Wrong with ${rankCount(wrong.ranks)}${elements}${line ? msg`, at line ${line}` : ""}: ${problem?.message ?? ""}.`;
    return { ...report, verdict: "wrong", case: wrong, summary };
  }
  const scored = cases.find(({ ranks }) => ranks === goal.size) ?? (cases[0] as Examination);
  const calculator = await Sandbox.open(quickjs);
  return withConventions(conventions, () => judged({ ...report, case: scored }, cases, rules, calculator));
}

/** What a schedule is for, where that is not the challenge's goal. The core's own remedy does not apply here. */
function mismatch(schedule: string, goal: Goal): Words | undefined {
  try {
    const { size, collective, root } = goalOf(core.resolve([["schedule", schedule]]));
    if (size !== goal.size) return msg`the schedule is for ${rankCount(size)}`;
    if (collective !== goal.collective) return msg`the schedule is for ${collective}`;
    return root === goal.root ? undefined : msg`the schedule is for ${msg`root ${root}`}`;
  } catch {
    return undefined;
  }
}

/** A case that a challenge's own scenario rules out is nobody's wrong answer. */
function admit(fields: Fields, ranks: number): void {
  try {
    core.goal(core.resolve(fields));
  } catch (thrown) {
    throw AllreduceError.at(
      "conflict",
      "challenge",
      msg`it checks P = ${ranks}, which its scenario rejects. ${toFailure(thrown).message}`,
    );
  }
}

function judged(report: Report, cases: Examination[], rules: Rules, sandbox: Sandbox): Report {
  const standings = (Object.entries(rules.par) as [Measure, string][]).map(([measure, expression]) => {
    const all = parResults(measure, expression, cases, sandbox);
    return (
      all.find(({ isMet }) => !isMet) ?? (all.find(({ ranks }) => ranks === report.case?.ranks) as ParResult)
    );
  });
  const missed = rules.requires.flatMap((requirement) =>
    cases
      .filter((each) => !each[requirement as "ordered" | "sameBits"])
      .slice(0, 1)
      .map(({ ranks }) => ({ requirement, ranks })),
  );
  const [lack] = [
    ...missed.map(
      ({ requirement, ranks }) => msg`with ${rankCount(ranks)} ${REQUIREMENTS[requirement].lack}`,
    ),
    ...standings
      .filter(({ isMet }) => !isMet)
      .map(
        ({ measure, ranks, value, par }) =>
          msg`with ${rankCount(ranks)} it takes ${amount(measure, value)}, and par is ${amount(measure, par)}`,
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
