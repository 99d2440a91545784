// Bundles the element as classic scripts: a main one, and one for each `import()` in its source.
//
// Classic scripts load from any origin without CORS headers, and from a file. esbuild only splits ES
// modules, so here a part gets the modules that the main script has from a table that it is called with.
import { createHash } from "node:crypto";
import { join, relative } from "node:path";
import { parse } from "acorn";
import { build } from "esbuild";
import { root } from "./shell.js";

/** @typedef {import("esbuild").BuildOptions} Options */
/** @typedef {import("esbuild").Plugin} Plugin */
/** @typedef {import("esbuild").OnResolveResult} Resolved */

const ENTRY = "www/element/define.ts";
const LOADER = "www/element/parts.ts";

const IN_MEMORY = /** @type {const} */ ({ format: "esm", write: false });

/** A part is called after its path: www/lab/index.ts is `lab`, and www/tools/client.ts is `tools-client`. */
const nameOf = (/** @type {string} */ path) =>
  path.replace(/^www\/|(\/index)?\.\w+$/g, "").replaceAll("/", "-");
export const fileOf = (/** @type {string} */ name) => `allreduce-playground-${name}.js`;

/** @type {(path: string, code: string) => Resolved} */
const generated = (path, code) => ({ path, namespace: "seam", pluginData: code });

/**
 * Turns each `import()` of a part into a call of the loader. `replace` may stand in for any other file.
 * @type {(entries: string[], replace: (file: string) => Resolved | undefined, modules?: Record<string, string>) => Plugin}
 */
const seams = (entries, replace, modules = {}) => ({
  name: "seams",
  setup(plugin) {
    plugin.onResolve({ filter: /^inlined:/ }, ({ path }) =>
      modules[path] ? generated(path, modules[path]) : undefined,
    );
    plugin.onResolve({ filter: /^\.\/allreduce-playground-/ }, ({ path }) => ({ path, external: true }));
    plugin.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === seams || path.startsWith("inlined:") || kind === "entry-point") return undefined;
      const found = await plugin.resolve(path, { kind, resolveDir, importer, pluginData: seams });
      const file = relative(root, found.path).replaceAll("\\", "/");
      if (kind !== "dynamic-import" || !entries.includes(file)) return replace(file);
      // A module that exports `then` is awaited as a promise.
      const then = `(ok, fail) => loadPart("${nameOf(file)}").then(ok, fail)`;
      return generated(file, `import { loadPart } from "./${LOADER}"; export const then = ${then};`);
    });
    plugin.onLoad({ filter: /./, namespace: "seam" }, ({ pluginData }) => ({
      contents: pluginData,
      resolveDir: root,
    }));
  },
});

/**
 * The entries of the parts, the modules of the main script, and a digest of it all.
 * @param {Options} options
 */
async function survey(options) {
  const plugins = [
    {
      name: "no-table",
      setup: (/** @type {import("esbuild").PluginBuild} */ plugin) =>
        plugin.onResolve({ filter: /^inlined:parts$/ }, () => ({ external: true })),
    },
    ...(options.plugins ?? []),
  ];
  const { metafile, outputFiles } = await build({
    ...options,
    ...IN_MEMORY,
    plugins,
    entryPoints: [ENTRY],
    metafile: true,
  });
  const importsOf = (/** @type {string} */ file) =>
    metafile.inputs[file]?.imports.filter(({ external }) => !external) ?? [];
  const main = new Set([ENTRY]);
  for (const file of main)
    for (const { path, kind } of importsOf(file)) if (kind !== "dynamic-import") main.add(path);
  const lazy = Object.keys(metafile.inputs)
    .flatMap(importsOf)
    .filter(({ kind, path }) => kind === "dynamic-import" && path.startsWith("www/"))
    .map(({ path }) => path);
  return {
    entries: [...new Set(lazy.filter((path) => !main.has(path)))],
    main: [...main].filter((path) => !path.startsWith("inlined:")),
    /** Modules of the main script that an `import()` names too. */
    whole: lazy.filter((path) => main.has(path)),
    digest: createHash("sha256")
      .update(outputFiles?.[0]?.contents ?? "")
      .digest("hex")
      .slice(0, 8),
  };
}

/**
 * The names that the parts import from each module of the main script, with `*` for all.
 * @type {(options: Options, entries: string[], main: string[]) => Promise<Map<string, Set<string>>>}
 */
