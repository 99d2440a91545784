// Reads a folder that a student has filled: within bounds, and nothing outside it.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { AllreduceError } from "../core/errors.js";
import { decode } from "../files.js";

const MOST_ENTRIES = 10_000;
const LARGEST_SOURCE = 2 ** 20;
const IGNORED = /^(\.|node_modules|(__pycache__|__MACOSX|site-packages|venv)$)/;

/** A student's own error. */
export const fault = (why: string): AllreduceError => AllreduceError.at("invalid-value", "file", why);

/** Runs a call on the file system, whose failure is then the student's. */
function attempt<Result>(path: string, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw fault(`${JSON.stringify(path)} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isWithin(root: string, path: string): boolean {
  const way = attempt(path, () => relative(realpathSync(root), realpathSync(path)));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** `path`, if no link takes it out of `root`. */
export function confined(root: string, path: string): string {
  if (isWithin(root, path)) return path;
  throw fault(`${JSON.stringify(path)} is a link that leads out of its folder, so it is not read.`);
}

/** `path`, if it is also a file that ends, as a pipe does not. */
export function plainFile(root: string, path: string): string {
  if (statSync(confined(root, path)).isFile()) return path;
  throw fault(`${JSON.stringify(path)} is not a plain file.`);
}

/** The names in a folder, without hidden files, caches and virtual environments. */
export function namesIn(folder: string): string[] {
  const isEnvironment = (name: string): boolean =>
    ["pyvenv.cfg", "conda-meta"].some((mark) => existsSync(join(folder, name, mark)));
  return attempt(folder, () => readdirSync(folder))
    .filter((name) => !IGNORED.test(name) && !isEnvironment(name))
    .sort();
}

/** The files under `folder`, at any depth. It enters no link that leaves `root` or leads back up. */
export function filesUnder(root: string, folder = root): string[] {
  const [files, folders]: [string[], string[]] = [[], [folder]];
  for (const each of folders)
    for (const name of namesIn(each)) {
      const path = join(each, name);
      if (!isFolder(path)) files.push(path);
      else if (isWithin(root, path) && !isWithin(path, each)) folders.push(path);
      if (files.length + folders.length > MOST_ENTRIES)
        throw fault(`${JSON.stringify(folder)} has more than 10,000 files and folders.`);
    }
  return files.sort();
}

/** The text of a source file, which may be empty. */
export function readSource(root: string, path: string): string {
  if (statSync(plainFile(root, path)).size > LARGEST_SOURCE)
    throw fault(`the file ${JSON.stringify(path)} is larger than 1 MiB.`);
  return decode(attempt(path, () => readFileSync(path)));
}
