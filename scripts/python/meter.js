// Makes a wasm module count its work, so that loops in C end at the same limit as loops in Python.
//
// It imports two globals, and traps when either falls below zero. No code can reach them in any other way.
// - `meter turns` loses one for each turn of a loop and each 16 bytes copied or filled, and a few for an allocation.
// - `meter depth` is one less inside each call of the interpreter's loop, which takes 4 kB of the host's stack.
import { edited, list, number, Reader, sized } from "./binary.js";

const SECTION = {
  custom: 0,
  types: 1,
  imports: 2,
  functions: 3,
  exports: 7,
  code: 10,
  data: 11,
  dataCount: 12,
};
const [FUNCTION, GLOBAL] = [0, 3];
const [LOOP, RETURN, GLOBAL_GET, GLOBAL_SET, MEMORY_COPY, MEMORY_FILL] = [
  0x03, 0x0f, 0x23, 0x24, 0xfc0a, 0xfc0b,
];
const [LOCAL_GET, LOCAL_TEE, CONST, LESS, SUBTRACT, SHIFT_RIGHT] = [0x20, 0x22, 0x41, 0x48, 0x6b, 0x76];
const [MINUS_ONE, I32] = [0x7f, 0x7f];
const TRAP_IF = [0x04, 0x40, 0x00, 0x0b];
const TURNS_PER_MALLOC = 8;

/** @param {string} text */
const named = (text) => sized(Buffer.from(text));

const METERS = ["turns", "depth"].map((name) => Buffer.of(...named("meter"), ...named(name), GLOBAL, I32, 1));

/**
 * The meters come after the module's other imports, and so move its own globals up.
 * @type {(index: number, firstMeter: number) => number[]}
 */
const moved = (index, firstMeter) => number(index < firstMeter ? index : index + METERS.length);

/**
 * A function's body that counts.
 * @type {(body: Uint8Array, firstMeter: number, parameters: number, role: "malloc" | "interpreter" | undefined) => Uint8Array}
 */
function counting(body, firstMeter, parameters, role) {
  const reader = new Reader(body);
  const locals = reader.list(() => /** @type {const} */ ([reader.number(), reader.byte()]));
  const spare = number(locals.reduce((sum, [count]) => sum + count, parameters));
  const [turns, depth] = [number(firstMeter), number(firstMeter + 1)];
  /** @type {(meter: number[], amount: number[]) => number[]} */
  const take = (meter, amount) => [
    ...[GLOBAL_GET, ...meter, ...amount, SUBTRACT, LOCAL_TEE, ...spare, GLOBAL_SET, ...meter],
    ...[LOCAL_GET, ...spare, CONST, 0, LESS, ...TRAP_IF],
  ];
  const parts = [
    list([...locals, [1, I32]].map(([count = 0, type = 0]) => Buffer.of(...number(count), type))),
  ];
  let copied = reader.at;
  /** @type {(from: number, bytes: number[], to?: number) => void} */
  const put = (from, bytes, to = from) => {
    parts.push(body.subarray(copied, from), Buffer.from(bytes));
    copied = to;
  };
  if (role)
    put(reader.at, role === "malloc" ? take(turns, [CONST, TURNS_PER_MALLOC]) : take(depth, [CONST, 1]));
  while (!reader.isDone) {
    const start = reader.at;
    const code = reader.instruction();
    if (code === LOOP) put(reader.at, take(turns, [CONST, 1]));
    else if (code === MEMORY_COPY || code === MEMORY_FILL)
      put(start, [LOCAL_TEE, ...spare, ...take(turns, [LOCAL_GET, ...spare, CONST, 4, SHIFT_RIGHT])]);
    else if (code === GLOBAL_GET || code === GLOBAL_SET)
      put(start + 1, moved(new Reader(body.subarray(start + 1)).number(), firstMeter), reader.at);
    else if (role === "interpreter" && (code === RETURN || reader.isDone))
      put(start, take(depth, [CONST, MINUS_ONE]));
  }
  return Buffer.concat([...parts, body.subarray(copied)]);
}

/** @type {Record<string, "malloc" | "interpreter">} */
const ROLES = { malloc: "malloc", _PyEval_EvalFrameDefault: "interpreter" };

/**
 * A module that counts, with only the exports that `isUsed`, and without its data, which the image's memory has.
 * @type {(bytes: Uint8Array, module: WebAssembly.Module, isUsed: (name: string) => boolean) => Uint8Array<ArrayBuffer>}
 */
export function metered(bytes, module, isUsed) {
  const [firstMeter = 0, firstFunction = 0] = ["global", "function"].map(
    (kind) => WebAssembly.Module.imports(module).filter((each) => each.kind === kind).length,
  );
  /** How many parameters each type has, and each function. @type {[number[], number[]]} */
  let [ofType, ofFunction] = [[], []];
  const roles = new Map();
  return edited(bytes, (id, section) => {
    switch (id) {
      case SECTION.custom:
      case SECTION.data:
      case SECTION.dataCount:
        return undefined;
      case SECTION.types:
        ofType = section.list(() => [section.byte(), section.sized().length, section.sized().length][1] ?? 0);
        return section.bytes;
      case SECTION.functions:
        ofFunction = section.list(() => ofType[section.number()] ?? 0);
        return section.bytes;
      case SECTION.imports: {
        const count = Buffer.from(number(section.number() + METERS.length));
        return Buffer.concat([count, section.bytes.subarray(section.at), ...METERS]);
      }
      case SECTION.exports: {
        const kept = section.list(() => {
          const [name, kind, index] = [`${Buffer.from(section.sized())}`, section.byte(), section.number()];
          if (kind === FUNCTION && Object.hasOwn(ROLES, name)) roles.set(index - firstFunction, ROLES[name]);
          const now = kind === GLOBAL ? moved(index, firstMeter) : number(index);
          return isUsed(name) ? [Buffer.of(...named(name), kind, ...now)] : [];
        });
        return list(kept.flat());
      }
      case SECTION.code: {
        const bodies = section.list(() => section.sized());
        return list(
          bodies.map((body, index) =>
            sized(counting(body, firstMeter, ofFunction[index] ?? 0, roles.get(index))),
          ),
        );
      }
      default:
        return section.bytes;
    }
  });
}
