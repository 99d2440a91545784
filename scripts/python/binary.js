// Reads and writes wasm's binary format, as far as scripts/python/meter.js needs. Binaryen takes far too long over 12 MB.

export class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("A wasm module ends too soon.");
    return byte;
  }

  /** An unsigned LEB128. It also skips a signed one. */
  number() {
    let value = 0;
    for (let scale = 1, byte = 128; byte > 127; scale *= 128) {
      byte = this.byte();
      value += (byte & 127) * scale;
    }
    return value;
  }

  /** Bytes that follow their count. */
  sized() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** @type {<T>(item: () => T) => T[]} */
  list(item) {
    return Array.from({ length: this.number() }, item);
  }

  /** Skips an instruction. Gives its opcode, with that after a prefix as `0xfc0a`. */
  instruction() {
    const first = this.byte();
    const code = first < 0xfc ? first : first * 256 + Math.min(this.number(), 255);
    const operands = OPERANDS[code];
    if (operands === undefined) throw new Error(`The wasm instruction ${code.toString(16)} is not known.`);
    if (code === BR_TABLE || code === TYPED_SELECT) this.list(() => this.number());
    if (operands < 0) this.at -= operands;
    for (let index = 0; index < operands; index++) this.number();
    return code;
  }
}

const [BR_TABLE, TYPED_SELECT] = [0x0e, 0x1c];

/** Ranges of opcodes with how many numbers follow each, or negated, how many bytes. @type {[number, number, number][]} */
// biome-ignore format: A row for each kind: control, variables, memory, constants and arithmetic, references, bulk.
const RANGES = [
  [0x00, 0x01, 0], [0x02, 0x04, 1], [0x05, 0x05, 0], [0x06, 0x09, 1], [0x0b, 0x0b, 0], [0x0c, 0x0e, 1],
  [0x0f, 0x0f, 0], [0x10, 0x10, 1], [0x11, 0x11, 2], [0x18, 0x18, 1], [0x19, 0x1c, 0],
  [0x20, 0x26, 1],
  [0x28, 0x3e, 2], [0x3f, 0x40, 1],
  [0x41, 0x42, 1], [0x43, 0x43, -4], [0x44, 0x44, -8], [0x45, 0xc4, 0], [0xfc00, 0xfc07, 0],
  [0xd0, 0xd0, 1], [0xd1, 0xd1, 0], [0xd2, 0xd2, 1],
  [0xfc0a, 0xfc0a, 2], [0xfc0b, 0xfc0b, 1], [0xfc0f, 0xfc11, 1],
];

/** @type {(number | undefined)[]} */
const OPERANDS = new Array(0xffff).fill(undefined);
for (const [first, last, operands] of RANGES) OPERANDS.fill(operands, first, last + 1);

/** @type {(value: number) => number[]} */
export const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >>> 7)]);

/** @type {(bytes: Uint8Array) => Uint8Array} */
export const sized = (bytes) => Buffer.concat([Buffer.from(number(bytes.length)), bytes]);

/** @type {(items: Uint8Array[]) => Uint8Array} */
export const list = (items) => Buffer.concat([Buffer.from(number(items.length)), ...items]);

/**
 * A module with each section as `edit` gives it, or without it.
 * @type {(bytes: Uint8Array, edit: (id: number, section: Reader) => Uint8Array | undefined) => Uint8Array<ArrayBuffer>}
 */
export function edited(bytes, edit) {
  const parts = [bytes.subarray(0, 8)];
  for (const reader = new Reader(bytes.subarray(8)); !reader.isDone; ) {
    const id = reader.byte();
    const section = edit(id, new Reader(reader.sized()));
    if (section) parts.push(Uint8Array.of(id), sized(section));
  }
  return Buffer.concat(parts);
}
