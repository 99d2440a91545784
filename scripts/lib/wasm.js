import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET } from "./setup.js";
import { must, nodeTool, printed, root } from "./shell.js";

/** Compiles the core into pkg/: core.js, its types and the optimised core.wasm. */
export function buildWasm() {
  const crate = ["--locked", "--release", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  must("cargo", ["rustc", ...crate]);
  const metadata = JSON.parse(printed("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const compiled = join(metadata.target_directory, WASM_TARGET, "release", "allreduce_playground.wasm");

  const stamp = join(root, "pkg", "source.sha256");
  const digest = createHash("sha256").update(readFileSync(compiled)).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  const bindgen = ["run", "--locked", "--profile", "tool", "-p", "xtask", "--bin", "bindgen", "--"];
  const output = ["--target", "web", "--omit-default-module-path", "--out-dir", "pkg", "--out-name", "core"];
  must("cargo", [...bindgen, ...output, compiled]);
  must(...nodeTool("binaryen/bin/wasm-opt", ["-Os", "pkg/core_bg.wasm", "-o", "pkg/core.wasm"]));
  writeFileSync(stamp, digest);
}
