import { build } from "./lib/build.js";
import { main } from "./lib/shell.js";

await main(build);
