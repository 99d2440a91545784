// Downloads Python's image and compiles it, once, when it is first needed.
import { isAlone, scripts } from "inlined:python";
import { AllreduceError } from "../core/errors.js";
import { whyNoWasm } from "../core/load.js";
import { msg } from "../core/msg.js";
import { type Image, readImage } from "./image.js";

type Listener = (share: number) => unknown;
type Script = (typeof scripts)[number];

/** Compiling counts as one more step. */
const STEPS = scripts.length + 1;

/** What has arrived is kept for the next try. */
const pieces = new Map<Script, ArrayBuffer>();
const listeners = new Set<Listener>();
let loading: Promise<Image> | undefined;
let loaded: Image | undefined;

async function fetchPiece(script: Script): Promise<void> {
  const { key, file, run } = script;
  await run().catch(() => {});
  const registry = (globalThis as { allreducePlaygroundParts?: Record<string, () => string> })
    .allreducePlaygroundParts;
  const base64 = registry?.[key]?.();
  if (base64 === undefined)
    throw isAlone
      ? new AllreduceError(
          "wasm-unavailable",
          msg`This single-file page leaves Python out. Open the playground's site, or serve its whole folder, to run Python.`,
        )
      : new AllreduceError(
          "part-unavailable",
          msg`Python did not load. Check your connection and try again. If that does not help, tell the site’s owner that ${file} is missing or out of date.`,
        );
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  pieces.set(script, await new Response(unpacked).arrayBuffer());
  for (const listener of listeners) listener(pieces.size / STEPS);
}

async function load(): Promise<Image> {
  // All settle first, so that none reports progress after the error.
  const results = await Promise.allSettled(scripts.filter((script) => !pieces.has(script)).map(fetchPiece));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  const ordered = scripts.map((script) => new Uint8Array(pieces.get(script) ?? []));
  const whole = new Uint8Array(ordered.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of ordered) {
    whole.set(piece, at);
    at += piece.length;
  }
  const image = await readImage(whole).catch((cause) => {
    throw new AllreduceError("wasm-unavailable", whyNoWasm(cause));
  });
  pieces.clear();
  return image;
}

/** `onProgress` hears shares below 1 while there is something to load, and then 1. A failed load is tried afresh. */
export async function loadPython(onProgress: Listener = () => {}): Promise<Image> {
  if (!loaded) {
    loading ??= load().finally(() => {
      loading = undefined;
    });
    listeners.add(onProgress);
    try {
      onProgress(pieces.size / STEPS);
      loaded = await loading;
    } finally {
      listeners.delete(onProgress);
    }
  }
  onProgress(1);
  return loaded;
}
