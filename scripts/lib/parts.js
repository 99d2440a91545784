// Bundles the element as classic scripts: a main one, and one for each `import()` in its source.
//
// Classic scripts load from any origin without CORS headers, and from a file. esbuild only splits ES
// modules, so here a part gets the modules that the main script has from a table that it is called with.
import { createHash } from "node:crypto";
import { join, relative } from "node:path";
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { build } from "esbuild";
import { root } from "./shell.js";

/** @typedef {import("esbuild").BuildOptions} Options */
/** @typedef {import("esbuild").Plugin} Plugin */
/** @typedef {import("esbuild").OnResolveResult} Resolved */

const ENTRY = "www/element/define.ts";
const LOADER = "www/element/parts.ts";

/** The parts that use the modules of the part that loads them. CodeMirror does not work with a second copy of itself. */
const LENDERS = { "www/lab/python/index.ts": "www/lab/index.ts" };

/**
 * The modules of the main script that each part has its own copy of, so that what only parts use of them stays out
 * of the main script. They must keep no state, and export nothing that is compared by identity.
 */
const COPIED = [
  "node_modules/lit-html/directive-helpers.js",
  "node_modules/lit/directive-helpers.js",
  "www/format/",
  "www/model/written.ts",
  "www/styles/palette.ts",
  "www/views/cell.ts",
  "www/views/wires.ts",
  "www/workers/protocol.ts",
];

/** @typedef {[file: string, names: string[]][]} Table */

const IN_MEMORY = /** @type {const} */ ({ format: "esm", write: false });

/** A part is called after its path: www/lab/index.ts is `lab`, and www/tools/client.ts is `tools-client`. */
const nameOf = (/** @type {string} */ path) =>
  path.replace(/^www\/|(\/index)?\.\w+$/g, "").replaceAll("/", "-");
const fileOf = (/** @type {string} */ name) => `allreduce-playground-${name}.js`;

/** @type {(path: string, code: string) => Resolved} */
const generated = (path, code) => ({ path, namespace: "seam", pluginData: code });

/**
 * Turns each `import()` of a part into a call of the loader. `replace` may stand in for any other file.
 * @type {(entries: string[], replace: (file: string) => Resolved | undefined, modules?: Record<string, string>, loans?: Map<string, Table>) => Plugin}
 */
