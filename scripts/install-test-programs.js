// Installs the browsers, Python and Open MPI, if the stages named need them and they are missing.
import { browserPackages, ensureBrowsers, webKitPackages } from "./lib/browsers.js";
import { installFromDebian } from "./lib/debian.js";
import { mpi4pyPackages, openMpiPackages } from "./lib/openmpi.js";
import { main } from "./lib/shell.js";
import { venvPackages } from "./lib/venv.js";

const stages = process.argv.slice(2);

await main(async () => {
  /** @type {import("./lib/browsers.js").ProgramName[]} */
  const browsers = [];
  if (stages.includes("wasm")) browsers.push("chromium", "chromedriver");
  if (stages.includes("browser")) browsers.push("chromium", "firefox");
  // In one go, since each call of apt takes seconds.
  installFromDebian([
    ...browserPackages(browsers),
    ...(stages.includes("browser") && process.env.SOAK ? webKitPackages() : []),
    ...(stages.includes("lint") ? venvPackages() : []),
    ...(stages.includes("node") ? [...openMpiPackages(), ...mpi4pyPackages()] : []),
  ]);
  await ensureBrowsers(browsers);
});
