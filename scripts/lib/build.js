import { pythonImage } from "./python.js";
import { setUp } from "./setup.js";
import { buildWasm } from "./wasm.js";

/** Installs what is missing and writes dist/. */
export async function build() {
  setUp();
  // Python's image is made while Rust compiles.
  await Promise.all([pythonImage(), buildWasm()]);
  // Imported late, because it needs the packages that were just installed.
  const { bundle } = await import("./bundle.js");
  await bundle();
}
