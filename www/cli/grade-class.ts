// Which submissions the operands of `grade` stand for: one for each row of its table.
import { dirname, join, resolve, sep } from "node:path";
import type { Challenge } from "../tools/challenge.js";
import { kindOfFile } from "../tools/report.js";
import { confined, filesUnder, isFolder, namesIn, plainFile } from "./grade-folder.js";
import {
  fileWork,
  folderWork,
  importedBy,
  isPython,
  javascriptMains,
  modulesOf,
  pythonMains,
  type Work,
} from "./grade-student.js";
import { remark } from "./output.js";

export interface Entry {
  /** A file, or a student's folder. */
  file: string;
  /** Throws that student's error. */
  read(): Work;
}

/** A file in a class stands alone, so that nobody imports a classmate's. */
function fileEntry(root: string, file: string): Entry {
  const read = (): Work => {
    const work = fileWork(plainFile(root, file));
    const imported = isPython(file) ? importedBy(work.text) : new Set();
    const beside = imported.size > 0 && namesIn(root).find((name) => imported.has(name.replace(/\.py$/, "")));
    if (beside && join(root, beside) !== file)
      remark(`allreduce: ${file} cannot import ${beside}. If ${root} is one student's, add --one-student.`);
    return work;
  };
  return { file, read };
}

/** What a folder in a class holds. One that cannot be searched counts as a student's, whose row says why. */
function survey(root: string, folder: string, challenge: Challenge): { files: string[]; isStudent: boolean } {
  try {
    const files = filesUnder(confined(root, folder)).filter((path) => kindOfFile(path));
    return {
      files,
      isStudent: challenge.language !== "javascript" && pythonMains(folder, files, challenge).length > 0,
    };
  } catch {
    return { files: [], isStudent: true };
  }
}

/** Python is graded by the student's folder. JavaScript and schedules import nothing, so they are graded by the file. */
function classEntries(root: string, challenge: Challenge): Entry[] {
  const paths = namesIn(root).map((name) => join(root, name));
  const singles = paths.filter((path) => !isFolder(path) && kindOfFile(path));
  const folders = paths.filter(isFolder).map((folder) => ({ folder, ...survey(root, folder, challenge) }));
  const isFixed = Boolean(challenge.file ?? challenge.language);
  const hasPython =
    challenge.starter.kind === "python" ||
    singles.some(isPython) ||
    folders.some(({ files, isStudent }) => isStudent && files.length > 0);
  const inFolders = folders.flatMap(({ folder, files, isStudent }) => {
    const student = (own: Challenge): Entry => ({
      file: folder,
      read: () => folderWork(confined(root, folder), own),
    });
    const byFile = (some: string[]): Entry[] => some.map((path) => fileEntry(folder, path));
    const others = files.filter((path) => !isPython(path));
    if (challenge.file || challenge.language === "python") return student(challenge);
    if (isStudent)
      return [student({ ...challenge, language: "python" }), ...byFile(javascriptMains(folder, files))];
    if (others.length === 0) return isFixed || hasPython || files.length > 0 ? student(challenge) : [];
    // Among Python, a folder's JSON is more likely its settings than its answer.
    const isSettings =
      hasPython && files.some(isPython) && !others.some((path) => kindOfFile(path) === "program");
    return isSettings ? student(challenge) : byFile(others);
  });
  const keyOf = ({ file }: Entry): string => (isFolder(file) ? file + sep : file);
  return [...singles.map((path) => fileEntry(root, path)), ...inFolders]
    .map((entry) => ({ entry, key: keyOf(entry) }))
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    .map(({ entry }) => entry);
}

export function entriesOf(paths: string[], challenge: Challenge, isOneStudent: boolean): Entry[] {
  const named = new Set(paths.map((path) => resolve(path)));
  return paths.flatMap((file) => {
    if (isFolder(file))
      return isOneStudent ? { file, read: () => folderWork(file, challenge) } : classEntries(file, challenge);
    const read = (): Work => {
      const work = fileWork(file);
      if (work.language !== "python") return work;
      // As under Python itself, it imports what is beside it, except for the other submissions.
      const isOwn = (path: string): boolean => resolve(path) === resolve(file) || !named.has(resolve(path));
      const python = `${work.text}\n${challenge.calling ?? ""}`;
      return { ...work, modules: modulesOf(python, dirname(file), [dirname(file)], { isOwn }) };
    };
    return { file, read };
  });
}
