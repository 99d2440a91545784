// Bundles the element as classic scripts: a main one, and one for each `import()` in its source.
//
// Classic scripts load from any origin without CORS headers, and from a file. esbuild only splits ES
// modules, so here a part gets the modules that the main script has from a table that it is called with.
import { createHash } from "node:crypto";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { root } from "./shell.js";

/** @typedef {import("esbuild").BuildOptions} Options */
/** @typedef {import("esbuild").Plugin} Plugin */

const ENTRY = "www/element/define.ts";
const LOADER = "www/element/parts.ts";

/** A part is called after its path: www/lab/index.ts is `lab`, and www/tools/client.ts is `tools-client`. */
const nameOf = (/** @type {string} */ path) =>
  path.replace(/^www\/|(\/index)?\.\w+$/g, "").replaceAll("/", "-");
export const fileOf = (/** @type {string} */ name) => `allreduce-playground-${name}.js`;

/**
 * Turns each `import()` of a part into a call of the loader, and the modules in `shared` into look-ups.
 * @type {(entries: string[], shared: string[], table: string) => Plugin}
 */
const seams = (entries, shared, table) => ({
  name: "seams",
  setup(plugin) {
    plugin.onResolve({ filter: /^inlined:parts$/ }, () => ({
      path: "table",
      namespace: "seam",
      pluginData: table,
    }));
    plugin.onResolve({ filter: /^\.\/allreduce-playground-/ }, ({ path }) => ({ path, external: true }));
    plugin.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === seams || path.startsWith("inlined:") || kind === "entry-point") return undefined;
      const found = await plugin.resolve(path, { kind, resolveDir, importer, pluginData: seams });
      const file = relative(root, found.path).replaceAll("\\", "/");
      const name = JSON.stringify(nameOf(file));
      // A module that exports `then` is awaited as a promise.
      const lazy = `import { loadPart } from "./${LOADER}"; export const then = (ok, fail) => loadPart(${name}).then(ok, fail);`;
      if (kind === "dynamic-import" && entries.includes(file))
        return { path: file, namespace: "seam", pluginData: lazy };
      // A CommonJS module's default export is the whole of it, and a text has no other.
      const lookUp = `module.exports = SHARED[${shared.indexOf(file)}]${/\.m?[jt]s$/.test(file) ? "" : ".default"};`;
      return shared.includes(file) ? { path: file, namespace: "seam", pluginData: lookUp } : undefined;
    });
    plugin.onLoad({ filter: /./, namespace: "seam" }, ({ pluginData }) => ({
      contents: pluginData,
      resolveDir: root,
    }));
  },
});

/**
 * The entries of the parts, the modules of the main script that they import, and a digest of it all.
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
    plugins,
    entryPoints: [ENTRY],
    format: "esm",
    metafile: true,
    write: false,
  });
  const importsOf = (/** @type {string} */ file) =>
    metafile.inputs[file]?.imports.filter(({ external }) => !external) ?? [];
  const main = new Set([ENTRY]);
  for (const file of main)
    for (const { path, kind } of importsOf(file)) if (kind !== "dynamic-import") main.add(path);
  const all = Object.keys(metafile.inputs);
  const entries = all
    .flatMap(importsOf)
    .filter(({ kind, path }) => kind === "dynamic-import" && path.startsWith("www/") && !main.has(path));
  const wanted = all
    .filter((file) => !main.has(file))
    .flatMap(importsOf)
    .map(({ path }) => path);
  return {
    entries: [...new Set(entries.map(({ path }) => path))],
    shared: [
      ...new Set([LOADER, ...wanted.filter((path) => main.has(path) && !path.startsWith("inlined:"))]),
    ].sort(),
    digest: createHash("sha256")
      .update(outputFiles?.[0]?.contents ?? "")
      .digest("hex")
      .slice(0, 8),
  };
}

/**
 * Writes the element's scripts into dist/, and gives the files of its parts.
 * @param {Options} options
 */
export async function bundleElement(options) {
  const { entries, shared, digest } = await survey(options);
  const names = entries.map(nameOf);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new Error(`Two parts would be written to ${fileOf(twice)}. Rename one of their files.`);
  /** @type {(isModule: boolean) => string} */
  const table = (
    isModule,
  ) => `${shared.map((file, index) => `import * as m${index} from "./${file}";`).join("")}
    export const digest = "${digest}", moduleAddress = ${isModule ? "import.meta.url" : '""'};
    export const shared = () => [${shared.map((_, index) => `m${index}`)}];
    export const importers = {${isModule ? names.map((name) => `"${name}": () => import("./${fileOf(name)}")`) : ""}};`;
  /** @type {(plugin: Plugin, more: Options) => Promise<unknown>} */
  const write = (plugin, more) =>
    build({ ...options, plugins: [plugin, ...(options.plugins ?? [])], ...more });
  await Promise.all([
    write(seams(entries, [], table(false)), {
      entryPoints: [ENTRY],
      format: "iife",
      outfile: "dist/allreduce-playground.js",
    }),
    write(seams(entries, [], table(true)), {
      entryPoints: [ENTRY],
      format: "esm",
      define: {},
      outfile: "dist/allreduce-playground.mjs",
    }),
    ...entries.map((entry) =>
      write(seams(entries, shared, ""), {
        entryPoints: [entry],
        format: "iife",
        globalName: "PART",
        outfile: join("dist", fileOf(nameOf(entry))),
        banner: {
          js: `(globalThis.allreducePlaygroundParts??={})["${nameOf(entry)} ${digest}"]=(SHARED)=>{`,
        },
        footer: { js: "return PART};" },
      }),
    ),
  ]);
  return names.map(fileOf);
}
