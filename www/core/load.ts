import base64 from "inlined:wasm";
import init, { onPanic } from "../../pkg/core.js";
import { AllreduceError, notePanic, toError } from "./errors.js";
import { msg, type Words } from "./msg.js";
import { unpacked } from "./xz.js";

let loading: Promise<WebAssembly.Module> | undefined;

/** Starts this thread's core, once, and gives the compiled module that all Workers share. */
export function loadCore(): Promise<WebAssembly.Module> {
  loading ??= compile(base64).then(async (module) => {
    await init({ module_or_path: module });
    onPanic(notePanic);
    return module;
  });
  return loading;
}

/** Calls into the core once it has started, and gives whatever is thrown a code. */
export async function withCore<T>(call: () => T | Promise<T>): Promise<T> {
  await loadCore();
  try {
    return await call();
  } catch (thrown) {
    throw toError(thrown);
  }
}

/** Compiles a module that the bundler has put in, as xz in base64. */
export async function compile(inlined: string): Promise<WebAssembly.Module> {
  try {
    // The decoder is wasm too, and would hide why wasm is refused.
    new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
    return await WebAssembly.compile(await unpacked(inlined));
  } catch (cause) {
    throw new AllreduceError("wasm-unavailable", whyNoWasm(cause));
  }
}

export function whyNoWasm(cause: unknown): Words {
  if (typeof WebAssembly === "undefined") {
    return msg`WebAssembly is switched off in this browser. Switch it on for this site, or use another browser.`;
  }
  const said = cause instanceof Error ? cause.message : String(cause);
  if (/CSP|content security|unsafe-eval|disallowed by embedder/i.test(said)) {
    return msg`This page's content security policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src, or embed the playground as an iframe.`;
  }
  return msg`WebAssembly did not start (${said}). Reload the page, or use a current browser.`;
}
