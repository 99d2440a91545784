// `allreduce key` and `allreduce lesson`.

import { existsSync } from "node:fs";
import { published } from "../api/published.js";
import { AllreduceError } from "../core/errors.js";
import { csvOf } from "../export/csv-rows.js";
import * as format from "../format/index.js";
import { LESSONS } from "../lessons/built-in.js";
import { exercisesOf, NOT_SECRET } from "../lessons/exercises.js";
import { headOf, readLesson } from "../lessons/lesson.js";
import type { Arguments } from "./arguments.js";
import { checkFigures } from "./figures.js";
import { readText } from "./files.js";
import { toJson } from "./json.js";
import { remark } from "./output.js";
import { paragraphs, printable } from "./print.js";
import { readRoster } from "./roster.js";

const MOST_STUDENTS = 10_000;

function studentsOf({ operands, scenario: { roster, column } }: Arguments): string[] {
  const named = operands.map((name) => name.trim()).filter(Boolean);
  if (roster !== undefined) {
    const { names, notes } = readRoster(readText("roster", roster), column);
    if (names.length > MOST_STUDENTS)
      throw AllreduceError.at("limit", "roster", `the limit is ${MOST_STUDENTS.toLocaleString("en")} names.`);
    for (const note of notes) remark(`roster: ${note}`);
    return [...named, ...names];
  }
  const refuse = (why: string): AllreduceError => new AllreduceError("invalid-value", why);
  if (column !== undefined) throw refuse("--column needs --roster.");
  if (named.length === 0)
    throw refuse("key takes students' names, or --roster with a list or a table of them.");
  const file = named.find((name) => /\.(csv|tsv|txt|xlsx?)$/i.test(name));
  if (file) throw refuse(`${JSON.stringify(file)} looks like a file, not a name. Put --roster before it.`);
  return named;
}

export async function answerKey(given: Arguments, onProgress: (share: number) => void): Promise<string> {
  const [students, { switches }] = [studentsOf(given), given];
  const rows = [];
  for (const [done, student] of students.entries()) {
    onProgress(done / students.length);
    rows.push(...published(await exercisesOf(student)).map((exercise) => ({ student, ...exercise })));
  }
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

export async function lessonText({ operands: [name, ...rest], switches }: Arguments): Promise<string> {
  if (name === undefined || rest.length > 0)
    throw new AllreduceError("invalid-value", "lesson takes one lesson's name or file.");
  const isFile = !Object.hasOwn(LESSONS, name) && (existsSync(name) || /[./]|^-$/.test(name));
  const given = isFile ? readText("lesson", name) : name;
  const lesson = await readLesson(given);
  await checkFigures(lesson, headOf(given).refuse);
  const { title, text } = lesson;
  if (switches.json) return toJson({ title, text });
  return `# ${title}\n${text}`.trimEnd().split("\n").map(printable).join("\n");
}
