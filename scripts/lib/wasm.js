import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET } from "./setup.js";
import { must, mustAlongside, nodeTool, printed, root } from "./shell.js";

/** @type {(name: string, args: string[]) => void} */
const xtask = (name, args) =>
  must("cargo", [
    "run",
    "--quiet",
    "--locked",
    "--profile",
    "tool",
    "-p",
    "xtask",
    "--bin",
    name,
    "--",
    ...args,
  ]);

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
 * Compiles one module into pkg/: NAME.js, its types, the optimised NAME.wasm and NAME.wasm.xz.
 * @type {(name: string, profile: string, features: string) => Promise<void>}
 */
async function buildModule(name, profile, features) {
  const crate = ["--locked", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  await mustAlongside("cargo", ["rustc", ...crate, "--profile", profile, "--features", features]);
  const metadata = JSON.parse(printed("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const compiled = join(metadata.target_directory, WASM_TARGET, profile, "allreduce_playground.wasm");

  const stamp = join(root, "pkg", `${name}.sha256`);
  const digest = createHash("sha256")
    .update(readFileSync(compiled))
    .update(readFileSync(new URL(import.meta.url)))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  const wasm = `pkg/${name}.wasm`;
  xtask("bindgen", [
    "--target",
    "web",
    "--omit-default-module-path",
    "--out-dir",
    "pkg",
    "--out-name",
    name,
    compiled,
  ]);
  await trapOnPanic(`pkg/${name}_bg.wasm`, wasm);
  await mustAlongside(
    ...nodeTool("binaryen/bin/wasm-opt", [
      "-Os",
      "--low-memory-unused",
      "--strip-producers",
      wasm,
      "-o",
      wasm,
    ]),
  );
  xtask("pack", [wasm, `${wasm}.xz`]);
  writeFileSync(stamp, digest);
}

/** Builds the module that every page loads and the one that is loaded on demand, and packs QuickJS. */
export async function buildWasm() {
  await Promise.all([buildModule("core", "release", ""), buildModule("workshop", "workshop", "workshop")]);
  xtask("pack", [
    "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm",
    "pkg/quickjs.wasm.xz",
  ]);
}
