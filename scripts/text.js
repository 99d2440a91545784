// Rewrites the catalogue of text from the source.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setUp } from "./lib/setup.js";
import { main, root } from "./lib/shell.js";

await main(async () => {
  setUp();
  const { CATALOGUE, gatherText } = await import("./lib/text.js");
  writeFileSync(join(root, CATALOGUE), await gatherText());
});
