// Remakes the manual's pictures and the contact sheets.
import { build } from "./lib/build.js";
import { main } from "./lib/shell.js";

await main(async () => {
  await build();
  for (const name of ["manual", "sheets"])
    await import(new URL(`../tests/pictures/${name}.js`, import.meta.url).href);
});
