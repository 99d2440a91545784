// The licences of the npm packages that are bundled.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.js";

/** The bundler may take this one's wasm without importing it. */
const bundled = new Set(["xz-decompress"]);

/**
 * Notes each package that a build reads. It must come before the plugins that load files.
 * @type {import("esbuild").Plugin}
 */
export const NOTING_PACKAGES = {
  name: "noting-packages",
  setup: (plugin) =>
    plugin.onLoad({ filter: /node_modules/, namespace: "file" }, ({ path }) => {
      const [, name] = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path.replaceAll("\\", "/")) ?? [];
      if (name) bundled.add(name);
      return undefined;
    }),
};

/**
 * A package's licence file. Without one, its licence's name, its author, and the notice at the head of its code.
 * @param {string} name
 */
function licenceOf(name) {
  const folder = join(root, "node_modules", name);
  const read = (/** @type {string} */ file) => readFileSync(join(folder, file), "utf8").trim();
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (file) return read(file);
  const { license, author, main } = JSON.parse(read("package.json"));
  const [notice = ""] = /^\/\*[!*].*?\*\//s.exec(read(main)) ?? [];
  return `${license} licence, by ${author.name ?? author}\n${notice}`.trim();
}

/** For the packages that have been noted. Those with the same text share it. */
export function notices() {
  /** @type {Map<string, string[]>} */
  const holders = new Map();
  for (const name of [...bundled].sort()) {
    const text = licenceOf(name);
    holders.set(text, [...(holders.get(text) ?? []), name]);
  }
  return [...holders].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join("\n\n");
}
