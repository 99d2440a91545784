// Writes the image of a Python that has started, into the file given: see www/python/image.ts.
// It is a process of its own because it changes the globals that Pyodide's loader uses.
import { createHash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import binaryen from "binaryen";
import { main, Stop } from "../lib/shell.js";
import { imported } from "../lib/text.js";
import { ensureWheel } from "../lib/wheel.js";
import { licences } from "./files.js";
import { metered } from "./meter.js";
import { LIBRARY, startPyodide } from "./start.js";

/** @typedef {import("../../www/python/image.js").Layout} Layout */
/** @typedef {import("./start.js").Linked} Linked */

/** Each piece is a script and a step of the progress bar. */
const PIECES = 12;

/**
 * Imports everything, and gives the address of the tracer's entry.
 * @param {any} python
 */
function boot(python) {
  const string = python.stringToNewUTF8;
  python._PyGILState_Ensure();
  if (python._PyRun_SimpleString(string(`__import__("boot").boot("${LIBRARY}")`)) !== 0)
    throw new Stop("Python did not start.");
  // The libraries were compiled without their docstrings, but a student's `assert` counts.
  if (python._PyConfig_Set(string("optimization_level"), python._PyLong_FromLong(0)) !== 0)
    throw new Stop("Python's assertions could not be switched on.");
  return python._PyObject_GetAttrString(
    python._PyImport_ImportModule(string("tracer.main")),
    string("trace"),
  );
}

/** @type {(exports: any) => Linked} */
function linkTrampoline(exports) {
  const { memory, __indirect_function_table: table } = exports;
  const arities = exports.malloc(table.length);
  new Uint8Array(memory.buffer, arities).set(
    Array.from({ length: table.length }, (_, slot) => table.get(slot)?.length ?? 0),
  );
  const bytes = new Uint8Array(
    binaryen.parseText(readFileSync(new URL("trampoline.wat", import.meta.url), "utf8")).emitBinary(),
  );
  const module = new WebAssembly.Module(bytes);
  const instance = new WebAssembly.Instance(module, { env: { ...exports, arities } });
  const view = new DataView(memory.buffer);
  const offset = view.getUint32(exports._PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET.value, true);
  view.setUint32(exports._PyRuntime.value + offset, table.grow(1, instance.exports.call), true);
  return { bytes, module, instance, globals: { "env arities": arities } };
}

/**
 * Zeroes what is not in use, which then compresses to nothing.
 * @param {any} python
 */
function clearFreeMemory(python) {
  python._malloc_set_footprint_limit(python._malloc_footprint());
  const blocks = [];
  for (let size = 2 ** 22; size >= 16; size /= 2)
    for (let at = python._malloc(size - 4); at; at = python._malloc(size - 4)) {
      python.HEAPU8.fill(0, at, at + python._malloc_usable_size(at));
      blocks.push(at);
    }
  for (const at of blocks) python._free(at);
  python._malloc_set_footprint_limit(-1);
}

/**
 * The slots of the function table that the loader has filled and that something may call. One that holds JavaScript
 * is left out, and so traps in the sandbox.
 * @type {(modules: Linked[], table: WebAssembly.Table) => Layout["slots"]}
 */
function slotsOf(modules, table) {
  const called = new Set(
    modules.flatMap(({ globals }) =>
      Object.entries(globals).flatMap(([name, slot]) => (name.startsWith("GOT.func ") ? slot : [])),
    ),
  );
  const owners = new Map(
    modules.flatMap(({ instance }, index) =>
      Object.entries(instance.exports).map(([name, value]) => [value, { index, name }]),
    ),
  );
  return Array.from({ length: table.length }, (_, slot) => owners.get(table.get(slot))).flatMap(
    (owner, slot) =>
      owner && (owner.index > 0 || called.has(slot)) ? [[slot, owner.index, owner.name]] : [],
  );
}

/** @param {Uint8Array} whole */
function inPieces(whole) {
  const size = Math.ceil(whole.length / PIECES);
  return Promise.all(
    Array.from({ length: PIECES }, async (_, index) =>
      (await promisify(gzip)(whole.subarray(index * size, (index + 1) * size))).toString("base64"),
    ),
  );
}

await main(async () => {
  const file = process.argv[2] ?? "";
  await ensureWheel();
  const { python, linked } = await startPyodide();
  const entry = boot(python);
  const exports = Object(linked()[0]?.instance.exports);
  const modules = [...linked(), linkTrampoline(exports)];
  clearFreeMemory(python);
  const slots = slotsOf(modules, exports.__indirect_function_table);
  // Each export takes time whenever a sandbox opens.
  const used = new Set([
    ...(await imported("www/python/image.ts")).FUNCTIONS,
    ...slots.map(([, , name]) => name),
    ...modules.flatMap(({ module }) => WebAssembly.Module.imports(module).map(({ name }) => name)),
  ]);
  const binaries = modules.map(({ bytes, module }) => metered(bytes, module, (name) => used.has(name)));
  if (!binaries.every((bytes) => WebAssembly.validate(bytes))) throw new Stop("Metering broke a module.");
  /** @type {Layout} */
  const layout = {
    modules: modules.map(({ globals }, index) => ({ bytes: binaries[index]?.length ?? 0, globals })),
    slots,
    tableLength: exports.__indirect_function_table.length,
    stack: [exports.emscripten_stack_get_end(), exports.__stack_pointer.value],
    entry,
  };
  const whole = Buffer.concat([
    Buffer.from(`${JSON.stringify(layout)}\n`),
    ...binaries,
    python.HEAPU8.subarray(0, layout.stack[0]),
    python.HEAPU8.subarray(layout.stack[1], python._sbrk(0)),
  ]);
  const digest = createHash("sha256").update(whole).digest("hex").slice(0, 8);
  writeFileSync(
    `${file}.part`,
    JSON.stringify({ digest, pieces: await inPieces(whole), licences: licences() }),
  );
  renameSync(`${file}.part`, file);
});
// Pyodide keeps a port open.
process.exit();
