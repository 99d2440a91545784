// Builds pkg/: the two wasm modules with their JavaScript and types, and QuickJS, each also as xz.
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { namedInOrder } from "./function-order.js";
import { WASM_TARGET } from "./setup.js";
import { mustAlongside, nodeTool, printed, root, Stop } from "./shell.js";

/** The crates in bindings/, each with its passes for wasm-opt. Only the first script is worth the slow ones. */
const MODULES = Object.entries({
  core: ["--flatten", "--rereloop", "-Os", "-Os", "--dealign"],
  tools: ["-O1", "--strip-target-features"],
});
/** These make a module shorter but less repetitive, and so larger as xz. */
const SKIPPED = [
  "inlining-optimizing",
  "code-folding",
  "merge-similar-functions",
  "local-cse",
  "memory-packing",
  "simplify-locals",
];
export const QUICKJS = "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm";

const targetFolder = () =>
  JSON.parse(printed("cargo", ["metadata", "--no-deps", "--format-version", "1"])).target_directory;

/** Changes with anything that pkg/ is made from. */
function digestOfSources() {
  const inFolders = ["src", "bindings", "xtask", ".cargo"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  const hash = createHash("sha256").update(`${printed("rustc", ["--version"])} ${process.env.RUSTFLAGS}`);
  const scripts = ["scripts/lib/wasm.js", "scripts/lib/function-order.js"];
  for (const path of ["Cargo.toml", "Cargo.lock", ...scripts, QUICKJS, ...inFolders.sort()])
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  return hash.update(readFileSync(join(root, "node_modules/binaryen/package.json"))).digest("hex");
}

/** A panic names its file. Ours are relative already, and these flags keep this machine's folders out of the others. */
function remappedPaths() {
  const folders = {
    cargo: resolve(process.env.CARGO_HOME ?? join(homedir(), ".cargo")),
    rust: printed("rustc", ["--print", "sysroot"]),
  };
  const flags = Object.entries(folders).map(([name, path]) => `--remap-path-prefix=${path}=${name}`);
  return ["--config", `target.${WASM_TARGET}.rustflags=${JSON.stringify(flags)}`];
}

/** @param {string[]} args */
const wasmOpt = (...args) => nodeTool("binaryen/bin/wasm-opt", args);

/** Makes the first script's module smaller as xz: like functions go together, and imports and exports get short names. */
function tightenCore() {
  const [module, glue] = [join(root, "pkg/core.wasm"), join(root, "pkg/core.js")];
  writeFileSync(module, namedInOrder(readFileSync(module)));
  const passes = ["--reorder-functions-by-name", "--minify-imports-and-exports-and-modules"];
  const report = printed(...wasmOpt(...passes, "--strip-target-features", module, "-o", module));
  if (!report) throw new Stop("wasm-opt could not shorten the names in pkg/core.wasm.");
  /** @type {{ imports: [module: string, long: string, short: string][], exports: [long: string, short: string][] }} */
  const { imports, exports } = JSON.parse(report);
  const [keys, members] = [new Map(imports.map(([, long, short]) => [long, short])), new Map(exports)];
  const renamed = readFileSync(glue, "utf8")
    .replace('"./core_bg.js":', "a:")
    .replace(/\b__wb\w+(?=:)/g, (name) => keys.get(name) ?? name)
    .replace(/(?<=\bwasm\.)\w+/g, (name) => members.get(name) ?? name);
  writeFileSync(glue, renamed);
}

/** @type {(target: string) => Promise<void>} */
async function compile(target) {
  /** @type {(name: string, args: string[]) => Promise<void>} */
  const xtask = (name, args) => mustAlongside(join(target, "tool", name), args);
  const xtaskBuilt = mustAlongside("cargo", [
    "build",
    "--quiet",
    "--locked",
    "--profile",
    "tool",
    "-p",
    "xtask",
  ]);
  // One call, so that Cargo compiles the library once and links the modules side by side.
  const linked = mustAlongside("cargo", [
    ...["build", "--locked", "--release", "--target", WASM_TARGET, ...remappedPaths()],
    ...MODULES.flatMap(([name]) => ["-p", `allreduce-${name}-wasm`]),
  ]);
  await Promise.all([
    xtaskBuilt.then(() => xtask("pack", [QUICKJS, "pkg/quickjs.wasm.xz"])),
    ...MODULES.map(async ([name, levels]) => {
      await Promise.all([xtaskBuilt, linked]);
      const compiled = join(target, WASM_TARGET, "release", `allreduce_${name}_wasm.wasm`);
      const web = ["--target", "web", "--omit-default-module-path"];
      await xtask("bindgen", [...web, "--out-dir", "pkg", "--out-name", name, compiled]);
      const passes = [
        ...SKIPPED.map((pass) => `--skip-pass=${pass}`),
        ...levels,
        "--reorder-functions-by-name",
      ];
      const options = ["--low-memory-unused", "--zero-filled-memory", "--strip-producers"];
      await mustAlongside(...wasmOpt(...passes, ...options, `pkg/${name}_bg.wasm`, "-o", `pkg/${name}.wasm`));
      if (name === "core") tightenCore();
      await xtask("pack", [`pkg/${name}.wasm`, `pkg/${name}.wasm.xz`]);
    }),
  ]);
}

/** Writes pkg/, from a copy if nothing that it is made from has changed. */
export async function buildWasm() {
  // The copy is kept with Cargo's own products, so that checkouts which share those also share this.
  const target = targetFolder();
  const [pkg, kept, digest] = [join(root, "pkg"), join(target, "pkg"), digestOfSources()];
  if (existsSync(join(kept, digest))) return cpSync(join(kept, "files"), pkg, { recursive: true });
  rmSync(pkg, { recursive: true, force: true });
  mkdirSync(pkg);
  await compile(target);
  rmSync(kept, { recursive: true, force: true });
  cpSync(pkg, join(kept, "files"), { recursive: true });
  writeFileSync(join(kept, digest), "");
}
