import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, transformSync } from "esbuild";
import { minify } from "terser";
import { NOTING_PACKAGES, notices } from "./notices.js";
import { TARGETS } from "./oldest.js";
import { bundleElement } from "./parts.js";
import { pythonImage, pythonLoader, writePython } from "./python.js";
import { must, nodeTool, root } from "./shell.js";
import { writeCatalogue } from "./text.js";
import { QUICKJS } from "./wasm.js";

/** @type {import("esbuild").BuildOptions} */
const COMMON = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: ["es2022", ...TARGETS],
  // esbuild counts \p{…} as missing wherever the latest scripts of Unicode are.
  supported: { "regexp-unicode-property-escapes": true },
  // It would leave a pattern that is too new to fail when it runs.
  logOverride: { "unsupported-regexp": "error" },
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

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), "utf8");

/** @param {string} path */
export const styleSheet = (path) =>
  transformSync(readFileSync(path, "utf8"), { loader: "css", minify: true, target: TARGETS }).code;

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
      plugin.onLoad({ filter: /./, namespace: "inlined" }, ({ path }) => ({
        contents: texts[path] ?? "",
        loader: "text",
      }));
      plugin.onLoad({ filter: /\.css$/ }, ({ path }) => ({ contents: styleSheet(path), loader: "text" }));
    },
  };
}

/**
 * wasm-bindgen's code is always handed a compiled module, so its ways to fetch one are left out. In Node, even
 * asking for `Response` loads an HTTP client into each thread.
 * @type {import("esbuild").Plugin}
 */
const NO_FETCHING = {
  name: "no-fetching",
  setup: (plugin) =>
    plugin.onLoad({ filter: /[\\/]pkg[\\/](core|tools)\.js$/ }, ({ path }) => ({
      contents: transformSync(readFileSync(path, "utf8"), {
        define: { Response: "undefined", Request: "undefined" },
        minifySyntax: true,
      }).code,
    })),
};

/** The wasm that xz-decompress holds as plain base64. Gzipped first, that is 2 kB less to fetch. */
function xzDecoder() {
  const code = read("node_modules/xz-decompress/dist/package/xz-decompress.js");
  const [wasm] = /(?<=base64,)[\w+/=]+/.exec(code) ?? [];
  if (!wasm) throw new Error("xz-decompress no longer holds its wasm as the bundler expects.");
  return gzipSync(Buffer.from(wasm, "base64"), { level: 9 }).toString("base64");
}

/** @type {import("esbuild").Plugin} */
const GUNZIP = {
  name: "gunzip",
  setup: (plugin) =>
    plugin.onResolve({ filter: /^\.\/xz\.js$/ }, () => ({ path: join(root, "www/cli/gunzip.ts") })),
};

/**
 * A module is compressed first, because a server's gzip does badly on base64, and xz is a fifth smaller still.
 * @param {string} name
 */
const asXz = (name) => readFileSync(join(root, `pkg/${name}.wasm.xz`)).toString("base64");

/** @param {string} name */
const asGzip = (name) =>
  gzipSync(readFileSync(join(root, name === "quickjs" ? QUICKJS : `pkg/${name}.wasm`))).toString("base64");

/**
 * Terser is slower than esbuild, and saves about 2% of the code. It would move the wasm to where it is used, and
 * gzip finds no repeats across that, so each wasm is put before the code. The comment has Chromium compile every function
 * while it parses the script on another thread, which takes half as long as compiling each at its first call.
 * @type {(script: string, wasms: string[]) => Promise<string>}
 */
async function shrunk(script, wasms) {
  const bare = wasms.reduce((text, wasm, index) => text.replace(`"${wasm}"`, `WASM${index}`), script);
  const { code } = await minify(bare, {
    ecma: 2020,
    compress: { passes: 2, unsafe_arrows: true },
    format: { ascii_only: true },
  });
  return `//# allFunctionsCalledOnLoad\n{const ${wasms.map((wasm, index) => `WASM${index}="${wasm}"`)};${code}}`;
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

/** Writes dist/ from www/ and pkg/. */
export async function bundle() {
  const python = await pythonImage();
  rmSync(join(root, "dist"), { recursive: true, force: true });
  mkdirSync(join(root, "dist"));
  /** @type {(entry: string) => Promise<string>} */
  const worker = async (entry) =>
    (
      await build({
        ...COMMON,
        plugins: [NOTING_PACKAGES, NO_FETCHING],
        entryPoints: [entry],
        format: "iife",
        write: false,
      })
    ).outputFiles?.[0]?.text ?? "";
  const texts = {
    "inlined:worker": await worker("www/workers/entry.ts"),
    "inlined:tools-worker": await worker("www/tools/entry.ts"),
    "inlined:xz-decoder": xzDecoder(),
    "inlined:version": JSON.parse(read("package.json")).version,
  };
  /** @type {(how: "element" | "import", pack: (name: string) => string) => import("esbuild").Plugin[]} */
  const plugins = (how, pack) => [
    NOTING_PACKAGES,
    pythonLoader(python, how),
    NO_FETCHING,
    inlined({
      ...texts,
      "inlined:wasm": pack("core"),
      "inlined:tools-wasm": pack("tools"),
      "inlined:quickjs-wasm": pack("quickjs"),
    }),
  ];
  /** @type {(entry: string, name: string, options: import("esbuild").BuildOptions) => Promise<unknown>} */
  const write = (entry, name, options) =>
    build({ ...COMMON, ...FOR_NODE, entryPoints: [entry], outfile: `dist/${name}`, ...options });
  const [parts] = await Promise.all([
    bundleElement({ ...COMMON, plugins: plugins("element", asXz) }, writePython(python)),
    // Lit's build for Node makes templates without a DOM, and does so in browsers too.
    write("www/api/index.ts", "api.js", { plugins: plugins("import", asXz) }),
    write("www/cli/main.ts", "cli.js", {
      plugins: [GUNZIP, ...plugins("import", asGzip)],
      define: {},
      banner: { js: "#!/usr/bin/env node" },
    }),
  ]);
  const first = "dist/allreduce-playground.js";
  writeFileSync(join(root, first), await shrunk(read(first), [asXz("core"), xzDecoder()]));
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
