// Orders a wasm module's functions so that each follows those that it resembles, which makes it 2% smaller as xz.

const CODE_SECTION = 10;
/** Functions resemble each other by their grams, which are runs of four bytes. One that more have says nothing. */
const MOST_SHARERS = 400;
/** What a function still counts for with each one that is placed after it. */
const DECAY = 0.7;

/**
 * The parts of `bytes` that each start with their length, after `skipped` other bytes.
 * @type {(bytes: Buffer, start: number, skipped: number) => Generator<{ at: number, body: Buffer }>}
 */
function* sizedParts(bytes, start, skipped) {
  for (let at = start; at < bytes.length; ) {
    const [length, from] = numberAt(bytes, at + skipped);
    yield { at, body: bytes.subarray(from, from + length) };
    at = from + length;
  }
}

/** @type {(bytes: Buffer, at: number) => [value: number, end: number]} */
function numberAt(bytes, at) {
  const byte = bytes.readUInt8(at);
  const [rest, end] = byte < 128 ? [0, at + 1] : numberAt(bytes, at + 1);
  return [(byte & 127) + 128 * rest, end];
}

/** @type {(value: number) => number[]} */
const leb128 = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >> 7)]);

/** @type {(bytes: number[]) => number[]} */
const sized = (bytes) => leb128(bytes.length).concat(bytes);

/** @type {(text: string) => number[]} */
const nameOf = (text) => sized([...Buffer.from(text)]);

/**
 * Each function's place: the next is always the one that shares most with the last few, for its size.
 * @param {Buffer[]} bodies
 */
function placesOf(bodies) {
  const functions = bodies.map((body) => {
    const grams = new Set(Array.from(body.subarray(3), (_, at) => body.readInt32LE(at)));
    return { grams, likeness: 0, place: 0 };
  });
  /** @type {Map<number, typeof functions>} */
  const sharers = new Map();
  for (const each of functions)
    for (const gram of each.grams) (sharers.get(gram) ?? sharers.set(gram, []).get(gram))?.push(each);
  const left = [...functions];
  for (let place = 0; left.length > 0; place++) {
    const next = left.reduce((best, each) => (each.likeness > best.likeness ? each : best));
    left.splice(left.indexOf(next), 1);
    next.place = place;
    for (const each of left) each.likeness *= DECAY;
    for (const gram of next.grams) {
      const others = sharers.get(gram) ?? [];
      if (others.length > MOST_SHARERS) continue;
      for (const other of others) other.likeness += 1 / (Math.sqrt(others.length) * other.grams.size);
    }
  }
  return functions.map(({ place }) => place);
}

/**
 * A module without names, with each function named after its place, for wasm-opt's `--reorder-functions-by-name`.
 * @param {Buffer<ArrayBuffer>} wasm
 */
export function namedInOrder(wasm) {
  const code = [...sizedParts(wasm, 8, 1)].find(({ at }) => wasm[at] === CODE_SECTION)?.body;
  if (!code) throw new Error("The wasm module has no code section.");
  const places = placesOf([...sizedParts(code, numberAt(code, 0)[1], 0)].map(({ body }) => body));
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  const first = imports.filter(({ kind }) => kind === "function").length;
  const names = places.flatMap((place, index) => [...leb128(first + index), ...nameOf(`f${1e6 + place}`)]);
  const functionNames = [1, ...sized([...leb128(places.length), ...names])];
  return Buffer.concat([wasm, Buffer.from([0, ...sized([...nameOf("name"), ...functionNames])])]);
}
