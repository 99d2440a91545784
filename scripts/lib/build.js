import { setUp } from "./setup.js";
import { buildWasm } from "./wasm.js";

/** Installs what is missing and writes dist/. */
export async function build() {
  setUp();
  await buildWasm();
  // Imported late, because it needs the packages that were just installed.
  const { bundle } = await import("./bundle.js");
  await bundle();
}
