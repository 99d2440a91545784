// Unpacks xz with the wasm of xz-decompress. That package's streams would add a third to the time.
import decoder from "inlined:xz-decoder";

/** The exports of that wasm. A context starts with the words of `Buffers`. */
interface Decoder {
  memory: WebAssembly.Memory;
  create_context(): number;
  supply_input(context: number, bytes: number): void;
  /** 0 if there is more to come, and 1 at the end. */
  get_next_output(context: number): number;
}

type Buffers = [room: number, input: number, read: number, supplied: number, output: number, written: number];
const WRITTEN = 5;

/** The page gets a turn after this many milliseconds, short of a long task. */
const SLICE_MS = 40;

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const native = (Uint8Array as { fromBase64?: typeof fromBase64 }).fromBase64?.(text);
  if (native) return native;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** The bytes of xz in base64. */
export async function unpacked(inlined: string): Promise<BufferSource> {
  const gunzipped = new Response(fromBase64(decoder)).body?.pipeThrough(new DecompressionStream("gzip"));
  const starting = WebAssembly.instantiate(await new Response(gunzipped).arrayBuffer());
  const packed = fromBase64(inlined);
  const xz = (await starting).instance.exports as unknown as Decoder;
  const context = xz.create_context();
  // The memory grows as it works, which spoils any view that is kept.
  const words = () => new Uint32Array(xz.memory.buffer, context, 6) as Uint32Array & Buffers;
  const pieces: Uint8Array[] = [];
  for (let [at, status, since] = [0, 0, performance.now()]; status !== 1; ) {
    if (performance.now() - since > SLICE_MS) {
      // Reading a blob lets the page draw, and unlike a timer is not slowed in a hidden tab.
      await new Blob([" "]).text();
      since = performance.now();
    }
    const [room, input, read, supplied, output] = words();
    if (read === supplied) {
      const slice = packed.subarray(at, at + room);
      new Uint8Array(xz.memory.buffer).set(slice, input);
      xz.supply_input(context, slice.length);
      at += room;
    }
    status = xz.get_next_output(context);
    if (status > 1) throw new Error(`xz error ${status}`);
    pieces.push(new Uint8Array(xz.memory.buffer, output, words()[WRITTEN]).slice());
    words()[WRITTEN] = 0;
  }
  const whole = new Uint8Array(pieces.reduce((bytes, { length }) => bytes + length, 0));
  pieces.reduce((at, piece) => {
    whole.set(piece, at);
    return at + piece.length;
  }, 0);
  return whole;
}
