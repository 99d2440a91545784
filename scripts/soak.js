// The checks at their full length, which tests/support/soak.js explains. `npm run soak -- browser` runs only the stages named.
import { main } from "./lib/shell.js";
import { runStages, STAGE_NAMES } from "./lib/stages.js";

process.env.SOAK = "1";
await main(() =>
  runStages(process.argv.length > 2 ? process.argv.slice(2) : STAGE_NAMES.filter((name) => name !== "lint")),
);
