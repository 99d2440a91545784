import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** An error whose message says all that the user needs, so no stack is printed. */
export class Stop extends Error {}

/**
 * Runs a program in the project's root and says whether it succeeded.
 * Its output goes to standard error, because `npm pack` prints its result on standard output.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function attempt(program, args, options = {}) {
  const shell = process.platform === "win32" && program === "npm";
  return spawnSync(program, args, { cwd: root, stdio: ["inherit", 2, 2], shell, ...options }).status === 0;
}

/** @type {(...call: Parameters<typeof attempt>) => void} */
export function must(program, args, options) {
  if (!attempt(program, args, options)) throw new Stop(`This failed: ${[program, ...args].join(" ")}`);
}

/**
 * As `must`, while other work goes on.
 * @type {(program: string, args: string[]) => Promise<void>}
 */
export async function mustAlongside(program, args) {
  const [status] = await once(spawn(program, args, { cwd: root, stdio: ["ignore", 2, 2] }), "close");
  if (status !== 0) throw new Stop(`This failed: ${[program, ...args].join(" ")}`);
}

/**
 * What a program prints; nothing if it cannot run.
 * @param {string} program
 * @param {string[]} args
 */
export function printed(program, args) {
  return spawnSync(program, args, { cwd: root, encoding: "utf8" }).stdout?.trim() ?? "";
}

/**
 * The first of some programs that is on PATH.
 * @param {string[]} names
 */
export function onPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const suffix = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(isExecutable);
}

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The command line of an installed npm package's program.
 * @param {string} path Its script, within node_modules.
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export function nodeTool(path, args) {
  return [process.execPath, [join(root, "node_modules", path), ...args]];
}

/** @param {() => Promise<void>} script */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    console.error(error instanceof Stop ? `\n${error.message}` : error);
    process.exitCode = 1;
  }
}
