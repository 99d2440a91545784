// Runs strangers' code in QuickJS. It can reach nothing but its own memory and two functions of ours.

import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  DefaultIntrinsics,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSRuntime,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { AllreduceError } from "../core/errors.js";
import { PROGRAM_RANKS } from "../core/fields.js";
import { msg, stopped, type Words } from "../core/msg.js";
import { OPERATIONS } from "../core/types.js";
import { marked, TEMPLATES } from "./mistakes.js";
import { recorder } from "./recorder.js";
import { loaderOf, NOTHING_AWAITED, scriptOf, whyNotParsed } from "./source.js";

/** What a program is told. */
export interface Goal {
  size: number;
  collective: string;
  root: number;
  seed: number;
}

/** QuickJS's own memory limit does not cap the total, so its wasm memory does: 64 MiB. */
const PAGES = { initial: 256, maximum: 1024 };
/** QuickJS reports after every 10,000 calls and jumps. */
const MOST_REPORTS = 3000;
/** Small enough that QuickJS's own check comes before that of any host. */
const STACK_BYTES = 96 * 1024;
const LONGEST_PROGRAM = 2 ** 20;
const LONGEST_RECORDING = 30 * 2 ** 20;
const MOST_LINES = 200;

const LIMITS = {
  instructions: msg`it was stopped at the limit of 30 million calls and jumps. Look for a loop that never ends.`,
  memory: msg`it ran out of its 64 MiB of memory.`,
  stack: msg`its calls nest too deeply. Look for a recursion that never ends.`,
  operations: msg`it records more than the limit of 500,000 operations, or 100,000 on one rank.`,
};

function programError(
  code: "limit" | "invalid-value",
  why: Words,
  line: number | null = null,
): AllreduceError {
  const error = AllreduceError.at(code, "program", line === null ? why : msg`line ${line}: ${why}`);
  return Object.assign(error, { line });
}

/** One memory and one count of instructions, for all that is run in it. After an error it is of no more use. */
export class Sandbox {
  /** What the latest recording printed. */
  printed: Words[] = [];
  /** Whether the latest error is in the program's text, and so holds for any number of ranks. */
  isTextAtFault = false;
  readonly #runtime: QuickJSRuntime;
  readonly #memory: WebAssembly.Memory;
  #reports = 0;

  static async open(wasmModule: WebAssembly.Module | undefined): Promise<Sandbox> {
    if (!wasmModule) throw new Error("QuickJS was not loaded");
    const wasmMemory = new WebAssembly.Memory(PAGES);
    const bounded = newVariant(variant as unknown as QuickJSSyncVariant, { wasmModule, wasmMemory });
    return new Sandbox((await newQuickJSWASMModuleFromVariant(bounded)).newRuntime(), wasmMemory);
  }

  private constructor(runtime: QuickJSRuntime, memory: WebAssembly.Memory) {
    [this.#runtime, this.#memory] = [runtime, memory];
    runtime.setMaxStackSize(STACK_BYTES);
    runtime.setInterruptHandler(() => ++this.#reports > MOST_REPORTS);
  }

  /** A program's schedule as the text of a file. Finding each operation's line is slow, so it takes `isTraced`. */
  record(program: string, goal: Goal, isTraced = false): string {
    this.isTextAtFault = program.length > LONGEST_PROGRAM;
    if (this.isTextAtFault) throw programError("limit", msg`the limit for its text is 1 MiB.`);
    if (goal.size > PROGRAM_RANKS)
      throw programError(
        "limit",
        msg`the limit for a program is ${PROGRAM_RANKS.toLocaleString("en")} ranks.`,
      );
    this.printed = [];
    const ranks: string[] = [];
    let length = 0;
    const script = scriptOf(program);
    this.#within(script, (context, evaluate) => {
      const print = context.newFunction("print", (text) => {
        if (this.printed.length < MOST_LINES) this.printed.push(context.getString(text).slice(0, 500));
        else this.printed[MOST_LINES] = msg`… and more than the limit of ${MOST_LINES} lines`;
      });
      const handIn = context.newFunction("handIn", (steps) => {
        const text = context.getString(steps);
        length += text.length;
        if (length <= LONGEST_RECORDING) ranks.push(text);
      });
      const input = JSON.stringify({
        ...goal,
        isTraced,
        most: OPERATIONS,
        mostLines: MOST_LINES,
        templates: TEMPLATES,
      });
      const record = evaluate(`(${recorder})(${input})`, "recorder");
      // By itself first, so that a stray bracket is found where it is and not in our wrapping.
      const parsed = context.evalCode(script, "program.js", {
        type: "global",
        strict: true,
        compileOnly: true,
      });
      if (parsed.error) throw parsed.error;
      parsed.value.dispose();
      const load = evaluate(loaderOf(script), "program.js");
      const outcome = context.callFunction(record, context.undefined, load, handIn, print);
      if (outcome.error) throw outcome.error;
      for (const handle of [outcome.value, print, handIn]) handle.dispose();
    });
    if (length > LONGEST_RECORDING)
      throw programError("limit", msg`its schedule takes more than the limit of 30 MiB.`);
    try {
      // Parsed one by one, so that a program that has replaced JSON.stringify cannot add to the header.
      for (const steps of ranks) if (!Array.isArray(JSON.parse(steps))) throw new TypeError();
    } catch {
      throw programError("invalid-value", msg`it changed a built-in object that recording needs.`);
    }
    const { collective, root } = goal;
    return `${JSON.stringify({ format: "allreduce-schedule", version: 1, collective, root }).slice(0, -1)},"ranks":[${ranks}]}`;
  }

