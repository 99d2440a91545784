// Runs the tracer, and through it a stranger's Python, within limits that are the same on any machine.
import { AllreduceError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { type Image, type Interpreter, instantiate } from "./image.js";
import { MOST_MIB, refusal, system } from "./system.js";

/** Turns of any loop in the interpreter or in NumPy. This is a few seconds' work, or a ring of about 200 ranks. */
const MOST_MILLION_TURNS = 500;
/** What a call of the system counts as, and what finding the program's line may take. */
const [TURNS_PER_CALL, TURNS_FOR_LINE] = [1000, 1e7];
/**
 * How often Python may call C that calls Python, one inside the other. It fits a Worker's stack in any browser.
 * Python's own limit of 1,000 covers its calls of itself.
 */
const MOST_DEPTH = 100;
const MOST_FRAMES = 10_000;

const LIMITS = {
  instructions: msg`it was stopped at the limit of ${MOST_MILLION_TURNS} million steps of the interpreter. Look for a loop that never ends, or use fewer ranks or elements.`,
  memory: msg`it ran out of its ${MOST_MIB} MiB of memory.`,
  stack: msg`its calls nest too deeply. Look for a recursion that never ends.`,
  outside: msg`it reaches outside Python, which has no JavaScript, native libraries, network, files or processes here.`,
  crash: msg`it ended Python itself.`,
};

const ENDINGS = /exit|abort|assert|sighandler|keepalive/;

/** Thrown through the interpreter, which has no way to catch it. */
class Halt {
  constructor(readonly why: Words) {}
}

const counter = (start: number) => new WebAssembly.Global({ value: "i32", mutable: true }, start);

function halt(why: Words): never {
  throw new Halt(why);
}

/** One memory and one count of instructions, for all that is run in it. After an error it is of no more use. */
export class PythonSandbox {
  #python!: Interpreter;
  #entry = 0;
  readonly #meter = { turns: counter(MOST_MILLION_TURNS * 1e6), depth: counter(MOST_DEPTH) };
  #error: AllreduceError | undefined;

  static async open(image: Image | undefined): Promise<PythonSandbox> {
    if (!image) throw new Error("Python was not loaded");
    const sandbox = new PythonSandbox();
    const spend = (turns: number): void => {
      sandbox.#meter.turns.value -= turns;
      if (sandbox.#meter.turns.value < 0) halt(LIMITS.instructions);
    };
    const calls = system({ memory: () => sandbox.#python.memory, spend, onFull: () => halt(LIMITS.memory) });
    const python = await instantiate(image, sandbox.#meter, (name) => (...values: never[]) => {
      spend(TURNS_PER_CALL);
      const call = calls.get(name);
      if (call) return call(...values);
      const refused = refusal(name);
      return refused === undefined ? halt(ENDINGS.test(name) ? LIMITS.crash : LIMITS.outside) : refused;
    });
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
      const { turns, depth } = this.#meter;
      const why = turns.value < 0 ? LIMITS.instructions : depth.value < 0 ? LIMITS.stack : reasonFor(thrown);
      turns.value = TURNS_FOR_LINE;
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
      // NumPy gives up the interpreter's lock while it computes.
      python.PyGILState_Ensure();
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

function reasonFor(thrown: unknown): Words {
  if (thrown instanceof Halt) return thrown.why;
  // Firefox has a name of its own for a full stack.
  const isOverflow = thrown instanceof Error && ["RangeError", "InternalError"].includes(thrown.name);
  return isOverflow ? LIMITS.stack : LIMITS.crash;
}
