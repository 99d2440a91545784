// `allreduce grade CHALLENGE FILES...`

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { grade, type Report } from "../api/grade.js";
import { AllreduceError, toError } from "../core/errors.js";
import { capitalised, english } from "../core/msg.js";
import { csvOf } from "../export/csv-rows.js";
import { BUILT_IN, readChallenge } from "../tools/challenge.js";
import { amount } from "../tools/wording.js";
import type { Arguments } from "./arguments.js";
import { readText } from "./files.js";
import { toJson } from "./json.js";
import { remark } from "./output.js";
import { printable, table } from "./print.js";

interface Grade {
  file: string;
  verdict: Report["verdict"] | "ungraded";
  steps: number | null;
  bytes: number | null;
  seconds: number | null;
  summary: string;
}

const COLUMNS = ["file", "verdict", "steps", "bytes", "seconds", "summary"] as const;

/** A folder stands for the programs and schedules in it, at any depth. */
function filesIn(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).map(String);
  return names
    .filter((name) => /\.(m?js|json|xml)$/i.test(name) && !/(^|[\\/])(\.|node_modules)/.test(name))
    .sort()
    .map((name) => join(path, name));
}

async function gradeOne(challenge: string, file: string): Promise<Grade> {
  const blank = { file, verdict: "error" as const, steps: null, bytes: null, seconds: null };
  try {
    const { verdict, summary, case: found } = await grade(challenge, readText("file", file));
    const { steps = null, bytes = null, seconds = null } = found?.score ?? {};
    return { file, verdict, steps, bytes, seconds, summary: english(summary) };
  } catch (thrown) {
    const error = toError(thrown);
    if (error.code === "timeout") return { ...blank, verdict: "ungraded", summary: error.message };
    // A fault of the challenge is nobody's grade.
    if (error.code !== "internal" && !["file", "program"].includes(error.key ?? "")) throw error;
    return { ...blank, summary: english(capitalised(error.reason)) };
  }
}

export async function gradeAll({
  operands: [name = "", ...paths],
  scenario: { format: asked },
  switches,
}: Arguments): Promise<string> {
  const [files, layout] = [
    paths.flatMap(filesIn),
    switches.json ? "json" : switches.csv ? "csv" : (asked ?? "table"),
  ];
  if (asked !== undefined && asked !== layout)
    throw new AllreduceError("conflict", `Give --format or --${layout}, not both.`);
  if (files.length === 0 || !["table", "csv", "json"].includes(layout)) {
    const why = `grade takes a challenge, at least one file, and --csv or --json. The challenge is a file or one of: ${Object.keys(BUILT_IN).join(", ")}.`;
    throw new AllreduceError("invalid-value", why);
  }
  const challenge =
    Object.hasOwn(BUILT_IN, name) || !(existsSync(name) || /[./]/.test(name))
      ? name
      : readText("challenge", name);
  const { title } = readChallenge(challenge);
  const grades: Grade[] = [];
  for (const file of files) {
    grades.push(await gradeOne(challenge, file));
    remark(`[${grades.length}/${files.length}] ${file}: ${grades.at(-1)?.verdict}`);
  }
  const passed = grades.filter(({ verdict }) => verdict === "passed").length;
  if (passed < grades.length) process.exitCode = 1;
  if (layout === "json") return toJson(grades);
  if (layout === "csv")
    return csvOf([[...COLUMNS], ...grades.map((each) => COLUMNS.map((column) => each[column]))]).trimEnd();
  const rows = grades.map((each) =>
    COLUMNS.map((column) => {
      const value = each[column] ?? "";
      return typeof value === "number" ? amount(column as "steps", value) : value;
    }),
  );
  return `${printable(title)}: ${passed} of ${grades.length} passed\n\n${table([[...COLUMNS], ...rows])}`;
}
