// Unpacks the xz files that xtask's `pack` writes: one block of LZMA2. The names are those of the LZMA specification.
// The decoders on npm are wasm themselves, and take six times as much of the first script.

/** Where each model's probabilities start. One that depends on the state has 16 for each, by position. */
const IS_MATCH = 0;
const IS_REP0_LONG = 192;
const IS_REP = 384;
const IS_REP_G0 = 396;
const IS_REP_G1 = 408;
const IS_REP_G2 = 420;
const SLOT = 432;
const SPECIAL = 688;
const ALIGN = 816;
const MATCH_LENGTH = 832;
const REP_LENGTH = 1346;
const LITERAL = 1860;

/** The states from here on follow a match. */
const AFTER_MATCH = 7;

const SIGN = 1 << 31;

class RangeDecoder {
  readonly probabilities = new Uint16Array(LITERAL + 0x300 * 16);
  readonly #packed: Uint8Array;
  /** The range and the code. In fields, numbers of 32 bits would be boxed. */
  readonly #registers = new Int32Array(2);
  #at = 0;

  constructor(packed: Uint8Array) {
    this.#packed = packed;
  }

  start(at: number): void {
    this.#registers.set([-1, new DataView(this.#packed.buffer, this.#packed.byteOffset).getInt32(at + 1)]);
    this.#at = at + 5;
  }

  bit(model: number): number {
    return this.tree(model - 1, 1);
  }

