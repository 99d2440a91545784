import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.js";

const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const manual = pages.map((page) => readFileSync(join(root, page), "utf8")).join("\n");

/** The manual's examples in one language. */
export function examples(language) {
  return [...manual.matchAll(new RegExp(`^(\`{3,4})${language}\\n(.*?)^\\1$`, "gms"))].map(
    ([, , code]) => code,
  );
}
