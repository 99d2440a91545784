// The image of a Python that has started: its wasm modules, how they are linked, and their memory.
//
// The build starts Pyodide, imports NumPy and the tracer, and saves this (scripts/python). None of Pyodide's or
// Emscripten's JavaScript is shipped, so all that Python can call outside itself is what `instantiate` is given.

export interface Layout {
  /** CPython first, and then its extensions. `globals` has the addresses that each imports, by `module name`. */
  modules: { bytes: number; globals: Record<string, number> }[];
  /** The slots of the function table that no module fills itself. */
  slots: [slot: number, module: number, exported: string][];
  tableLength: number;
  /** The part of the stack that is not in use, which the image leaves out of the memory. */
  stack: [from: number, to: number];
  /** The address of `tracer.main.trace`. */
  entry: number;
}

/** It is never written to, and can be posted to a Worker. */
export interface Image {
  layout: Layout;
  modules: WebAssembly.Module[];
  memory: Uint8Array;
}

/** The functions of C's and Python's that are called from here. All take and give addresses or small numbers. */
export const FUNCTIONS = [
  "malloc",
  "free",
  "Py_DecRef",
  "PyUnicode_FromString",
  "PyUnicode_AsUTF8",
  "PyObject_CallOneArg",
  "PyEval_GetFrame",
  "PyFrame_GetBack",
  "PyFrame_GetCode",
  "PyFrame_GetLineNumber",
  "PyObject_GetAttrString",
  "PyGILState_Ensure",
  "emscripten_stack_init",
] as const;

export interface Interpreter extends Record<(typeof FUNCTIONS)[number], (...values: number[]) => number> {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  __stack_pointer: WebAssembly.Global;
}

export const PAGE_BYTES = 2 ** 16;

/** Reads what the build wrote: a line of JSON, the modules, and the memory. */
export async function readImage(bytes: Uint8Array<ArrayBuffer>): Promise<Image> {
  let at = bytes.indexOf(10) + 1;
  const layout: Layout = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  const modules = await Promise.all(
    layout.modules.map(({ bytes: length }) => {
      at += length;
      return WebAssembly.compile(bytes.subarray(at - length, at));
    }),
  );
  return { layout, modules, memory: bytes.slice(at) };
}

/**
 * A new interpreter that shares nothing with any other. It counts down in `meter`, and traps below zero
 * (scripts/python/meter.js). `outside` gives each function that no module has.
 */
export async function instantiate(
  { layout, modules, memory }: Image,
  meter: Record<"turns" | "depth", WebAssembly.Global>,
  outside: (name: string) => CallableFunction,
): Promise<Interpreter> {
  const [stackEnd, stackPointer] = layout.stack;
  const linked: WebAssembly.Exports[] = [];
  for (const [index, module] of modules.entries()) {
    const imports: WebAssembly.Imports = { meter };
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      const address = layout.modules[index]?.globals[`${from} ${name}`];
      if (from === "meter") continue;
      imports[from] ??= {};
      if (address !== undefined)
        imports[from][name] = new WebAssembly.Global({ value: "i32", mutable: from !== "env" }, address);
      // C++ makes a module import some functions of its own.
      else if (index > 0)
        imports[from][name] = linked[0]?.[name] ?? late(() => linked[index]?.[name] ?? outside(name));
      else imports[from][name] = outside(name);
    }
    linked.push((await WebAssembly.instantiate(module, imports)).exports);
    if (index > 0) continue;
    const { memory: own, __indirect_function_table: table } = linked[0] as unknown as Interpreter;
    table.grow(layout.tableLength - table.length);
    own.grow(
      Math.max(0, Math.ceil((memory.length + stackPointer - stackEnd - own.buffer.byteLength) / PAGE_BYTES)),
    );
  }
  const interpreter = linked[0] as unknown as Interpreter;
  for (const [slot, module, name] of layout.slots)
    interpreter.__indirect_function_table.set(slot, linked[module]?.[name]);
  const bytes = new Uint8Array(interpreter.memory.buffer);
  bytes.set(memory.subarray(0, stackEnd));
  bytes.set(memory.subarray(stackEnd), stackPointer);
  interpreter.emscripten_stack_init();
  interpreter.__stack_pointer.value = stackPointer;
  return interpreter;
}

function late(find: () => unknown): CallableFunction {
  return (...values: unknown[]) => (find() as CallableFunction)(...values);
}
