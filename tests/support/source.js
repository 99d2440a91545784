import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../../scripts/lib/shell.js";

/** Imports a module of the front end that needs no wasm, to try many cases without a page or a process for each. */
export function source(path) {
  const { outputFiles } = buildSync({
    entryPoints: [join(root, path)],
    bundle: true,
    format: "esm",
    platform: "node",
    loader: { ".md": "text" },
    // The CommonJS packages in it require Node's own modules.
    banner: { js: `const require = (await import("node:module")).createRequire(${JSON.stringify(root)});` },
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
