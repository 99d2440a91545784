// Starts Pyodide with its own loader, and notes how that links the modules, so that www/python can do without it.
import { readFileSync } from "node:fs";
import { dirname } from "node:path/posix";
import { fileURLToPath } from "node:url";
import { libraryFiles } from "./files.js";

export const LIBRARY = "/lib/python3.14";

/** @typedef {{ bytes: Uint8Array, module: WebAssembly.Module, instance: WebAssembly.Instance, globals: Record<string, number> }} Linked */

const ENVIRONMENT = {
  PYTHONPATH: LIBRARY,
  PYTHONINSPECT: "1",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONOPTIMIZE: "2",
  PYTHONUTF8: "1",
  HOME: "/home",
  LANG: "C.UTF-8",
};

/**
 * Hears of each module that Emscripten instantiates, which it offers no hook for.
 * @param {(bytes: Uint8Array, module: WebAssembly.Module, imports: WebAssembly.Imports, instance: WebAssembly.Instance) => void} hear
 */
function watchLinking(hear) {
  class Module extends WebAssembly.Module {
    /** @param {Uint8Array<ArrayBuffer>} bytes */
    constructor(bytes) {
      super(bytes);
      this.bytes = new Uint8Array(bytes);
    }
  }
  class Instance extends WebAssembly.Instance {
    /** @param {Module} module @param {WebAssembly.Imports} imports */
    constructor(module, imports) {
      super(module, imports);
      hear(module.bytes, module, imports, this);
    }
  }
  Object.assign(WebAssembly, { Module, Instance });
}

/** A running interpreter. `linked` gives the modules that it has loaded so far, CPython's own first. */
export async function startPyodide() {
  /** @type {(() => Linked)[]} */
  const modules = [];
  watchLinking((bytes, module, imports, instance) => {
    // The rest wrap JavaScript's functions for the table.
    if (WebAssembly.Module.customSections(module, "dylink.0").length === 0) return;
    const globals = WebAssembly.Module.imports(module)
      .filter(({ kind, name }) => kind === "global" && name !== "__stack_pointer")
      .map(({ module: from, name }) => /** @type {const} */ ([`${from} ${name}`, imports[from]?.[name]]));
    // Addresses are filled in after a module is instantiated.
    modules.push(() => ({
      bytes,
      module,
      instance,
      globals: Object.fromEntries(globals.map(([name, global]) => [name, Number(global)])),
    }));
  });
  // Where Node can switch stacks, the image would expect every browser to.
  for (const name of ["Suspending", "Suspender"]) Reflect.deleteProperty(WebAssembly, name);
  const loader = import.meta.resolve("pyodide/pyodide.asm.mjs");
  const python = await (await import(loader)).default({
    API: { config: { jsglobals: {} }, runtimeEnv: {}, lockFilePromise: new Promise(() => {}) },
    thisProgram: "python",
    arguments: [],
    /** @param {any} emscripten */
    preRun({ FS, ENV }) {
      Object.assign(ENV, ENVIRONMENT);
      FS.mkdirTree(`${LIBRARY}/lib-dynload`);
      for (const [path, bytes] of libraryFiles()) {
        FS.mkdirTree(dirname(`${LIBRARY}/${path}`));
        FS.writeFile(`${LIBRARY}/${path}`, bytes);
      }
    },
    /** @type {(imports: Record<string, any>, done: (...made: unknown[]) => void) => void} */
    instantiateWasm(imports, done) {
      const marker = Symbol();
      Object.assign(imports.env, {
        Jsv_GetError_import: () => marker,
        JsvError_Check: (/** @type {unknown} */ value) => value === marker,
        // Seeds are the same in every build.
        random_get: (/** @type {number} */ at, /** @type {number} */ length) => {
          new Uint8Array(Object(instance.exports.memory).buffer, at, length).fill(1);
          return 0;
        },
      });
      const module = new WebAssembly.Module(readFileSync(fileURLToPath(loader.replace(/mjs$/, "wasm"))));
      const instance = new WebAssembly.Instance(module, imports);
      done(instance, module);
    },
  });
  return { python, linked: () => modules.map((read) => read()) };
}