async function importedNames(options, entries, main) {
  const plugins = [
    seams(entries, (file) => (main.includes(file) ? { path: file, external: true } : undefined)),
    ...(options.plugins ?? []),
  ];
  const { outputFiles = [] } = await build({
    ...options,
    ...IN_MEMORY,
    plugins,
    entryPoints: entries,
    outdir: "dist",
  });
  /** @type {Map<string, Set<string>>} */
  const names = new Map();
  for (const { text } of outputFiles)
    for (const node of parse(text, { ecmaVersion: "latest", sourceType: "module" }).body) {
      if (!("source" in node) || !node.source) continue;
      const used = node.type === "ImportDeclaration" ? node.specifiers.map(importedName) : ["*"];
      const file = String(node.source.value);
      names.set(file, new Set([...(names.get(file) ?? []), ...used]));
    }
  return names;
}

/** @param {import("acorn").ImportDeclaration["specifiers"][number]} specifier */
function importedName(specifier) {
  if (specifier.type === "ImportDefaultSpecifier") return "default";
  return specifier.type === "ImportSpecifier" && "name" in specifier.imported ? specifier.imported.name : "*";
}

/**
 * The module that hands the loader what the parts import. It names only that, so the rest can be left out.
 * @param {[file: string, names: Set<string>][]} shared
 */
function sharing(shared) {
  const objects = shared.map(([, names], index) =>
    names.has("*") ? `m${index}` : `{${[...names].sort().map((name) => `${name}: m${index}.${name}`)}}`,
  );
  return `${shared.map(([file], index) => `import * as m${index} from "./${file}";`).join("")}
    import { share } from "./${LOADER}"; share(() => [${objects}]);`;
}

/**
 * Writes the element's scripts into dist/, and gives the files of its parts.
 * @param {Options} options
 */
export async function bundleElement(options) {
  const { entries, main, whole, digest } = await survey(options);
  const names = entries.map(nameOf);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new Error(`Two parts would be written to ${fileOf(twice)}. Rename one of their files.`);
  const imported = await importedNames(options, entries, [...main, LOADER]);
  for (const file of whole) imported.set(file, new Set("*"));
  const shared = [...imported].sort(([one], [other]) => (one < other ? -1 : 1));

  /** @type {(isModule: boolean) => Plugin} */
  const inMain = (isModule) =>
    seams(entries, () => undefined, {
      // The Worker's script repeats the wasm's glue, which gzip only finds nearby.
      "inlined:main": `import "./pkg/core.js"; import "inlined:worker"; import "inlined:shared"; import "./${ENTRY}";`,
      "inlined:shared": sharing(shared),
      "inlined:parts": `export const digest = "${digest}", moduleAddress = ${isModule ? "import.meta.url" : '""'};
        export const importers = {${isModule ? names.map((name) => `"${name}": () => import("./${fileOf(name)}")`) : ""}};`,
    });
  const inPart = seams(entries, (file) => {
    const index = shared.findIndex(([own]) => own === file);
    // A CommonJS module's default export is the whole of it, and a text has no other.
    const lookUp = `module.exports = SHARED[${index}]${/\.m?[jt]s$/.test(file) ? "" : ".default"};`;
    return index < 0 ? undefined : generated(file, lookUp);
  });
  /** @type {(plugin: Plugin, entry: string, file: string, more: Options) => Promise<unknown>} */
  const write = (plugin, entry, file, more) =>
    build({
      ...options,
      plugins: [plugin, ...(options.plugins ?? [])],
      entryPoints: [entry],
      outfile: join("dist", file),
      ...more,
    });
  await Promise.all([
    write(inMain(false), "inlined:main", "allreduce-playground.js", { format: "iife" }),
    write(inMain(true), "inlined:main", "allreduce-playground.mjs", { format: "esm", define: {} }),
    ...entries.map((entry) =>
      write(inPart, entry, fileOf(nameOf(entry)), {
        format: "iife",
        globalName: "PART",
        banner: {
          js: `(globalThis.allreducePlaygroundParts??={})["${nameOf(entry)} ${digest}"]=(SHARED)=>{`,
        },
        footer: { js: "return PART};" },
      }),
    ),
  ]);
  return names.map(fileOf);
}
