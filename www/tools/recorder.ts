// The `comm` that a program is given. This function runs inside QuickJS, from its own text, so it may use nothing outside itself.
import type { Mistake } from "./mistakes.js";
import type { Goal } from "./sandbox.js";

interface ProgramInput extends Goal {
  isTraced: boolean;
  most: number;
  mostLines: number;
  templates: Record<string, string>;
}

type Host = (text: string) => void;
type Options = { tag?: number; card?: number; incomingFirst?: boolean };
type Step = { phase?: string | undefined; ops: object[] };

export function recorder({
  size,
  collective,
  root,
  seed,
  isTraced,
  most,
  mostLines,
  templates,
}: ProgramInput) {
  const MOST_CHUNKS = 65_536;
  const MOST_BUFFERS = 255;
  const { stringify } = JSON;
  let finest = 1;
  const shown = (value: unknown): string => {
    if (typeof value !== "object" || value === null) return String(value);
    try {
      return stringify(value);
    } catch {
      return String(value);
    }
  };
  const filled = ([key, ...args]: Mistake): string =>
    (templates[key] ?? "").replace(/\{(\d)\}/g, (_, at) => {
      const arg = args[at];
      return Array.isArray(arg) ? filled(arg) : String(arg);
    });
  const error = (Kind: new (message: string) => Error, ...mistake: Mistake): Error =>
    Object.assign(new Kind(filled(mistake)), { mistake });
  const whole = (what: Mistake, value: unknown, least: number, greatest: number): number => {
    if (Number.isInteger(value) && (value as number) >= least && (value as number) <= greatest)
      return value as number;
    const said = typeof value === "string" ? stringify(value) : shown(value);
    throw error(RangeError, "notWhole", what, said.slice(0, 40), least, greatest);
  };

  /** Chunk `index` of a buffer that is cut into `of`. */
  class Part {
    declare readonly buffer: number;
    declare readonly index: number;
    declare readonly of: number;

    constructor(buffer: number, index: number, of: number) {
      this.buffer = buffer;
      this.index = index;
      this.of = of;
    }

    split(count: number): Part[] {
      const of = this.of * whole(["chunkCount"], count, 1, Math.floor(MOST_CHUNKS / this.of));
      finest *= of / divisor(finest, of);
      if (finest > MOST_CHUNKS) throw error(RangeError, "tooFine");
      return Array.from(
        { length: count },
        (_, at) => new Part(this.buffer, this.index * count + at, this.of * count),
      );
    }
  }

  /** What an operation returns: the step that it has to itself until `step` takes it out. */
  class Handle {
    declare readonly alone: Step;

    constructor(alone: Step) {
      this.alone = alone;
    }
  }

  const checkOptions = (options: unknown): void => {
    const isPlain =
      typeof options === "object" && options !== null && !(options instanceof Part || Array.isArray(options));
    if (!isPlain || !Object.keys(options).every((key) => ["tag", "card", "incomingFirst"].includes(key)))
      throw error(TypeError, "badOptions");
  };

  const divisor = (one: number, other: number): number => (other === 0 ? one : divisor(other, one % other));
  const placeOf = (given: unknown): { chunks: number[]; of: number; buffer?: number } => {
    if (given instanceof Part && given.buffer === 0) return { chunks: [given.index], of: given.of };
    const parts = [given].flat(4) as Part[];
    if (!parts.every((part) => part instanceof Part))
      throw error(TypeError, "notChunk", shown(given).slice(0, 40));
    const buffer = parts[0]?.buffer ?? 0;
    if (parts.some((part) => part.buffer !== buffer)) throw error(TypeError, "mixedBuffers");
    const of = whole(
      ["finestCut"],
      parts.reduce((all, part) => (all / divisor(all, part.of)) * part.of, 1),
      1,
      MOST_CHUNKS,
    );
    const chunks = parts.flatMap((part) =>
      Array.from({ length: of / part.of }, (_, at) => (part.index * of) / part.of + at),
    );
    if (new Set(chunks).size < chunks.length) throw error(RangeError, "chunkTwice");
    return { chunks, of, buffer };
  };

  return (load: () => ((comm: object) => unknown) | undefined, handIn: Host, print: Host): void => {
    let [operations, lines] = [0, 0];
    for (let rank = 0; rank < size; rank++) {
      const [steps, before] = [[] as Step[], operations];
      let [phase, buffers, state] = [undefined as string | undefined, 0, seed];
      const count = (): void => {
        if (++operations > most || operations - before > most / 5)
          throw Object.assign(new Error(), { name: "Flood" });
      };
      const note = (op: Record<string, unknown>): object => {
        count();
        if (isTraced) op.line = Number(/program\.js:(\d+)/.exec(new Error().stack ?? "")?.[1]) || undefined;
        const step = { phase, ops: [op] };
        steps.push(step);
        return new Handle(step);
      };
      const message =
        (verb: string) =>
        (peer: number, chunks: unknown, options?: Options): object => {
          if (!(Number.isInteger(peer) && peer >= 0 && peer < size && peer !== rank)) {
            if (typeof peer === "object") throw error(TypeError, "peerLast", verb);
            const what: Mistake = ["peer", rank, verb];
            whole(what, peer, 0, size - 1);
            throw error(RangeError, "ownPeer", what, size === 1 ? ["alone"] : "");
          }
          const op: Record<string, unknown> = placeOf(chunks);
          if (options !== undefined) checkOptions(options);
          op.op = verb;
          op.peer = peer;
          if (options?.tag !== undefined) op.tag = whole(["tag"], options.tag, 0, 65_535);
          if (options?.card !== undefined) op.card = whole(["card"], options.card, 0, 63);
          if (options?.incomingFirst) op.incomingFirst = true;
          return note(op);
        };
      const local =
        (op: string) =>
        (from: unknown, to: unknown, options?: Options): object =>
          note({ op, ...placeOf(to), from: placeOf(from), incomingFirst: Boolean(options?.incomingFirst) });
      const data = new Part(0, 0, 1);
      const comm = {
        ...{ rank, size, collective, root, data },
        split: (chunks: number): Part[] => data.split(chunks),
        scratch: (): Part => new Part(whole(["scratchCount"], ++buffers, 1, MOST_BUFFERS), 0, 1),
        send: message("send"),
        recv: message("recv"),
        add: message("add"),
        copy: local("copy"),
        combine: local("combine"),
        phase(name: unknown): void {
          phase = String(name).slice(0, 40);
        },
        step(...given: unknown[]): void {
          const ops: object[] = [];
          for (const handle of given.some(Array.isArray) ? given.flat(4) : given) {
            if (!handle) continue;
            const op = handle instanceof Handle && handle.alone.ops.pop();
            if (!op) throw error(TypeError, "badStep");
            ops.push(op);
          }
          while (steps[steps.length - 1]?.ops.length === 0) steps.pop();
          if (ops.length > 0) steps.push({ phase, ops });
        },
      };
      // QuickJS would only say "not a function".
      const stranger = (_: object, name: string | symbol): undefined => {
        if (typeof name === "string" && !["toJSON", "then"].includes(name) && !(name in {}))
          throw error(TypeError, "noMember", name, Object.keys(comm).join(", "));
      };
      Object.setPrototypeOf(
        comm,
        new Proxy({}, { get: (plain, name) => stranger(plain, name) ?? Reflect.get(plain, name) }),
      );
      const log = (...values: unknown[]): void => {
        if (lines++ <= mostLines) print(`rank ${rank}: ${values.map(shown).join(" ").slice(0, 500)}`);
      };
      Object.assign(globalThis, { console: { log, info: log, warn: log, error: log, debug: log } });
      // The same numbers on every rank, so that ranks can agree on a random choice.
      Math.random = () => {
        state = (state + 0x9e3779b9) | 0;
        const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
        const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
        return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
      };
      const allreduce = load();
      if (!allreduce) throw error(SyntaxError, "noFunction");
      const { then, next } = Object(allreduce(comm));
      if (then || next) throw Object.assign(new Error(), { name: "Awaited" });
      handIn(stringify(steps.filter((step) => step.ops.length > 0)));
    }
  };
}
