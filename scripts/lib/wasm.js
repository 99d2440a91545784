import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET } from "./setup.js";
import { must, nodeTool, printed, root } from "./shell.js";

/** @type {(name: string, args: string[]) => void} */
const xtask = (name, args) =>
  must("cargo", ["run", "--locked", "--profile", "tool", "-p", "xtask", "--bin", name, "--", ...args]);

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

/** Compiles the core into pkg/: core.js, its types, the optimised core.wasm and core.wasm.xz. */
export async function buildWasm() {
  const crate = ["--locked", "--release", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  must("cargo", ["rustc", ...crate]);
  const metadata = JSON.parse(printed("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const compiled = join(metadata.target_directory, WASM_TARGET, "release", "allreduce_playground.wasm");

  const stamp = join(root, "pkg", "source.sha256");
  const digest = createHash("sha256")
    .update(readFileSync(compiled))
    .update(readFileSync(new URL(import.meta.url)))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  xtask("bindgen", [
    "--target",
    "web",
    "--omit-default-module-path",
    "--out-dir",
    "pkg",
    "--out-name",
    "core",
    compiled,
  ]);
  await trapOnPanic("pkg/core_bg.wasm", "pkg/core.wasm");
  must(
    ...nodeTool("binaryen/bin/wasm-opt", [
      "-Os",
      "--low-memory-unused",
      "--strip-producers",
      "pkg/core.wasm",
      "-o",
      "pkg/core.wasm",
    ]),
  );
  xtask("pack", ["pkg/core.wasm", "pkg/core.wasm.xz"]);
  writeFileSync(stamp, digest);
}
