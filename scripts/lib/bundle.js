import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, transformSync } from "esbuild";
import { must, nodeTool, root } from "./shell.js";

/** @type {import("esbuild").BuildOptions} */
const COMMON = { absWorkingDir: root, bundle: true, minify: true, target: "es2022", logLevel: "warning" };

const BUNDLED = ["lit", "gifenc", "xz-decompress", "sirv", "mrmime", "totalist", "@polka/url"];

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

/** The page with its script inside it. */
function offlinePage() {
  const script = read("dist/allreduce-playground.js").replace(/<(\/script|!--)/gi, "\\x3C$1");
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
  rmSync(join(root, "dist"), { recursive: true, force: true });
  mkdirSync(join(root, "dist"));
  const worker = await build({
    ...COMMON,
    entryPoints: ["www/workers/entry.ts"],
    format: "iife",
    write: false,
  });
  const plugins = [
    inlined({
      // Compressed first, because a server's gzip does badly on base64, and xz is a fifth smaller still.
      "inlined:wasm": readFileSync(join(root, "pkg/core.wasm.xz")).toString("base64"),
      "inlined:worker": worker.outputFiles?.[0]?.text ?? "",
      "inlined:version": JSON.parse(read("package.json")).version,
    }),
  ];
  /** @type {(entry: string, name: string, options: import("esbuild").BuildOptions) => Promise<unknown>} */
  const write = (entry, name, options) =>
    build({ ...COMMON, plugins, entryPoints: [entry], outfile: `dist/${name}`, ...options });
  await Promise.all([
    write("www/element/define.ts", "allreduce-playground.js", { format: "iife" }),
    write("www/element/define.ts", "allreduce-playground.mjs", { format: "esm" }),
    // Lit's build for Node makes templates without a DOM, and does so in browsers too.
    write("www/api/index.ts", "api.js", { format: "esm", platform: "node" }),
    write("www/cli/main.ts", "cli.js", {
      format: "esm",
      platform: "node",
      banner: { js: "#!/usr/bin/env node" },
    }),
  ]);
  chmodSync(join(root, "dist/cli.js"), 0o755);
  writeFileSync(join(root, "dist/index.html"), read("index.html"));
  writeFileSync(join(root, "dist/offline.html"), offlinePage());
  writeFileSync(join(root, "dist/THIRD-PARTY.txt"), notices());
  must(...nodeTool("typescript/bin/tsc", ["-p", "tsconfig.types.json"]));
  writeFileSync(join(root, "dist/api.d.ts"), 'export * from "./types/api/index.js";\n');
  writeFileSync(
    join(root, "dist/allreduce-playground.d.mts"),
    'export * from "./types/element/public.js";\n',
  );
}
