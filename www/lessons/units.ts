// The units that a number in a lesson's arithmetic may have. They are spelt as in the scenario's keys.

export type Kind = "time" | "bytes" | "memory" | "rate";

/** Its size is a fraction, so that `5us` is the same float as `5e-6`. */
interface Unit {
  times: number;
  over: number;
  kind?: Kind | undefined;
}

const SECONDS = new Map(Object.entries({ s: 1, ms: 1e3, us: 1e6, µs: 1e6, μs: 1e6, ns: 1e9, ps: 1e12 }));
const PREFIXED = /^(?:([kKMGTP])(i?))?(B|bytes?|b|bits?|FLOP|)(\/s|ps)?$/;

export function unitOf(name: string): Unit | undefined {
  if (name === "%") return { times: 1, over: 100 };
  const over = SECONDS.get(name.replace(/\/B$/, ""));
  if (over) return { times: 1, over, kind: name.endsWith("/B") ? undefined : "time" };
  const [all, prefix, binary, base = "", perSecond] = PREFIXED.exec(name) ?? [];
  if (all === undefined) return undefined;
  const power = prefix ? "KMGTP".indexOf(prefix.toUpperCase()) + 1 : 0;
  return {
    times: (binary ? 1024 : 1000) ** power,
    over: /^b(its?)?$/.test(base) ? 8 : 1,
    kind: /^b/i.test(base) ? (perSecond ? "rate" : "bytes") : undefined,
  };
}
