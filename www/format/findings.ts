// The results of runs, proofs and simulations in words.
import { grouped, type Msg, msg, plural } from "../core/msg.js";
import type { Facts, Proof, Simulation, Verdict } from "../core/types.js";
import type { Measurement } from "../workers/measure.js";
import { decimalBytes, percent, seconds } from "./numbers.js";

/** What a measurement timed, and what it found. */
export function measured({
  algorithm,
  ranks,
  engine,
  threads,
  alpha,
  bandwidth,
  residuals,
}: Measurement): Msg {
  const workers = plural(threads, "{0} Worker", "{0} Workers");
  const where = engine === "workers" ? msg`postMessage between ${workers}` : msg`one thread`;
  const worst = percent(Math.max(...residuals.map(Math.abs)));
  return msg`Measured on this machine, not on a network: ${algorithm} of f32 sums on ${plural(ranks, "{0} rank", "{0} ranks")}, by ${where}. The textbook formula fits with α = ${seconds(alpha, 3)} and W = ${bandwidth ? `${decimalBytes(bandwidth, 3)}/s` : "∞"}, combining included, and is off by up to ${worst}.`;
}

export function facts({ links, diameter, bisection }: Facts): Msg {
  return msg`${plural(links, "{0} cable", "{0} cables")}, diameter ${diameter}${bisection === null ? "" : msg`, bisection ${grouped(bisection)}`}`;
}

export interface Part {
  /** For code, such as a class. */
  key: keyof Simulation["parts"];
  name: Msg;
  seconds: number;
}

/** The names of the causes of time, in the order in which they are shown. */
const CAUSES: Record<Part["key"], Msg> = {
  late: msg`late`,
  startup: msg`start-up`,
  transfer: msg`transfer`,
  contention: msg`contention`,
  combining: msg`combining`,
};

/** A synthesized schedule's streams share links by design, so its contention is shown as transfer. */
export const sharesByDesign = (algorithm?: string): boolean => algorithm === "synthesized";

/** The causes that take any time. */
export function parts({
  parts: all,
  algorithm,
}: {
  parts: Partial<Simulation["parts"]>;
  algorithm?: string;
}): Part[] {
  const times = sharesByDesign(algorithm)
    ? { ...all, transfer: (all.transfer ?? 0) + (all.contention ?? 0), contention: 0 }
    : all;
  return (Object.keys(CAUSES) as Part["key"][])
    .map((key) => ({ key, name: CAUSES[key], seconds: times[key] ?? 0 }))
    .filter((part) => part.seconds > 0);
}

export const VERDICTS: Record<Verdict, Msg> = {
  equal: msg`equals the exact result`,
  rounded: msg`differs from the exact result only by rounding`,
  reordered: msg`has every rank, but not in rank order`,
  lossy: msg`lost small inputs to rounding`,
  nan: msg`is NaN, as these inputs have no result`,
  "out-of-range": msg`overflowed or underflowed its type`,
  differs: msg`is wrong`,
};

/** What a proof found. Order and bits are only judged for a schedule that is correct. */
export function findings({ correct, ordered, sameBits }: Proof): { holds: boolean; text: Msg }[] {
  if (!correct)
    return [
      {
        holds: false,
        text: msg`Not correct: it does not end with every contribution once and in its place.`,
      },
    ];
  return [
    { holds: true, text: msg`Correct: it ends with every contribution exactly once and in its place.` },
    {
      holds: ordered,
      text: ordered
        ? msg`Keeps rank order, so the operator need not commute.`
        : msg`Does not keep rank order, so the operator must commute.`,
    },
    {
      holds: sameBits,
      text: sameBits
        ? msg`All ranks get the same bits.`
        : msg`Ranks combine the inputs in different orders, so their bits can differ.`,
    },
  ];
}
