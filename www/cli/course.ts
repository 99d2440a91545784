// `allreduce key` and `allreduce lesson`.
import { existsSync } from "node:fs";
import { AllreduceError } from "../core/errors.js";
import { csvOf } from "../export/csv-rows.js";
import * as format from "../format/index.js";
import { LESSONS } from "../lessons/built-in.js";
import { exercisesOf, NOT_SECRET } from "../lessons/exercises.js";
import { readLesson } from "../lessons/lesson.js";
import type { Arguments } from "./arguments.js";
import { readText } from "./files.js";
import { toJson } from "./json.js";
import { paragraphs, printable } from "./print.js";

export async function answerKey({
  operands,
  scenario: { roster, student: named, ...others },
  switches,
}: Arguments): Promise<string> {
  const listed = roster === undefined ? [] : readText("roster", roster).split(/[\r\n]+/);
  const students = [...operands, named ?? "", ...listed].map((name) => name.trim()).filter(Boolean);
  if (students.length === 0 || Object.keys(others).length > 0)
    throw new AllreduceError(
      "invalid-value",
      "key takes students' names, or --roster with a file that has one on each line.",
    );
  const rows = [];
  for (const student of students)
    rows.push(...(await exercisesOf(student)).map((exercise) => ({ student, ...exercise })));
  if (switches.json) return toJson(rows);
  const columns = ["student", "kind", "answer", "unit", "question", "working"] as const;
  if (switches.csv)
    return csvOf([[...columns], ...rows.map((row) => columns.map((column) => row[column]))]).trimEnd();
  const entries = rows.map(({ student, kind, answer, unit, question, working }) =>
    [
      `${printable(student)}, ${kind}: ${format.significant(answer, unit ? 4 : 9)} ${unit}`.trimEnd(),
      question,
      working,
    ].join("\n  "),
  );
  return paragraphs(...entries, NOT_SECRET);
}

export async function lessonText({ operands: [name = "", ...rest], scenario }: Arguments): Promise<string> {
  if (rest.length > 0 || Object.keys(scenario).length > 0)
    throw new AllreduceError("invalid-value", "lesson takes one lesson's name or file.");
  const isFile = !Object.hasOwn(LESSONS, name) && (existsSync(name) || /[./]|^-$/.test(name));
  const { title, text } = await readLesson(isFile ? readText("lesson", name) : name, () => {});
  return `# ${title}\n${text}`.trimEnd().split("\n").map(printable).join("\n");
}