  /** Bits that have no model. */
  direct(bits: number): number {
    let range = this.#registers[0] as number;
    let code = this.#registers[1] as number;
    let value = 0;
    for (let left = bits; left > 0; left--) {
      if (range >>> 24 === 0) {
        range <<= 8;
        code = (code << 8) | (this.#packed[this.#at++] as number);
      }
      range >>>= 1;
      const ifOne = ~((code - range) >> 31);
      code = (code - (range & ifOne)) | 0;
      value = (value << 1) - ifOne;
    }
    this.#registers[0] = range;
    this.#registers[1] = code;
    return value;
  }

  /**
   * Bits whose models depend on those before them, and on the byte `matched` for as long as they agree with it.
   * Nearly all the time goes here, so it keeps to local variables, and masks where a branch could not be predicted.
   */
  tree(model: number, bits: number, matched = -1): number {
    const { probabilities } = this;
    let range = this.#registers[0] as number;
    let code = this.#registers[1] as number;
    let node = 1;
    for (let left = bits, agrees = ~matched & 256, rest = matched << 1; left > 0; left--, rest <<= 1) {
      if (range >>> 24 === 0) {
        range <<= 8;
        code = (code << 8) | (this.#packed[this.#at++] as number);
      }
      const expected = rest & agrees;
      const index = model + agrees + expected + node;
      const probability = probabilities[index] as number;
      const bound = Math.imul(range >>> 11, probability);
      const ifOne = +((code ^ SIGN) < (bound ^ SIGN)) - 1;
      range = (bound + ((((range - bound) | 0) - bound) & ifOne)) | 0;
      code = (code - (bound & ifOne)) | 0;
      probabilities[index] = probability + ((2048 - (2017 & ifOne) - probability) >> 5);
      node = (node << 1) - ifOne;
      agrees &= expected ^ ~ifOne;
    }
    this.#registers[0] = range;
    this.#registers[1] = code;
    return node - (1 << bits);
  }

  /** A tree whose lowest bit comes first. */
  reversed(model: number, bits: number): number {
    const read = this.tree(model, bits);
    let value = 0;
    for (let index = 0; index < bits; index++) value = (value << 1) | ((read >> index) & 1);
    return value;
  }

  length(model: number, position: number): number {
    if (!this.bit(model)) return 2 + this.tree(model + 2 + position * 8, 3);
    if (!this.bit(model + 1)) return 10 + this.tree(model + 130 + position * 8, 3);
    return 18 + this.tree(model + 258, 8);
  }

  distance(length: number): number {
    const slot = this.tree(SLOT + Math.min(length - 2, 3) * 64, 6);
    if (slot < 4) return slot + 1;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + this.reversed(SPECIAL + base - slot, bits) + 1;
    return base + this.direct(bits - 4) * 16 + this.reversed(ALIGN, 4) + 1;
  }
}

interface Chunk {
  /** Below 0x80 it is stored as it is. From 0xa0 it resets the models, and from 0xc0 it has new properties. */
  control: number;
  /** Where its data starts in the file. */
  data: number;
  /** What it fills of the output. */
  from: number;
  to: number;
}

function chunksOf(packed: Uint8Array): Chunk[] {
  const view = new DataView(packed.buffer, packed.byteOffset);
  const chunks: Chunk[] = [];
  // The headers of the stream and of the block come first.
  for (let at = 16 + 4 * view.getUint8(12), from = 0; view.getUint8(at); ) {
    const control = view.getUint8(at);
    const isStored = control < 0x80;
    const to = from + (isStored ? 0 : (control & 31) << 16) + view.getUint16(at + 1) + 1;
    const data = at + (isStored ? 3 : control < 0xc0 ? 5 : 6);
    chunks.push({ control, data, from, to });
    [at, from] = [data + view.getUint16(at + (isStored ? 1 : 3)) + 1, to];
  }
  return chunks;
}

class Lzma2Decoder {
  readonly #packed: Uint8Array;
  readonly #output: Uint8Array;
  readonly #read: RangeDecoder;
  /** The last four distances. */
  readonly #recent = new Int32Array(4);
  #state = 0;
  #properties = 0;

  constructor(packed: Uint8Array, output: Uint8Array) {
    [this.#packed, this.#output, this.#read] = [packed, output, new RangeDecoder(packed)];
  }

  unpack({ control, data, from, to }: Chunk): void {
    if (control < 0x80) {
      this.#output.set(this.#packed.subarray(data, data + to - from), from);
      return;
    }
    if (control >= 0xc0) this.#properties = this.#packed[data - 1] as number;
    if (control >= 0xa0) {
      this.#read.probabilities.fill(1024);
      this.#recent.fill(1);
      this.#state = 0;
    }
    this.#read.start(data);
    const lc = this.#properties % 9;
    const lp = Math.floor(this.#properties / 9) % 5;
    const pb = Math.floor(this.#properties / 45);
    for (let at = from; at < to; ) {
      const position = at & ((1 << pb) - 1);
      const isMatch = this.#read.bit(IS_MATCH + this.#state * 16 + position);
      at = isMatch ? this.#copy(at, this.#match(position)) : this.#literal(at, lc, lp);
    }
  }

  #literal(at: number, lc: number, lp: number): number {
    const output = this.#output;
    const state = this.#state;
    const context = ((at & ((1 << lp) - 1)) << lc) + (at && (output[at - 1] as number) >> (8 - lc));
    const matched = state < AFTER_MATCH ? -1 : output[at - (this.#recent[0] as number)];
    output[at] = this.#read.tree(LITERAL + 0x300 * context, 8, matched);
    this.#state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
    return at + 1;
  }

  /** Gives a match's length, and puts its distance first among the recent ones. */
  #match(position: number): number {
    const read = this.#read;
    const state = this.#state;
    const isAfterMatch = state >= AFTER_MATCH;
    if (!read.bit(IS_REP + state)) {
      this.#state = isAfterMatch ? 10 : 7;
      const length = read.length(MATCH_LENGTH, position);
      this.#promote(read.distance(length), 3);
      return length;
    }
    if (read.bit(IS_REP_G0 + state)) {
      const index = read.bit(IS_REP_G1 + state) ? 2 + read.bit(IS_REP_G2 + state) : 1;
      this.#promote(this.#recent[index] as number, index);
    } else if (!read.bit(IS_REP0_LONG + state * 16 + position)) {
      this.#state = isAfterMatch ? 11 : 9;
      return 1;
    }
    this.#state = isAfterMatch ? 11 : 8;
    return read.length(REP_LENGTH, position);
  }

  #promote(distance: number, replaced: number): void {
    for (let index = replaced; index > 0; index--) this.#recent[index] = this.#recent[index - 1] as number;
    this.#recent[0] = distance;
  }

  /** Byte by byte, since a match may overlap itself. */
  #copy(from: number, length: number): number {
    const output = this.#output;
    const distance = this.#recent[0] as number;
    for (let at = from; at < from + length; at++) output[at] = output[at - distance] as number;
    return from + length;
  }
}

/** It awaits `pause` between chunks, each of which is at most 64 KiB of the file. */
export async function unpack(
  packed: Uint8Array,
  pause: () => Promise<unknown>,
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks = chunksOf(packed);
  const output = new Uint8Array(chunks.at(-1)?.to ?? 0);
  const decoder = new Lzma2Decoder(packed, output);
  for (const chunk of chunks) {
    if (chunk.from > 0) await pause();
    decoder.unpack(chunk);
  }
  return output;
}
