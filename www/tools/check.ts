// Checks a submission for each number of ranks, from the smallest.

import * as core from "../../pkg/tools.js";
import { type ConventionKeys, withConventions } from "../conventions.js";
import { AllreduceError, toError, toFailure } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { capitalised, joined, msg, plural, type Words } from "../core/msg.js";
import type { Examination } from "../core/types.js";
import { judged } from "./par.js";
import { PythonChecker } from "./python.js";
import { type Report, type Rules, type Submission, scenarioIn } from "./report.js";
import { goalOf, type Runtimes } from "./resolve.js";
import { type Goal, Sandbox } from "./sandbox.js";
import { listOfRanks, rankCount } from "./wording.js";

const USUAL_RANKS = Array.from({ length: 17 }, (_, index) => index + 1);

/** The keys that name ranks, their data or their links, and so only hold for one number of ranks. */
const OF_ONE_SIZE = ["ranks", "ids", "inputs", "placement", "root", "slow", "cut", "late"];

/** Examines one program for one number of ranks after another. */
export interface Checker {
  /** The verdict, unless the program is not for so few ranks. It notes in `report` what else it finds. */
  examine(goal: Goal, fields: Fields, report: Report): Promise<Examination | undefined>;
  /** What the latest run printed. */
  readonly printed: Words[];
  /** Whether the latest error is in the program's text, and so holds for any number of ranks. */
  readonly isTextAtFault: boolean;
  /** The elements per rank at the latest error, if they matter. */
  readonly count?: number | null;
  /** Whether the latest error is a wrong result. */
  readonly isWrong?: boolean;
}

async function javaScriptChecker(text: string, quickjs: Runtimes["quickjs"]): Promise<Checker> {
  const sandbox = await Sandbox.open(quickjs);
  return {
    get printed() {
      return sandbox.printed;
    },
    get isTextAtFault() {
      return sandbox.isTextAtFault;
    },
    async examine(goal, fields) {
      const found = core.examine(sandbox.record(text, goal), fields);
      if (found.score) return found;
      try {
        const traced = core.examine((await Sandbox.open(quickjs)).record(text, goal, true), fields);
        // A rank that does nothing has no operation to point at.
        const heading =
          text.split("\n").findIndex((line) => /\ballreduce\s*[(=]|^export default|exports\s*=/.test(line)) +
          1;
        for (const finding of traced.findings) finding.line ??= heading || null;
        return traced.score ? found : traced;
      } catch (thrown) {
        if (toError(thrown).code === "internal") throw toError(thrown);
        // Tracing took it past a limit, so its problems have no lines.
        return found;
      }
    },
  };
}

const andElements = (count: number | null = null): Words =>
  count === null ? "" : msg` and ${plural(count, "{0} element", "{0} elements")}`;

export async function check(
  submission: Submission,
  rules: Rules,
  { quickjs, python }: Runtimes,
  conventions: ConventionKeys = {},
): Promise<Report> {
  const { kind, text } = submission;
  const fields = scenarioIn(rules);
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
  const wanted = rules.ranks ?? (kind === "schedule" ? [] : USUAL_RANKS);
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
  const checker =
    kind === "schedule"
      ? undefined
      : kind === "python"
        ? await PythonChecker.open(submission, rules, python)
        : await javaScriptChecker(text, quickjs);
  let size = goal.size;
  const goalAt = (ranks: number): Goal => ({ ...goal, size: ranks, root: Math.min(goal.root, ranks - 1) });
  /** Homework often assumes a power of two, and its author should hear that nothing else is wrong. */
  const tryPowersOfTwo = async (): Promise<void> => {
    const powers = report.ranks.filter((each) => Number.isInteger(Math.log2(each)));
    const larger = powers.filter((each) => each > size);
    if (kind !== "python" || powers.includes(size) || larger.length === 0) return;
    for (const each of larger) {
      const aside = { ...report, warnings: [], missed: [] };
      if (!(await checker?.examine(goalAt(each), at(each), aside).catch(() => {}))?.score) return;
    }
    const why = msg`it is right for ${listOfRanks(powers)}, so it seems to assume a power of two`;
    report.warnings.push({ line: null, why });
  };
  try {
    if (!checker) {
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
    for (size of checker ? [...report.ranks] : []) {
      const found = await checker?.examine(goalAt(size), at(size), report);
      if (!found) {
        report.ranks.splice(report.ranks.indexOf(size), 1);
        continue;
      }
      cases.push(found);
      if (!found.score || size === goal.size) report.printed = { ranks: size, lines: checker?.printed ?? [] };
      if (!found.score) break;
    }
    if (cases.length === 0)
      throw AllreduceError.at("conflict", "ranks", msg`two groups need 2 or more ranks.`);
  } catch (thrown) {
    const error = toFailure(thrown);
    if (error.code === "internal") throw toError(error);
    if (kind === "schedule" && rules.ranks && ["ranks", "collective", "root"].includes(error.key ?? "")) {
      const own = mismatch(text, goal) ?? error.reason;
      error.reason = msg`${own}, and this challenge is ${goal.collective} on ${rankCount(size)}.`;
      error.message = error.reason;
    }
    const isAboutSize = checker && !checker.isTextAtFault;
    const summary = capitalised(
      isAboutSize
        ? msg`with ${joined([rankCount(size), andElements(checker.count)], "")}, ${error.reason}`
        : error.reason,
    );
    const verdict = checker?.isWrong ? "wrong" : "error";
    const printed = { ranks: size, lines: checker?.printed ?? [] };
    if (checker?.count) await tryPowersOfTwo();
    return { ...report, verdict, error, summary, printed };
  }
  const wrong = cases.find(({ score }) => !score);
  if (wrong) {
    const [{ problem, line } = { problem: null, line: null }] = wrong.findings;
    const summary = msg`Wrong with ${rankCount(wrong.ranks)}${andElements(wrong.count)}${line ? msg`, at line ${line}` : ""}: ${problem?.message ?? ""}.`;
    await tryPowersOfTwo();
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
