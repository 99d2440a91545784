// Loads the scripts that only some views need. The bundler turns each `import()` into a call of this.
import { digest, importers, moduleAddress } from "inlined:parts";
import { AllreduceError } from "../core/errors.js";
import { msg } from "../core/msg.js";

type Registry = Record<string, (shared: unknown[], lent: unknown) => unknown>;

const main = document.currentScript as HTMLScriptElement | null;
/** Empty where the script is inside its page. */
export const scriptAddress = main?.src ?? moduleAddress;
const loading = new Map<string, Promise<unknown>>();

let shared: () => unknown[] = () => [];

/** The bundler hands over what the parts import from the main script. */
export function share(modules: () => unknown[]): void {
  shared = modules;
}

function addScript(file: string, version: string): Promise<unknown> {
  return new Promise((onload, onerror) => {
    const src = new URL(`${file}?${version}`, scriptAddress).href;
    document.head.append(
      Object.assign(document.createElement("script"), { src, nonce: main?.nonce, onload, onerror }),
    );
  });
}

const fileOf = (name: string): string => `allreduce-playground-${name}.js`;

/** A browser remembers an `import()` that failed, but tries a script element afresh. */
export function runScript(name: string, version = digest): Promise<unknown> {
  const add = () => addScript(fileOf(name), version);
  return importers[name]?.().catch(add) ?? add();
}

async function load(name: string, lent: unknown): Promise<unknown> {
  const registered = () =>
    (globalThis as { allreducePlaygroundParts?: Registry }).allreducePlaygroundParts?.[`${name} ${digest}`];
  if (!registered()) await runScript(name).catch(() => {});
  const start = registered();
  if (start) return start(shared(), lent);
  loading.delete(name);
  throw new AllreduceError(
    "part-unavailable",
    msg`The script ${fileOf(name)} did not load. Check that it is beside allreduce-playground.js and from the same build, then reload.`,
  );
}

/** `lent` is what the part imports from the part that loads it. */
export function loadPart(name: string, lent?: unknown): Promise<unknown> {
  if (!loading.has(name)) loading.set(name, load(name, lent));
  return loading.get(name) as Promise<unknown>;
}