const seams = (entries, replace, modules = {}, loans = new Map()) => ({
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
      const loan = loans.get(file);
      // A module that exports `then` is awaited as a promise.
      const then = `(ok, fail) => loadPart("${nameOf(file)}"${loan ? `, ${valuesOf(loan)}` : ""}).then(ok, fail)`;
      const imports = `${importsFor(loan ?? [])} import { loadPart } from "./${LOADER}";`;
      return generated(file, `${imports} export const then = ${then};`);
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
  const modulesOf = (/** @type {string} */ entry) => {
    const modules = new Set([entry]);
    for (const file of modules)
      for (const { path, kind } of importsOf(file)) if (kind !== "dynamic-import") modules.add(path);
    return modules;
  };
  const main = modulesOf(ENTRY);
  const lazy = Object.keys(metafile.inputs)
    .flatMap(importsOf)
    .filter(({ kind, path }) => kind === "dynamic-import" && path.startsWith("www/"))
    .map(({ path }) => path);
  return {
    modulesOf,
    entries: [...new Set(lazy.filter((path) => !main.has(path)))],
    main: [...main].filter((path) => !["inlined:", ...COPIED].some((start) => path.startsWith(start))),
    /** Modules of the main script that an `import()` names too. */
    whole: lazy.filter((path) => main.has(path)),
    digest: createHash("sha256")
      .update(outputFiles?.[0]?.contents ?? "")
      .digest("hex")
      .slice(0, 8),
  };
}

/**
 * The names that the parts, or only some `importers`, import from each of the modules `main`, with `*` for all.
 * @type {(options: Options, entries: string[], main: string[], importers?: string[]) => Promise<Map<string, Set<string>>>}
 */
async function importedNames(options, entries, main, importers = entries) {
  const plugins = [
    seams(entries, (file) => (main.includes(file) ? { path: file, external: true } : undefined)),
    ...(options.plugins ?? []),
  ];
  const { outputFiles = [] } = await build({
    ...options,
    ...IN_MEMORY,
    plugins,
    entryPoints: importers,
    outdir: "dist",
    // Minified names are reused in inner scopes.
    minify: false,
  });
  /** @type {Map<string, Set<string>>} */
  const names = new Map();
  for (const { text } of outputFiles) {
    const tree = parse(text, { ecmaVersion: "latest", sourceType: "module" });
    for (const node of tree.body) {
      if (!("source" in node) || !node.source) continue;
      const used =
        node.type === "ImportDeclaration" ? node.specifiers.flatMap((each) => namesIn(tree, each)) : ["*"];
      const file = String(node.source.value);
      names.set(file, new Set([...(names.get(file) ?? []), ...used]));
    }
  }
  return names;
}

/**
 * The name that is imported, or the members of a namespace that are read.
 * @param {import("acorn").Program} tree
 * @param {import("acorn").ImportDeclaration["specifiers"][number]} specifier
 */
function namesIn(tree, specifier) {
  if (specifier.type === "ImportDefaultSpecifier") return ["default"];
  if (specifier.type === "ImportSpecifier")
    return ["name" in specifier.imported ? specifier.imported.name : "*"];
  /** @type {string[]} */
  const members = [];
  ancestor(tree, {
    Identifier({ name }, _, path) {
      if (name !== specifier.local.name) return;
      const use = /** @type {import("acorn").AnyNode} */ (path.at(-2));
      const isMember = use.type === "MemberExpression" && !use.computed;
      members.push(isMember && "name" in use.property ? use.property.name : "*");
    },
  });
  return members;
}

/** @type {(imported: Map<string, Set<string>>) => Table} */
const tableOf = (imported) =>
  [...imported.keys()].sort().map((file) => [file, [...(imported.get(file) ?? [])].sort()]);

/** @type {(table: Table) => string} */
const importsFor = (table) =>
  table.map(([file], index) => `import * as m${index} from "./${file}";`).join("");

/**
 * Each module as a list of values in the order of their names, which saves spelling those.
 * @type {(table: Table) => string}
 */
const valuesOf = (table) =>
  `[${table.map(([, names], index) => (names.includes("*") ? `m${index}` : `[${names.map((name) => `m${index}.${name}`)}]`))}]`;

/**
 * The module that hands the loader what the parts import, so that the rest can be left out.
 * @type {(shared: Table) => string}
 */
const sharing = (shared) =>
  `${importsFor(shared)} import { share } from "./${LOADER}"; share(() => ${valuesOf(shared)});`;

/**
 * What stands in a part for a module, if it is in a table whose values the part gets as `variable`.
 * @type {(file: string, table: Table, variable: string) => Resolved | undefined}
 */
function lookUp(file, table, variable) {
  const index = table.findIndex(([own]) => own === file);
  const names = table[index]?.[1];
  if (!names) return undefined;
  const code = names.includes("*")
    ? `module.exports = ${variable}[${index}];`
    : `const [${names.map((name) => `$${name}`)}] = ${variable}[${index}]; export {${names.map((name) => `$${name} as ${name}`)}};`;
  return generated(file, code);
}

/**
 * Writes the element's scripts into dist/, and gives the files of its parts.
 * @param {Options} options
 * @param {string[]} others The names of scripts that are written elsewhere, and that `runScript` is to find too.
 */
export async function bundleElement(options, others) {
  const { entries, main, whole, digest, modulesOf } = await survey(options);
  const names = entries.map(nameOf);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new Error(`Two parts would be written to ${fileOf(twice)}. Rename one of their files.`);
  const imported = await importedNames(options, entries, [...main, LOADER]);
  for (const file of whole) imported.set(file, new Set("*"));
  const shared = tableOf(imported);
  /** @type {Map<string, Table>} */
  const loans = new Map();
  for (const [entry, lender] of Object.entries(LENDERS)) {
    const borrowed = await importedNames(options, entries, [...main, ...modulesOf(lender)], [entry]);
    loans.set(
      entry,
      tableOf(borrowed).filter(([file]) => !main.includes(file)),
    );
  }

  /** @type {(isModule: boolean) => Plugin} */
  const inMain = (isModule) =>
    seams(entries, () => undefined, {
      // The wasm and its decoder go first, because gzip finds no repeats in the code across them.
      "inlined:main": `import "inlined:wasm"; import "inlined:xz-decoder"; import "inlined:shared"; import "./${ENTRY}";`,
      "inlined:shared": sharing(shared),
      "inlined:parts": `export const digest = "${digest}", moduleAddress = ${isModule ? "import.meta.url" : '""'};
        export const importers = {${isModule ? [...names, ...others].map((name) => `"${name}": () => import("./${fileOf(name)}")`) : ""}};`,
    });
  /** @type {(entry: string) => Plugin} */
  const inPart = (entry) =>
    seams(
      entries,
      (file) => lookUp(file, shared, "SHARED") ?? lookUp(file, loans.get(entry) ?? [], "LENT"),
      {},
      loans,
    );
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
      write(inPart(entry), entry, fileOf(nameOf(entry)), {
        format: "iife",
        globalName: "PART",
        // Code that is left out of a part may name members that were not handed over.
        logOverride: { ...options.logOverride, "import-is-undefined": "silent" },
        banner: {
          js: `(globalThis.allreducePlaygroundParts??={})["${nameOf(entry)} ${digest}"]=(SHARED,LENT)=>{`,
        },
        footer: { js: "return PART};" },
      }),
    ),
  ]);
  return names.map(fileOf);
}
