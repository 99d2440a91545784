// The stages of `npm test` and `npm run soak`. All start at once, wait for what they need, and share one queue.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, ensureBrowsers } from "./browsers.js";
import { Queue } from "./queue.js";
import { installLinters, setUp, WASM_TARGET } from "./setup.js";
import { nodeTool, root, Stop } from "./shell.js";

const queue = new Queue();

/** The stages of this run. @type {string[]} */
let chosen = [];

/** @type {<T>(start: () => T) => () => T} */
function once(start) {
  /** @type {ReturnType<typeof start>} */
  let started;
  return () => (started ??= start());
}

/** @type {(title: string, args: string[]) => Promise<boolean>} */
const node = (title, args) => queue.run(title, [process.execPath, args]);

const built = once(() => node("the build", ["scripts/build.js"]));
const installed = once(() =>
  node("installing browsers and Open MPI", ["scripts/install-test-programs.js", ...chosen]),
);

/** @type {Promise<unknown>} */
let lastCargo = Promise.resolve();

/**
 * These take turns, because Cargo locks its folder. They go ahead of the test files, or the last of them would be
 * left to run on one core.
 * @type {(title: string, args: string[], env?: Record<string, string>) => Promise<boolean>}
 */
function cargo(title, [command = "", ...args], env) {
  const turn = lastCargo.then(() =>
    queue.run(title, ["cargo", [command, "--locked", ...args]], { env, isUrgent: true }),
  );
  lastCargo = turn;
  return turn;
}

/** @type {(folder: string, suffix: string) => string[]} */
const filesIn = (folder, suffix) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(suffix))
    .sort()
    .map((name) => `${folder}/${name}`);

/** @param {string} folder */
async function testFiles(folder) {
  if ((await Promise.all([built(), installed()])).includes(false)) return;
  await Promise.all(filesIn(folder, ".test.js").map((file) => node(file, ["--test-reporter=spec", file])));
}

/** Where the wasm stage runs tests/core, the few native tests that are left are not worth optimising for. */
const isNativeBrief = () => chosen.includes("wasm") && !process.env.SOAK;

/** Clippy then compiles those tests, which saves a pass over the library and its dependencies. */
const isLintedWhenCompiled = () => isNativeBrief() && chosen.includes("rust") && chosen.includes("lint");

/** Stages with long jobs come first, so that the queue ends with short ones. */
const STAGES = {
  async wasm() {
    const tests = ["test", "--target", WASM_TARGET, "--test", "core", "--test", "workers"];
    const ready = await Promise.all([
      installed(),
      cargo("compiling the tests to wasm", [...tests, "--no-run"]),
    ]);
    if (ready.includes(false)) return;
    const [binary, driver = ""] = await ensureBrowsers(["chromium", "chromedriver"]);
    const capabilities = join(root, ".cache", "webdriver.json");
    mkdirSync(join(root, ".cache"), { recursive: true });
    writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary, args: CHROMIUM_FLAGS } }));
    await cargo("wasm-bindgen-test", tests, {
      CHROMEDRIVER: driver,
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
      WASM_BINDGEN_TEST_TIMEOUT: "300",
      // A course page cannot set the headers that isolate it, so the tests do without them too.
      WASM_BINDGEN_TEST_NO_ORIGIN_ISOLATION: "1",
    });
  },

  async rust() {
    const [profile, core] = isNativeBrief() ? ["dev", []] : ["test", ["--test", "core"]];
    // This is what `cargo clippy -- -Dwarnings` sets.
    const env = isLintedWhenCompiled()
      ? { RUSTC_WORKSPACE_WRAPPER: "clippy-driver", CLIPPY_ARGS: "-Dwarnings" }
      : undefined;
    const same = ["--features", "typescript", "--profile", profile];
    await Promise.all([
      cargo("the native tests", ["test", ...same, ...core, "--test", "native"], env),
      cargo(
        "the layers and the generated types",
        ["test", ...same, "--test", "layers", "--test", "typescript"],
        env,
      ),
      cargo("the doc tests", ["test", ...same, "--doc"], env),
      cargo("examples/ring.rs", ["run", ...same, "--example", "ring"], env),
    ]);
  },

  async lint() {
    const strict = ["--all-targets", "--", "-D", "warnings"];
    // `cargo fmt` does not find the files that macros declare.
    const rustFiles = ["src", "bindings", "examples", "scripts", "tests", "xtask"].flatMap((folder) =>
      filesIn(folder, ".rs"),
    );
    await Promise.all([
      queue.run("rustfmt", ["rustfmt", ["--check", ...rustFiles]]),
      isLintedWhenCompiled() || cargo("clippy", ["clippy", "--features", "typescript", ...strict]),
      // The bindings are for wasm alone. xtask is a few lines over a hundred dependencies, and is left out.
      cargo("clippy for wasm", [
        "clippy",
        "--workspace",
        "--exclude",
        "xtask",
        "--target",
        WASM_TARGET,
        ...strict,
      ]),
      queue.run(
        "Biome",
        nodeTool("@biomejs/biome/bin/biome", ["ci", "--colors=off", "--error-on-warnings", "."]),
      ),
      installed().then((isInstalled) => isInstalled && node("Ruff and mypy", ["scripts/lint-python.js"])),
      // The front end imports the types that the build writes to pkg/.
      built().then((isBuilt) => isBuilt && queue.run("tsc", nodeTool("typescript/bin/tsc", ["-p", "."]))),
    ]);
  },

  browser: () => testFiles("tests/browser"),
  package: () => testFiles("tests/package"),
  node: () => testFiles("tests/node"),
};

export const STAGE_NAMES = Object.keys(STAGES);

/** @param {string[]} names */
export async function runStages(names) {
  const unknown = names.find((name) => !STAGE_NAMES.includes(name));
  if (unknown) throw new Stop(`There is no stage ${unknown}. Use any of: ${STAGE_NAMES.join(", ")}.`);
  chosen = names;
  if (names.some((name) => name !== "rust")) setUp();
  if (names.includes("lint")) installLinters();
  await Promise.all(Object.entries(STAGES).map(([name, run]) => names.includes(name) && run()));
  // Once more, since the end of a long log is what people read.
  for (const { report } of queue.failed) console.log(report);
  if (queue.failed.length > 0)
    throw new Stop(`These failed: ${queue.failed.map(({ title }) => title).join("; ")}.`);
  console.log(`Passed in ${Math.round(process.uptime())} s: ${names.join(", ")}.`);
}
