// Writes the image of a Python that has started, into the file given: see www/python/image.ts.
// It is a process of its own because it changes the globals that Pyodide's loader uses.
import { createHash } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { main, Stop } from "../lib/shell.js";
import { ensureWheel } from "../lib/wheel.js";
import { licences } from "./files.js";
import { LIBRARY, startPyodide } from "./start.js";
import { slimmed } from "./wasm.js";

/** @typedef {import("../../www/python/image.js").Layout} Layout */

/** Each piece is a script and a step of the progress bar. */
const PIECES = 12;

/**
 * Zeroes what `malloc` has free, which would else be half of the download. Gives the end of the heap.
 * @param {any} python
 */
function clearFreeMemory(python) {
  const end = python._sbrk(0);
  python._malloc_set_footprint_limit(python._malloc_footprint());
  const blocks = [];
  for (let size = 2 ** 22; size >= 16; size /= 2)
    for (let at = python._malloc(size - 4); at; at = python._malloc(size - 4)) {
      python.HEAPU8.fill(0, at, at + python._malloc_usable_size(at));
      blocks.push(at);
    }
  for (const at of blocks) python._free(at);
  python._malloc_set_footprint_limit(-1);
  python.HEAPU8.fill(0, python._emscripten_stack_get_end(), python._emscripten_stack_get_current());
  return end;
}

/**
 * The slots of the function table that the loader has filled and that something may call. One that holds JavaScript
 * is left out, and so traps in the sandbox.
 * @param {import("./start.js").Linked[]} modules
 * @returns {Layout["slots"]}
 */
function slotsOf(modules) {
  const table = /** @type {WebAssembly.Table} */ (modules[0]?.instance.exports.__indirect_function_table);
  const imported = new Set(
    modules.flatMap(({ globals }) =>
      Object.entries(globals).flatMap(([name, slot]) => (name.startsWith("GOT.func ") ? slot : [])),
    ),
  );
  const owners = new Map(
    modules.flatMap(({ instance }, index) =>
      Object.entries(instance.exports).map(([name, value]) => [value, { index, name }]),
    ),
  );
  return Array.from({ length: table.length }, (_, slot) => ({
    slot,
    owner: owners.get(table.get(slot)),
  })).flatMap(({ slot, owner }) =>
    owner && (owner.index > 0 || imported.has(slot)) ? [[slot, owner.index, owner.name]] : [],
  );
}

await main(async () => {
  const file = process.argv[2] ?? "";
  await ensureWheel();
  const { python, linked } = await startPyodide();
  /** @type {(text: string) => number} */
  const string = (text) => python.stringToNewUTF8(text);
  python._PyGILState_Ensure();
  if (python._PyRun_SimpleString(string(`__import__("boot").boot("${LIBRARY}")`)) !== 0)
    throw new Stop("Python did not start.");
  const entry = python._PyObject_GetAttrString(
    python._PyImport_ImportModule(string("tracer.main")),
    string("trace"),
  );
  const end = clearFreeMemory(python);
  const modules = linked();
  const binaries = modules.map(({ bytes }) => slimmed(bytes));
  const exports = Object(modules[0]?.instance.exports);
  /** @type {Layout} */
  const layout = {
    modules: modules.map(({ globals }, index) => ({ bytes: binaries[index]?.length ?? 0, globals })),
    slots: slotsOf(modules),
    tableLength: exports.__indirect_function_table.length,
    stackPointer: exports.__stack_pointer.value,
    entry,
  };
  const whole = Buffer.concat([
    Buffer.from(`${JSON.stringify(layout)}\n`),
    ...binaries,
    python.HEAPU8.subarray(0, end),
  ]);
  const size = Math.ceil(whole.length / PIECES);
  const pieces = await Promise.all(
    Array.from({ length: PIECES }, async (_, index) =>
      (await promisify(gzip)(whole.subarray(index * size, (index + 1) * size))).toString("base64"),
    ),
  );
  const digest = createHash("sha256").update(whole).digest("hex").slice(0, 8);
  writeFileSync(`${file}.part`, JSON.stringify({ digest, pieces, licences: licences() }));
  renameSync(`${file}.part`, file);
});
// Pyodide keeps a port open.
process.exit();
