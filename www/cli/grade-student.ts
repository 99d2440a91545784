// One student's work: which file is the main one, and the modules that it imports.
import { basename, dirname, join, relative, sep } from "node:path";
import type { Challenge } from "../tools/challenge.js";
import { KIND_OF, kindOfFile, type Language } from "../tools/report.js";
import { codeOf, pythonOf } from "../tools/source.js";
import { readText } from "./files.js";
import { confined, fault, filesUnder, isFolder, namesIn, plainFile, readSource } from "./grade-folder.js";

export interface Work {
  path: string;
  text: string;
  language: Language | undefined;
  modules?: Record<string, string>;
}

const MOST_SOURCES = 500;
const MOST_MODULE_TEXT = 2 ** 20;
const DEFINES_JAVASCRIPT = /\ballreduce\s*[(=]|^export default|\bexports\s*=/m;

export const isPython = (path: string): boolean => kindOfFile(path) === "python";
const stemOf = (path: string): string => basename(path).replace(/\.py$/, "");
const pathFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");
const namesOf = (text: string): string[] => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];

/** Every name on the lines that import, which is more than the modules but misses none. */
export function importedBy(python: string): Set<string> {
  const lines = python.replace(/\\\r?\n/g, " ").split(/[\r\n]/);
  return new Set(lines.filter((line) => line.includes("import")).flatMap(namesOf));
}

/** The text of a file, or nothing if it cannot be read. That is an error only once the file is needed. */
function peek(root: string, path: string): string {
  try {
    return readSource(root, path);
  } catch {
    return "";
  }
}

/** The Python files that define the entry point, or the most of what the calling lines use. */
export function pythonMains(root: string, files: string[], { calling }: Challenge): string[] {
  const sources = files.filter(isPython);
  if (sources.length > MOST_SOURCES) throw fault(`it has more than ${MOST_SOURCES} Python files.`);
  const used = calling && codeOf(calling).replace(/(\bdef +|\.)\w+/g, "");
  const wanted = new Set(used ? namesOf(used) : ["allreduce", "allreduce_inter"]);
  const imported = importedBy(calling ?? "");
  const read = sources.map((path) => ({ path, code: codeOf(pythonOf(peek(root, path))) }));
  const scored = read.map(({ path, code }) => {
    const defined = new Set(code.match(/(?<=^(?:def|class) {1,9})\w+/gm));
    const isAssigned = wanted.has("allreduce") && /^allreduce *=/m.test(code);
    const count = [...defined].filter((name) => wanted.has(name)).length;
    const score = (calling ? count : Math.min(count, 1)) || Number(isAssigned || imported.has(stemOf(path)));
    return { path, score, imports: importedBy(code) };
  });
  const most = Math.max(1, ...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => score === most);
  // One that another imports is its helper.
  const outer = best.filter(
    ({ path }) => !best.some((other) => other.path !== path && other.imports.has(stemOf(path))),
  );
  return (outer.length > 0 ? outer : best).map(({ path }) => path);
}

export function javascriptMains(root: string, files: string[]): string[] {
  return files.filter((path) => kindOfFile(path) === "program" && DEFINES_JAVASCRIPT.test(peek(root, path)));
}

/** The files with a name, nearest the top: an archive often adds a folder around them. */
function named(root: string, files: string[], file: string): string[] {
  const ending = (fold: (path: string) => string): string[] =>
    files.filter((path) => fold(`/${pathFrom(root, path)}`).endsWith(fold(`/${file}`)));
  const exact = ending(String);
  const found = exact.length > 0 ? exact : ending((path) => path.toLowerCase());
  const depths = found.map((path) => path.split(sep).length);
  const least = Math.min(...depths);
  return found.filter((_, index) => depths[index] === least);
}

