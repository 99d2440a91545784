// Runs the tracer, and through it a stranger's Python, within limits that are the same on any machine.
import { AllreduceError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { type Image, type Interpreter, instantiate } from "./image.js";
import { MOST_MIB, refusal, system } from "./system.js";

/** CPython looks for signals after this many calls and jumps. */
const JUMPS_PER_POLL = 50;
const MOST_MILLION_JUMPS = 100;
const MOST_FRAMES = 10_000;

const LIMITS = {
  instructions: msg`it was stopped at the limit of ${MOST_MILLION_JUMPS} million calls and jumps. Look for a loop that never ends.`,
  memory: msg`it ran out of its ${MOST_MIB} MiB of memory.`,
  stack: msg`its calls nest too deeply. Look for a recursion that never ends.`,
  outside: msg`it reaches outside Python, which has no JavaScript, native libraries, network, files or processes here.`,
  crash: msg`it ended Python itself.`,
};

/** Thrown through the interpreter, which has no way to catch it. */
class Halt {
  constructor(readonly why: Words) {}
}

function halt(why: Words): never {
  throw new Halt(why);
}

/** One memory and one count of instructions, for all that is run in it. After an error it is of no more use. */
export class PythonSandbox {
  #python!: Interpreter;
  #entry = 0;
  #pollsLeft = (MOST_MILLION_JUMPS * 1e6) / JUMPS_PER_POLL;
  #error: AllreduceError | undefined;

  static async open(image: Image | undefined): Promise<PythonSandbox> {
    if (!image) throw new Error("Python was not loaded");
    const sandbox = new PythonSandbox();
    const calls = system(
      () => sandbox.#python.memory,
      () => halt(LIMITS.memory),
    );
    const python = await instantiate(image, (name) => {
      if (name === "_PyEM_TrampolineCall_JS")
        return (f: number, a: number, b: number, c: number) =>
          sandbox.#python.__indirect_function_table.get(f)(a, b, c);
      const refused = name === "_Py_CheckEmscriptenSignals_Helper" ? 0 : refusal(name);
      const why = /exit|abort|assert|sighandler|keepalive/.test(name) ? LIMITS.crash : LIMITS.outside;
      const call = Object.hasOwn(calls, name) ? calls[name] : undefined;
      return (...values: never[]) => {
        // Any call counts, so that waiting for the clock ends too.
        if (--sandbox.#pollsLeft < 0) halt(LIMITS.instructions);
        if (call) return call(...values);
        return refused === undefined ? halt(why) : refused;
      };
    });
    new DataView(python.memory.buffer).setInt32(python.Py_EMSCRIPTEN_SIGNAL_HANDLING.value, 1, true);
    sandbox.#python = python;
    sandbox.#entry = image.layout.entry;
    return sandbox;
  }

  /** The tracer's answer to a request, both as JSON. */
  trace(
    { text, modules = {} }: { text: string; modules?: Record<string, string> | undefined },
    request: string,
  ): string {
    if (this.#error) throw this.#error;
    const asked = JSON.stringify({ ...JSON.parse(request), text, modules });
    const python = this.#python;
    try {
      const argument = this.#withText(asked, python.PyUnicode_FromString);
      const answer = argument && python.PyObject_CallOneArg(this.#entry, argument);
      const trace = this.#textOf(answer) ?? halt(LIMITS.crash);
      python.Py_DecRef(argument);
      python.Py_DecRef(answer);
      return trace;
    } catch (thrown) {
      const why = thrown instanceof Halt ? thrown.why : isOverflow(thrown) ? LIMITS.stack : LIMITS.crash;
      const line = this.#line();
      this.#error = AllreduceError.at("limit", "python", line === null ? why : msg`line ${line}: ${why}`);
      throw Object.assign(this.#error, { line });
    }
  }

  #withText(text: string, use: (address: number) => number): number {
    const bytes = new TextEncoder().encode(`${text}\0`);
    const address = this.#python.malloc(bytes.length) || halt(LIMITS.memory);
    new Uint8Array(this.#python.memory.buffer).set(bytes, address);
    const result = use(address);
    this.#python.free(address);
    return result;
  }

  #textOf(object: number): string | undefined {
    const address = object && this.#python.PyUnicode_AsUTF8(object);
    if (!address) return undefined;
    const bytes = new Uint8Array(this.#python.memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Where the program was. Its frames are still there, since nothing has unwound them. */
  #line(): number | null {
    const python = this.#python;
    try {
      let frame = python.PyEval_GetFrame();
      for (let depth = 0; frame && depth < MOST_FRAMES; depth++) {
        const code = python.PyFrame_GetCode(frame);
        const file = this.#withText("co_filename", (name) => python.PyObject_GetAttrString(code, name));
        if (this.#textOf(file) === "program.py")
          return Math.max(0, python.PyFrame_GetLineNumber(frame)) || null;
        frame = python.PyFrame_GetBack(frame);
      }
    } catch {
      // There is no memory left to ask with.
    }
    return null;
  }
}

/** Firefox has a name of its own for it. */
function isOverflow(thrown: unknown): boolean {
  return thrown instanceof RangeError || (thrown instanceof Error && thrown.name === "InternalError");
}
