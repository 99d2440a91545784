// Every check. `npm test -- rust browser` runs only the stages named.
import { main } from "./lib/shell.js";
import { runStages, STAGE_NAMES } from "./lib/stages.js";

await main(() => runStages(process.argv.length > 2 ? process.argv.slice(2) : STAGE_NAMES));