function mainOf(root: string, all: string[], challenge: Challenge): string {
  const { file, language, calling } = challenge;
  const only = ([first, ...others]: string[]): string | undefined => {
    if (first === undefined || others.length === 0) return first;
    const shown = [first, ...others.slice(0, 4)].map((path) => pathFrom(root, path)).join(", ");
    throw fault(`${others.length + 1} files could be the main one: ${shown}. Hand in only one of them.`);
  };
  if (file) {
    const main = only(named(root, all, file));
    if (main) return main;
    throw fault(`the folder has no file ${file}.`);
  }
  const files = all.filter((path) => (language ? kindOfFile(path) === KIND_OF[language] : kindOfFile(path)));
  const main = only([...pythonMains(root, files, challenge), ...javascriptMains(root, files)]);
  if (main) return main;
  const schedules = files.filter((path) => kindOfFile(path) === "schedule");
  const programs = files.filter((path) => kindOfFile(path) !== "schedule");
  const [first] = programs;
  const isByHand = !first || challenge.starter.kind === "schedule";
  // A file that stands alone gets the check's own account of what it lacks.
  const sole = (isByHand && only(schedules)) || (programs.length === 1 && first);
  if (sole) return sole;
  if (!first) throw fault(`the folder has no ${language === "python" ? ".py file" : "program or schedule"}.`);
  for (const path of programs) readSource(root, path);
  throw fault(
    `none of its files defines ${calling ? "what the challenge's calling lines call" : "allreduce"}.`,
  );
}

interface Reach {
  isOwn?: (path: string) => boolean;
  /** Files in other folders, which a program may put on `sys.path`. */
  elsewhere?: string[];
}

/** The modules and packages that `python` imports, directly or not, from the nearest of `folders` that has each. */
export function modulesOf(
  python: string,
  root: string,
  folders: string[],
  { isOwn = () => true, elsewhere = [] }: Reach,
): Record<string, string> {
  const places = new Map(elsewhere.filter(isPython).map((path) => [basename(path), path]));
  for (const folder of folders.toReversed())
    for (const name of namesIn(folder)) places.set(name, join(folder, name));
  const [modules, wanted] = [new Map<string, string>(), importedBy(python)];
  let length = 0;
  // A set's iterator also visits what is added on the way.
  for (const name of wanted) {
    const [file, folder] = [places.get(`${name}.py`), places.get(name)];
    const inside =
      folder && isFolder(folder) && isOwn(folder) ? filesUnder(root, confined(root, folder)) : [];
    for (const path of [
      ...(file && isOwn(file) ? [file] : []),
      ...inside.filter((each) => each.endsWith(".py")),
    ]) {
      const text = pythonOf(readSource(root, path));
      const top = dirname(path === file ? path : (folder ?? ""));
      const key = pathFrom(folders.some((each) => !relative(each, top)) ? top : root, path);
      if (!modules.has(key)) length += text.length;
      modules.set(key, text);
      if (modules.size > MOST_SOURCES || length > MOST_MODULE_TEXT)
        throw fault(`the modules that it imports are more than ${MOST_SOURCES} files or 1 MiB.`);
      for (const each of importedBy(text)) wanted.add(each);
    }
  }
  return Object.fromEntries(modules);
}

/** A file by itself. Only a name that says Python or JavaScript fixes the language. */
export function fileWork(path: string): Work {
  const kind = kindOfFile(path);
  return { path, text: readText("file", path), language: kind && (kind === "python" ? kind : "javascript") };
}

export function folderWork(root: string, challenge: Challenge): Work {
  const files = filesUnder(root);
  const work = fileWork(plainFile(root, mainOf(root, files, challenge)));
  if (work.language !== "python") return work;
  const between = relative(root, dirname(work.path)).split(sep).filter(Boolean);
  const folders = [root, ...between.map((_, index) => join(root, ...between.slice(0, index + 1)))].reverse();
  const python = `${work.text}\n${challenge.calling ?? ""}`;
  return { ...work, modules: modulesOf(python, root, folders, { elsewhere: files }) };
}
