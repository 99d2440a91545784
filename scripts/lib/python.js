// Puts Python into dist/: an image that scripts/python makes, in pieces. It imports no npm package.
//
// The pieces are scripts, like the element's parts, because those load from any origin without CORS headers.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mustAlongside, root } from "./shell.js";

/** @typedef {{ digest: string, pieces: string[], licences: string }} Packed */

const CACHE = join(root, ".cache", "python");

function digestOfSources() {
  const inside = ["scripts/python", "www/python"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(py|js|txt|wat)$/.test(name))
      .map((name) => `${folder}/${name}`),
  );
  const hash = createHash("sha256");
  for (const path of [
    ...inside.sort(),
    "scripts/lib/wheel.js",
    "www/python/image.ts",
    "node_modules/pyodide/package.json",
  ])
    hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  return hash.digest("hex").slice(0, 16);
}

/**
 * The image, made afresh if anything that it is made from has changed.
 * @returns {Promise<Packed>}
 */
export async function pythonImage() {
  const file = join(CACHE, `${digestOfSources()}.json`);
  if (!existsSync(file)) {
    rmSync(CACHE, { recursive: true, force: true });
    mkdirSync(CACHE, { recursive: true });
    await mustAlongside(process.execPath, ["scripts/python/image.js", file]);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** @param {Packed} image */
const scriptsOf = ({ digest, pieces }) =>
  pieces.map((piece, index) => {
    const name = `python-${index + 1}`;
    return { name, piece, key: `${name} ${digest}`, file: `allreduce-playground-${name}.js` };
  });

/**
 * Writes the scripts, and gives their names.
 * @param {Packed} image
 */
export const writePython = (image) =>
  scriptsOf(image).map(({ name, piece, key, file }) => {
    writeFileSync(
      join(root, "dist", file),
      `(globalThis.allreducePlaygroundParts??={})["${key}"]=()=>"${piece}";\n`,
    );
    return name;
  });

/**
 * Serves `inlined:python`, which runs the scripts with the element's loader or with `import()`.
 * @type {(image: Packed, how: "element" | "import") => import("esbuild").Plugin}
 */
export const pythonLoader = (image, how) => ({
  name: "python",
  setup(plugin) {
    const scripts = scriptsOf(image).map(({ name, key, file }) => {
      const run = how === "element" ? `runScript("${name}", "${image.digest}")` : `import("./${file}")`;
      return `{ key: "${key}", file: "${file}", run: () => ${run} }`;
    });
    const contents = `${how === "element" ? 'import { runScript, scriptAddress } from "./www/element/parts.ts";' : ""}
      export const scripts = [${scripts}], isAlone = ${how === "element" && "!scriptAddress"};`;
    plugin.onResolve({ filter: /^inlined:python$/ }, ({ path }) => ({ path, namespace: "python" }));
    plugin.onResolve({ filter: /^\.\/allreduce-playground-python-/ }, ({ path }) => ({
      path,
      external: true,
    }));
    plugin.onLoad({ filter: /./, namespace: "python" }, () => ({ contents, resolveDir: root }));
  },
});