  /** The values of an expression for several sets of variables. */
  calculate(expression: string, cases: { P: number; S: number; ring: number | null }[]): number[] {
    let values: number[] = [];
    this.#within("", (context, evaluate) => {
      const formula = `({P,S,ring},_,__,{log2:lg,ceil,floor,min,max}=Math)=>(ring??=NaN,+(${expression}\n))`;
      values = context
        .getString(evaluate(`delete Math.random;${JSON.stringify(cases)}.map(${formula}).join()`, "par"))
        .split(",")
        .map(Number);
    });
    return values;
  }

  #within(
    script: string,
    use: (context: QuickJSContext, evaluate: (code: string, file: string) => QuickJSHandle) => void,
  ): void {
    const context = this.#runtime.newContext({ intrinsics: { ...DefaultIntrinsics, Date: false } });
    const handles: QuickJSHandle[] = [];
    try {
      use(context, (code, file) => {
        const outcome = context.evalCode(code, file, { type: "global" });
        if (outcome.error) throw outcome.error;
        handles.push(outcome.value);
        return outcome.value;
      });
    } catch (thrown) {
      throw this.#explain(context, thrown, script);
    }
    for (const handle of handles) handle.dispose();
    context.dispose();
  }

  #explain(context: QuickJSContext, thrown: unknown, script: string): AllreduceError {
    const isFull = this.#memory.buffer.byteLength > 0.85 * PAGES.maximum * 2 ** 16;
    const isStopped = this.#reports > MOST_REPORTS;
    // The host's own stack or memory gave out.
    if (thrown instanceof Error) return programError("limit", isFull ? LIMITS.memory : LIMITS.stack);
    let said: unknown = null;
    try {
      this.#reports = MOST_REPORTS - 10;
      said = context.dump(thrown as QuickJSHandle);
    } catch {
      // There was no memory left to describe it in.
    }
    this.#reports = Number.POSITIVE_INFINITY;
    const { name = "", message = String(said), stack = "", mistake } = Object(said);
    const place = /program\.js:(\d+)/.exec(String(stack));
    const line = place ? Math.min(Number(place[1]), script.split("\n").length) : null;
    if (isStopped) return programError("limit", LIMITS.instructions);
    if (/out of memory|string too long/.test(message) || (isFull && !name))
      return programError("limit", LIMITS.memory, line);
    if (/stack overflow/.test(message)) return programError("limit", LIMITS.stack, line);
    if (name === "Flood") return programError("limit", LIMITS.operations, line);
    this.isTextAtFault = name === "SyntaxError" || name === "Awaited";
    if (name === "Awaited") {
      const awaiting = script.split("\n").findIndex((each) => /\b(async|await|yield)\b/.test(each)) + 1;
      return programError("invalid-value", stopped(NOTHING_AWAITED), awaiting || null);
    }
    const hint = name === "SyntaxError" && line !== null && whyNotParsed(script, line);
    if (hint) return programError("invalid-value", stopped(hint), line);
    const isCutShort = name === "SyntaxError" && /: ''$/.test(message);
    const why = isCutShort
      ? msg`the program ends too soon. Look for a missing bracket`
      : marked(String(message).slice(0, 300).replace(/\s+/g, " ").replace(/\.$/, ""), mistake);
    return programError("invalid-value", stopped(why), line);
  }
}
