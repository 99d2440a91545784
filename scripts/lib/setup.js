// Installs what the build needs. It runs before any npm package is there, so it imports none.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, must, printed, root, Stop } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** @param {string} path */
function readJson(path) {
  return existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), "utf8")) : undefined;
}

function installPackages() {
  const wanted = Object.entries(readJson("package.json").devDependencies);
  if (wanted.some(([name, version]) => readJson(`node_modules/${name}/package.json`)?.version !== version)) {
    must("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  }
}

function installWasmTarget() {
  const libraries = printed("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (!libraries) throw new Stop("Rust was not found. Install it from https://rustup.rs and try again.");
  if (!existsSync(libraries) && !attempt("rustup", ["target", "add", WASM_TARGET])) {
    throw new Stop(`Rust's wasm target is missing. Install it with: rustup target add ${WASM_TARGET}`);
  }
}

export function installLinters() {
  for (const [command, component] of /** @type {const} */ ([
    ["fmt", "rustfmt"],
    ["clippy", "clippy"],
  ])) {
    if (!printed("cargo", [command, "--version"])) must("rustup", ["component", "add", component]);
  }
}

export function setUp() {
  installPackages();
  installWasmTarget();
}
