// A schedule that is built by hand, and its text as a schedule file.

export interface Transfer {
  /** The step, from 1. */
  at: number;
  from: number;
  to: number;
  chunk: number;
  op: "add" | "recv";
}

export interface HandSchedule {
  ranks: number;
  chunks: number;
  transfers: Transfer[];
}

export const MOST = 8;

type Op = { op: string; peer: number; chunks: number[] };
type Step = { at: number; ops: Op[] };

export function textOf({ ranks, chunks, transfers }: HandSchedule): string {
  const steps = [...new Set(transfers.map(({ at }) => at))].sort((one, other) => one - other);
  const sorted = transfers.toSorted((one, other) => one.to - other.to);
  const stepsOf = (rank: number): Step[] =>
    steps.flatMap((at) => {
      const now = sorted.filter((transfer) => transfer.at === at);
      const ops = [
        ...now
          .filter(({ from }) => from === rank)
          .map(({ to, chunk }) => ({ op: "send", peer: to, chunks: [chunk] })),
        ...now
          .filter(({ to }) => to === rank)
          .map(({ op, from, chunk }) => ({ op, peer: from, chunks: [chunk] })),
      ];
      return ops.length > 0 ? { at, ops } : [];
    });
  const all = Array.from({ length: ranks }, (_, rank) => stepsOf(rank));
  return `${JSON.stringify({ format: "allreduce-schedule", version: 1, chunks, ranks: all })}\n`;
}

/** A schedule as text in which layout, the order of fields and what goes without saying make no difference. */
function meaningOf(text: string): string {
  // Sends start together, so only their order to one peer counts. The other operations are applied in order.
  const place = ({ op, peer }: Op): number => (op === "send" ? peer : MOST);
  const plain = JSON.parse(text, (key, value) => {
    if (key === "collective" && value === "allreduce") return undefined;
    if (key === "ops") return (value as Op[]).toSorted((one, other) => place(one) - place(other));
    if (Array.isArray(value)) return value.filter((step) => step?.ops?.length !== 0);
    return value && typeof value === "object"
      ? Object.fromEntries(
          Object.keys(value)
            .sort()
            .map((name) => [name, value[name]]),
        )
      : value;
  });
  return JSON.stringify(plain);
}

/** The schedule in a text, if it could have been built by hand and says no more than that. */
export function handScheduleOf(text: string): HandSchedule | undefined {
  try {
    const file: { chunks: number; ranks: Step[][] } = JSON.parse(text);
    if (!(file.ranks.length <= MOST && file.chunks <= MOST)) return undefined;
    const transfers = file.ranks.flatMap((steps, to) =>
      steps.flatMap(({ at, ops }) =>
        ops.flatMap(
          ({ op, peer: from, chunks: [chunk = 0] }) =>
            (op === "add" || op === "recv" ? { at, from, to, chunk, op } : []) as Transfer | [],
        ),
      ),
    );
    const schedule = { ranks: file.ranks.length, chunks: file.chunks, transfers };
    const isBelow = (value: number, end: number): boolean =>
      Number.isInteger(value) && value >= 0 && value < end;
    const fits =
      Number.isInteger(schedule.chunks) &&
      transfers.every(
        ({ at, from, chunk }) =>
          isBelow(at - 1, Number.POSITIVE_INFINITY) &&
          isBelow(from, schedule.ranks) &&
          isBelow(chunk, schedule.chunks),
      );
    return fits && meaningOf(textOf(schedule)) === meaningOf(text) ? schedule : undefined;
  } catch {
    return undefined;
  }
}
