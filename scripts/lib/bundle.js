import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, transformSync } from "esbuild";
import { minify } from "terser";
import { bundleElement } from "./parts.js";
import { pythonImage, pythonLoader, writePython } from "./python.js";
import { must, nodeTool, root } from "./shell.js";
import { writeCatalogue } from "./text.js";

/** @type {import("esbuild").BuildOptions} */
const COMMON = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
  // QuickJS's loader for browsers touches no file, and runs in Node too once it is handed its module.
  alias: {
    "@jitl/quickjs-wasmfile-release-sync/emscripten-module":
      "./node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.browser.mjs",
    // This build uses the global TextDecoder. The one for Node has its own tables, and imports node:buffer.
    "@exodus/bytes/encoding-browser.js": "./node_modules/@exodus/bytes/encoding-browser.browser.js",
    yaml: "./node_modules/yaml/browser/index.js",
  },
  loader: { ".md": "text", ".txt": "text", ".py": "text" },
  define: { "import.meta.url": '""' },
};

/** Node prints the line that threw an uncaught error, so lines are kept short, also those of the inlined wasm. */
const FOR_NODE = /** @type {const} */ ({ format: "esm", platform: "node", lineLimit: 120 });

const BUNDLED = [
  "@exodus/bytes",
  ...[
    "lit",
    "comlink",
    "gifenc",
    "xz-decompress",
    "sirv",
    "mrmime",
    "totalist",
    "@polka/url",
    "marked",
    "yaml",
    "jsep",
  ],
  ...["quickjs-emscripten-core", "@jitl/quickjs-wasmfile-release-sync", "@codemirror/view", "@lezer/common"],
  ...["style-mod", "crelt", "w3c-keyname", "@marijn/find-cluster-break", "csv-parse", "fastest-levenshtein"],
];

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), "utf8");

/**
 * Serves the `inlined:` modules and style sheets as text, so that a bundle fetches nothing.
 * @param {Record<string, string>} texts
 * @returns {import("esbuild").Plugin}
 */
function inlined(texts) {
  return {
    name: "inlined",
    setup(plugin) {
      plugin.onResolve({ filter: /^inlined:/ }, ({ path }) => ({ path, namespace: "inlined" }));
      // The xz decoder asks for this where there is no global ReadableStream, which is nowhere that we run.
      plugin.onResolve({ filter: /^stream\/web$/ }, ({ path }) => ({ path, namespace: "inlined" }));
      plugin.onLoad({ filter: /./, namespace: "inlined" }, ({ path }) => ({
        contents: texts[path] ?? "",
        loader: "text",
      }));
      plugin.onLoad({ filter: /\.css$/ }, ({ path }) => {
        const { code } = transformSync(readFileSync(path, "utf8"), { loader: "css", minify: true });
        return { contents: code, loader: "text" };
      });
    },
  };
}

/**
 * The page with its scripts inside it.
 * @param {string[]} parts
 */
function offlinePage(parts) {
  const script = [...parts, "allreduce-playground.js"]
    .map((file) => read(`dist/${file}`))
    .join("\n")
    .replace(/<(\/script|!--)/gi, "\\x3C$1");
  return read("index.html")
    .replace(/ *<script src.*\n/, "")
    .replace("</body>", () => `<script>${script}</script></body>`);
}

/** The licences of the npm packages that are bundled. */
function notices() {
  return BUNDLED.map((name) => {
    const file = readdirSync(join(root, "node_modules", name)).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${file ? read(`node_modules/${name}/${file}`) : JSON.parse(read(`node_modules/${name}/package.json`)).license}`;
  }).join("\n\n");
}

/** Writes dist/ from www/ and pkg/. */
export async function bundle() {
  const python = await pythonImage();
  rmSync(join(root, "dist"), { recursive: true, force: true });
  mkdirSync(join(root, "dist"));
  /** @type {(entry: string) => Promise<string>} */
  const worker = async (entry) =>
    (await build({ ...COMMON, entryPoints: [entry], format: "iife", write: false })).outputFiles?.[0]?.text ??
    "";
  // Compressed first, because a server's gzip does badly on base64, and xz is a fifth smaller still.
  /** @type {(name: string) => string} */
  const packed = (name) => readFileSync(join(root, `pkg/${name}.wasm.xz`)).toString("base64");
  const plugins = [
    inlined({
      "inlined:wasm": packed("core"),
      "inlined:tools-wasm": packed("tools"),
      "inlined:quickjs-wasm": packed("quickjs"),
      "inlined:worker": await worker("www/workers/entry.ts"),
      "inlined:tools-worker": await worker("www/tools/entry.ts"),
      "inlined:version": JSON.parse(read("package.json")).version,
    }),
  ];
  /** @type {(entry: string, name: string, options: import("esbuild").BuildOptions) => Promise<unknown>} */
  const write = (entry, name, options) =>
    build({
      ...COMMON,
      plugins: [pythonLoader(python, "import"), ...plugins],
      entryPoints: [entry],
      outfile: `dist/${name}`,
      ...options,
    });
  const [parts] = await Promise.all([
    bundleElement({ ...COMMON, plugins: [pythonLoader(python, "element"), ...plugins] }, writePython(python)),
    // Lit's build for Node makes templates without a DOM, and does so in browsers too.
    write("www/api/index.ts", "api.js", FOR_NODE),
    write("www/cli/main.ts", "cli.js", {
      ...FOR_NODE,
      define: {},
      banner: { js: "#!/usr/bin/env node" },
    }),
  ]);
  // Terser is slower than esbuild, and saves about 2% of the code.
  const { code = "" } = await minify(read("dist/allreduce-playground.js"), { format: { ascii_only: true } });
  writeFileSync(join(root, "dist/allreduce-playground.js"), code);
  await writeCatalogue();
  // The lessons and challenges are in the scripts too. These copies are for instructors to start from.
  cpSync(join(root, "course"), join(root, "dist"), { recursive: true });
  chmodSync(join(root, "dist/cli.js"), 0o755);
  writeFileSync(join(root, "dist/index.html"), read("index.html"));
  writeFileSync(join(root, "dist/offline.html"), offlinePage(parts));
  writeFileSync(join(root, "dist/THIRD-PARTY.txt"), `${notices()}\n\n${python.licences}`);
  must(...nodeTool("typescript/bin/tsc", ["-p", "tsconfig.types.json"]));
  writeFileSync(join(root, "dist/api.d.ts"), 'export * from "./types/api/index.js";\n');
  writeFileSync(
    join(root, "dist/allreduce-playground.d.mts"),
    'export * from "./types/element/public.js";\n',
  );
}
