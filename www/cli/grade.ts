// `allreduce grade CHALLENGE FILES...`

import { existsSync } from "node:fs";
import { grade, type Report } from "../api/grade.js";
import { AllreduceError, toError } from "../core/errors.js";
import { capitalised, english, type Words } from "../core/msg.js";
import { csvOf } from "../export/csv-rows.js";
import { BUILT_IN, type Challenge, readChallenge } from "../tools/challenge.js";
import { totalOf } from "../tools/points.js";
import { amount, yardsticksOf } from "../tools/wording.js";
import type { Arguments } from "./arguments.js";
import { readText } from "./files.js";
import { type Entry, entriesOf } from "./grade-class.js";
import { type Outcome, writeGradescope } from "./grade-gradescope.js";
import { toJson } from "./json.js";
import { remark } from "./output.js";
import { paragraphs, printable, table } from "./print.js";

interface Grade {
  file: string;
  /** The file that was checked, where `file` is a student's folder. */
  main?: string;
  verdict: Outcome["verdict"];
  /** Null is no grade, rather than a zero. */
  points?: number | null;
  maxPoints?: number;
  steps: number | null;
  bytes: number | null;
  seconds: number | null;
  summary: string;
  /** Where the challenge has one, and the submission is correct. */
  record?: Report["record"];
  /** Only Python has them. */
  warnings?: Report["warnings"];
}

const MEASURES = ["steps", "bytes", "seconds"] as const;

async function outcomeOf(challenge: string, entry: Entry): Promise<Outcome> {
  let work: Outcome["work"];
  try {
    work = entry.read();
    const report = await grade(challenge, work.text, { language: work.language, modules: work.modules });
    return { verdict: report.verdict, summary: english(report.summary), report, work };
  } catch (thrown) {
    const error = toError(thrown);
    if (["timeout", "worker-failed", "internal"].includes(error.code))
      return { verdict: "ungraded", summary: error.message, work };
    // A fault of the challenge is nobody's grade.
    if (!["file", "program", "python"].includes(error.key ?? "")) throw error;
    return { verdict: "error", summary: english(capitalised(error.reason)), work };
  }
}

function gradeOf(file: string, { verdict, summary, report, work }: Outcome, { points }: Challenge): Grade {
  const { steps = null, bytes = null, seconds = null } = report?.case?.score ?? {};
  return {
    file,
    ...(work && work.path !== file && { main: work.path }),
    verdict,
    ...(points && {
      points: verdict === "ungraded" ? null : (report?.points ?? 0),
      maxPoints: totalOf(points),
    }),
    steps,
    bytes,
    seconds,
    summary,
    ...(report?.record && { record: report.record }),
    ...(work?.language === "python" && { warnings: report?.warnings ?? [] }),
  };
}

export async function gradeAll({
  operands: [name = "", ...paths],
  scenario: { format: asked, gradescope },
  switches,
}: Arguments): Promise<string> {
  const layout = switches.json ? "json" : switches.csv ? "csv" : (asked ?? "table");
  if (asked !== undefined && asked !== layout)
    throw new AllreduceError("conflict", `Give --format or --${layout}, not both.`);
  const usage = new AllreduceError(
    "invalid-value",
    `grade takes a challenge, at least one file, and --csv or --json. The challenge is a file or one of: ${Object.keys(BUILT_IN).join(", ")}.`,
  );
  if (paths.length === 0 || !["table", "csv", "json"].includes(layout)) throw usage;
  if (gradescope !== undefined && paths.length > 1)
    throw new AllreduceError("conflict", "--gradescope is for one student. Give one file or one folder.");
  const text =
    Object.hasOwn(BUILT_IN, name) || !(existsSync(name) || /[./]/.test(name))
      ? name
      : readText("challenge", name);
  const challenge = readChallenge(text);
  const entries = entriesOf(paths, challenge, switches.oneStudent || gradescope !== undefined);
  if (entries.length === 0) throw usage;
  const grades: Grade[] = [];
  let yardsticks: Words[][] = [];
  for (const entry of entries) {
    const outcome = await outcomeOf(text, entry);
    if (outcome.report?.record)
      yardsticks = yardsticksOf(outcome.report).map(([title, time]) => [title, amount("seconds", time)]);
    grades.push(gradeOf(entry.file, outcome, challenge));
    remark(`[${grades.length}/${entries.length}] ${entry.file}: ${outcome.verdict}`);
    if (gradescope !== undefined) writeGradescope(gradescope, outcome, challenge);
  }
  const passed = grades.filter(({ verdict }) => verdict === "passed").length;
  if (passed < grades.length) process.exitCode = 1;
  if (layout === "json") return toJson(grades);
  const pointColumns = challenge.points ? (["points", "maxPoints"] as const) : [];
  const columns = ["file", "verdict", ...pointColumns, ...MEASURES, "summary"] as const;
  if (layout === "csv")
    return csvOf([[...columns], ...grades.map((each) => columns.map((column) => each[column]))]).trimEnd();
  const rows = grades.map((each) =>
    columns.map((column) => {
      const [value, measure] = [each[column] ?? "", MEASURES.find((name) => name === column)];
      return typeof value === "number" && measure ? amount(measure, value) : String(value);
    }),
  );
  return paragraphs(
    `${printable(challenge.title)}: ${passed} of ${grades.length} passed`,
    table([[...columns], ...rows]),
    table(yardsticks),
  );
}
