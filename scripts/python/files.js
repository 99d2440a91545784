// The files that Python has while the build starts it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { root } from "../lib/shell.js";
import { sources } from "../lib/text.js";
import { WHEEL } from "../lib/wheel.js";

/** Pyodide's bridge to JavaScript, and what NumPy has for building and testing itself. */
const LEFT_OUT =
  /^(_?pyodide\/|webbrowser|antigravity|numpy\/(f2py|_pyinstaller|conftest|_configtool))|\/tests\/|_tests\.|lapack_lite|\/_simd\./;

/** @type {(path: string, filter: (name: string) => boolean) => [string, Uint8Array][]} */
const unzipped = (path, filter) =>
  Object.entries(unzipSync(readFileSync(path), { filter: ({ name }) => filter(name) }));

/** The standard library, NumPy and our own, by their paths in one folder. */
export const libraryFiles = () => [
  ...[join(root, "node_modules/pyodide/python_stdlib.zip"), WHEEL].flatMap((path) =>
    unzipped(path, (name) => /\.(py|so)$/.test(name) && !LEFT_OUT.test(name)),
  ),
  ...sources("www/python", /\.py$/).map(
    ([path, code]) => /** @type {const} */ ([path.slice("www/python/".length), Buffer.from(code)]),
  ),
];

/** The licences of Pyodide, CPython and NumPy, and of what they include. */
export const licences = () =>
  [
    readFileSync(join(root, "scripts/python/licences.txt"), "utf8"),
    ...unzipped(WHEEL, (name) => name.includes(".dist-info/licenses/")).map(
      ([name, text]) => `${name.replace(".dist-info/licenses/", ": ")}\n\n${Buffer.from(text)}`,
    ),
  ].join("\n\n");
