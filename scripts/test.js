// Every check. `npm test -- rust browser` runs only the stages named.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { join } from "node:path";
import { CHROMIUM_FLAGS, ensureBrowsers } from "./lib/browsers.js";
import { build } from "./lib/build.js";
import { ensureOpenMpi } from "./lib/openmpi.js";
import { installLinters, setUp, WASM_TARGET } from "./lib/setup.js";
import { main, must, nodeTool, root, Stop } from "./lib/shell.js";

/** @type {(program: string, args: string[], env?: Record<string, string>) => void} */
const check = (program, args, env = {}) =>
  must(program, args, { stdio: "inherit", env: { ...process.env, ...env } });

/** @param {string} folder */
function nodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter((name) => name.endsWith(".test.js"));
  check(process.execPath, [
    "--test",
    "--test-reporter=spec",
    "--test-concurrency=1",
    ...files.map((name) => join(folder, name)),
  ]);
}

/** @type {Record<string, () => void | Promise<void>>} */
const STAGES = {
  lint() {
    installLinters();
    check("cargo", ["fmt", "--all", "--check"]);
    // rustfmt does not find the files that macros declare.
    for (const folder of ["src/algorithms", "src/topology", "src/wasm"])
      check("rustfmt", ["--check", ...readdirSync(join(root, folder)).map((name) => `${folder}/${name}`)]);
    const strict = ["--locked", "--all-targets", "--", "-D", "warnings"];
    check("cargo", ["clippy", "--features", "typescript", ...strict]);
    check("cargo", ["clippy", "--target", WASM_TARGET, ...strict]);
    check(...nodeTool("@biomejs/biome/bin/biome", ["ci", "--colors=off", "--error-on-warnings", "."]));
    check(...nodeTool("typescript/bin/tsc", ["-p", "."]));
  },
  rust() {
    // The wasm stage runs the rest of tests/core, and these few are not worth optimising for.
    const quickly = ["--locked", "--features", "typescript", "--profile", "dev"];
    check("cargo", ["test", ...quickly, "--test", "core", "native::"]);
    check("cargo", ["test", ...quickly, "--test", "typescript"]);
    check("cargo", ["test", ...quickly, "--doc"]);
    check("cargo", ["run", ...quickly, "--example", "ring"]);
  },
  async wasm() {
    const [binary, driver = ""] = await ensureBrowsers(["chromium", "chromedriver"]);
    const capabilities = join(root, ".cache", "webdriver.json");
    mkdirSync(join(root, ".cache"), { recursive: true });
    writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary, args: CHROMIUM_FLAGS } }));
    check("cargo", ["test", "--locked", "--target", WASM_TARGET, "--test", "core", "--test", "workers"], {
      CHROMEDRIVER: driver,
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
      WASM_BINDGEN_TEST_TIMEOUT: "300",
      // A course page cannot set the headers that isolate it, so the tests do without them too.
      WASM_BINDGEN_TEST_NO_ORIGIN_ISOLATION: "1",
    });
  },
  async tools() {
    await ensureBrowsers(["chromium", "chromedriver", "firefox"]);
    ensureOpenMpi();
  },
  package: () => nodeTests("tests/package"),
  node: () => nodeTests("tests/node"),
  async browser() {
    await ensureBrowsers(["chromium", "firefox"]);
    nodeTests("tests/browser");
  },
};

/** Most work leaves a core idle, so a whole run takes these stages beside the build, and then the lanes side by side. */
const WITHOUT_THE_BUILD = ["tools", "rust"];
const LANES = [["lint", "wasm", "package", "node"], ["browser"]];

/**
 * Runs stages on what is built already. Those in the background give way to the others, and print when they end.
 * @type {(names: string[], isBackground: boolean) => Promise<boolean>}
 */
async function lane(names, isBackground) {
  const child = spawn(process.execPath, [process.argv[1] ?? "", ...names], {
    env: { ...process.env, ALREADY_BUILT: "1" },
    stdio: isBackground ? "pipe" : "inherit",
  });
  if (isBackground) setPriority(child.pid ?? 0, 10);
  /** @type {Buffer[]} */
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (data) => output.push(data));
  const [status] = await once(child, "close");
  process.stdout.write(Buffer.concat(output));
  return status === 0;
}

async function runAll() {
  setUp();
  const [early] = await Promise.all([lane(WITHOUT_THE_BUILD, true), build()]);
  const passed = [early, ...(await Promise.all(LANES.map((names, index) => lane(names, index === 0))))];
  const failed = [WITHOUT_THE_BUILD, ...LANES].filter((_, index) => !passed[index]);
  if (failed.length > 0) throw new Stop(`Something failed among: ${failed.flat().join(", ")}.`);
  console.log("\nAll stages passed.");
}

await main(async () => {
  const names = process.argv.slice(2);
  if (names.length === 0) return runAll();
  const unknown = names.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown) throw new Stop(`There is no stage ${unknown}. Use any of: ${Object.keys(STAGES).join(", ")}.`);
  if (!process.env.ALREADY_BUILT) await build();
  for (const name of names) {
    const start = performance.now();
    console.log(`\n== ${name} ==`);
    await STAGES[name]?.();
    console.log(`== ${name} took ${Math.round((performance.now() - start) / 1000)} s ==`);
  }
  console.log(`\nPassed: ${names.join(", ")}.`);
});
