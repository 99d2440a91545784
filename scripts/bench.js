// Prints the benchmarks beside their baselines. `npm run bench -- ring` runs only those named.
import { readdirSync } from "node:fs";
import { build } from "./lib/build.js";
import { main, Stop } from "./lib/shell.js";

const folder = new URL("../benches/", import.meta.url);
const SUFFIX = ".bench.js";

await main(async () => {
  const all = readdirSync(folder).flatMap((file) =>
    file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
  );
  const names = process.argv.length > 2 ? process.argv.slice(2) : all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) throw new Stop(`There is no benchmark ${unknown}. Use any of: ${all.join(", ")}.`);
  await build();
  for (const name of names) await import(new URL(name + SUFFIX, folder).href);
});
