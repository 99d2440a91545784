import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET } from "./setup.js";
import { must, mustAlongside, nodeTool, printed, root } from "./shell.js";

const XTASK = ["--quiet", "--locked", "--profile", "tool", "-p", "xtask"];

/** @type {(name: string, args: string[]) => void} */
const xtask = (name, args) => must("cargo", ["run", ...XTASK, "--bin", name, "--", ...args]);

const targetFolder = () =>
  JSON.parse(printed("cargo", ["metadata", "--no-deps", "--format-version", "1"])).target_directory;

/** Changes with anything that pkg/ is made from. */
function digestOfSources() {
  const inFolders = ["src", "xtask", ".cargo"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  const hash = createHash("sha256").update(`${printed("rustc", ["--version"])} ${process.env.RUSTFLAGS}`);
  for (const path of ["Cargo.toml", "Cargo.lock", "package.json", "scripts/lib/wasm.js", ...inFolders.sort()])
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  return hash.digest("hex");
}

const PANICS =
  /::panicking::|_fail(ed)?\b|handle_alloc_error|capacity_overflow|raw_vec::handle_error|panic_already/;

/**
 * A panic ends as a trap whose message nobody reads, so the code that builds the message can go.
 * @type {(from: string, to: string) => Promise<void>}
 */
async function trapOnPanic(from, to) {
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.readBinary(readFileSync(join(root, from)));
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const routine = module.getFunctionByIndex(index);
    const { name } = binaryen.getFunctionInfo(routine);
    if (/^<?(core|alloc|std)\b/.test(name) && PANICS.test(name))
      Object(binaryen).Function.setBody(routine, module.unreachable());
  }
  writeFileSync(join(root, to), module.emitBinary());
}

/**
 * Compiles one module into pkg/: NAME.js, its types and NAME_bg.wasm. Cargo writes both modules to one file.
 * @type {(name: string, features: string, tools: Promise<void>) => Promise<void>}
 */
async function compileModule(name, features, tools) {
  const crate = ["--locked", "--release", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  await Promise.all([mustAlongside("cargo", ["rustc", ...crate, "--features", features]), tools]);
  const compiled = join(targetFolder(), WASM_TARGET, "release", "allreduce_playground.wasm");
  const web = ["--target", "web", "--omit-default-module-path"];
  xtask("bindgen", [...web, "--out-dir", "pkg", "--out-name", name, compiled]);
}

/**
 * Writes the optimised NAME.wasm and NAME.wasm.xz.
 * @type {(name: string, level: string) => Promise<void>}
 */
async function shrinkModule(name, level) {
  const wasm = `pkg/${name}.wasm`;
  await trapOnPanic(`pkg/${name}_bg.wasm`, wasm);
  await mustAlongside(
    ...nodeTool("binaryen/bin/wasm-opt", [
      level,
      "--low-memory-unused",
      "--strip-producers",
      wasm,
      "-o",
      wasm,
    ]),
  );
  xtask("pack", [wasm, `${wasm}.xz`]);
}

/** Builds the module that every page loads and the one that is loaded on demand, and packs QuickJS. */
export async function buildWasm() {
  // Kept with Cargo's own products, so that checkouts which share those also share this.
  const [pkg, kept, digest] = [join(root, "pkg"), join(targetFolder(), "pkg"), digestOfSources()];
  if (existsSync(join(kept, digest))) return cpSync(join(kept, "files"), pkg, { recursive: true });
  const tools = mustAlongside("cargo", ["build", ...XTASK]);
  await compileModule("tools", "tools", tools);
  await Promise.all([
    compileModule("core", "", tools).then(() => shrinkModule("core", "-Os")),
    // Packed, it is as small this way, in half the time.
    shrinkModule("tools", "-O1"),
  ]);
  xtask("pack", [
    "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm",
    "pkg/quickjs.wasm.xz",
  ]);
  rmSync(kept, { recursive: true, force: true });
  cpSync(pkg, join(kept, "files"), { recursive: true });
  writeFileSync(join(kept, digest), "");
}
