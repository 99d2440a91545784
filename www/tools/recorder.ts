// The `comm` that a program is given. This function runs inside QuickJS, from its own text, so it may use nothing outside itself.
import type { Goal } from "./sandbox.js";

interface ProgramInput extends Goal {
  isTraced: boolean;
  most: number;
  mostLines: number;
}

type Host = (text: string) => void;
type Options = { tag?: number; card?: number; incomingFirst?: boolean };
type Step = { phase?: string | undefined; ops: object[] };

export function recorder({ size, collective, root, seed, isTraced, most, mostLines }: ProgramInput) {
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
  const whole = (what: string, value: unknown, least: number, greatest: number): number => {
    if (Number.isInteger(value) && (value as number) >= least && (value as number) <= greatest)
      return value as number;
    const said = typeof value === "string" ? stringify(value) : shown(value);
    throw new RangeError(
      `${what} is ${said.slice(0, 40)}, and must be a whole number from ${least} to ${greatest}`,
    );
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
      const of = this.of * whole("the number of chunks", count, 1, Math.floor(MOST_CHUNKS / this.of));
      finest *= of / divisor(finest, of);
      if (finest > MOST_CHUNKS)
        throw new RangeError(
          "the least common multiple of all its splits is above the limit of 65,536 chunks",
        );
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
      throw new TypeError(
        "the last argument takes { incomingFirst, tag, card }. Put several chunks in an array",
      );
  };

  const divisor = (one: number, other: number): number => (other === 0 ? one : divisor(other, one % other));
  const placeOf = (given: unknown): { chunks: number[]; of: number; buffer?: number } => {
    if (given instanceof Part && given.buffer === 0) return { chunks: [given.index], of: given.of };
    const parts = [given].flat(4) as Part[];
    if (!parts.every((part) => part instanceof Part))
      throw new TypeError(
        `${shown(given).slice(0, 40)} is not a chunk. Give comm.data or chunks from split, and mind the index`,
      );
    const buffer = parts[0]?.buffer ?? 0;
    if (parts.some((part) => part.buffer !== buffer))
      throw new TypeError("the chunks of one operation must be in one buffer");
    const of = whole(
      "the finest cut",
      parts.reduce((all, part) => (all / divisor(all, part.of)) * part.of, 1),
      1,
      MOST_CHUNKS,
    );
    const chunks = parts.flatMap((part) =>
      Array.from({ length: of / part.of }, (_, at) => (part.index * of) / part.of + at),
    );
    if (new Set(chunks).size < chunks.length) throw new RangeError("one operation names a chunk twice");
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
            if (typeof peer === "object")
              throw new TypeError(`${verb} takes the peer first, and then the chunks`);
            const what = `on rank ${rank}, the peer of ${verb}`;
            whole(what, peer, 0, size - 1);
            throw new RangeError(
              `${what} is the rank itself${size === 1 ? ". A rank on its own has nothing to send or receive" : ""}`,
            );
          }
          const op: Record<string, unknown> = placeOf(chunks);
          if (options !== undefined) checkOptions(options);
          op.op = verb;
          op.peer = peer;
          if (options?.tag !== undefined) op.tag = whole("the tag", options.tag, 0, 65_535);
          if (options?.card !== undefined) op.card = whole("the card", options.card, 0, 63);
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
        scratch: (): Part =>
          new Part(whole("the number of scratch buffers", ++buffers, 1, MOST_BUFFERS), 0, 1),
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
            if (!op)
              throw new TypeError("step takes what send, recv, add, copy and combine return, each once");
            ops.push(op);
          }
          while (steps[steps.length - 1]?.ops.length === 0) steps.pop();
          if (ops.length > 0) steps.push({ phase, ops });
        },
      };
      // QuickJS would only say "not a function".
      const stranger = (_: object, name: string | symbol): undefined => {
        if (typeof name === "string" && !["toJSON", "then"].includes(name) && !(name in {}))
          throw new TypeError(`comm has no ${name}. It has ${Object.keys(comm).join(", ")}`);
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
      if (!allreduce) throw new SyntaxError("it has no function allreduce(comm)");
      const { then, next } = Object(allreduce(comm));
      if (then || next) throw Object.assign(new Error(), { name: "Awaited" });
      handIn(stringify(steps.filter((step) => step.ops.length > 0)));
    }
  };
}
