import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET } from "./setup.js";
import { must, nodeTool, printed, root } from "./shell.js";

/** @type {(name: string, args: string[]) => void} */
const xtask = (name, args) =>
  must("cargo", ["run", "--locked", "--profile", "tool", "-p", "xtask", "--bin", name, "--", ...args]);

/** Compiles the core into pkg/: core.js, its types, the optimised core.wasm and core.wasm.xz. */
export function buildWasm() {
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
  must(...nodeTool("binaryen/bin/wasm-opt", ["-Os", "pkg/core_bg.wasm", "-o", "pkg/core.wasm"]));
  xtask("pack", ["pkg/core.wasm", "pkg/core.wasm.xz"]);
  writeFileSync(stamp, digest);
}
