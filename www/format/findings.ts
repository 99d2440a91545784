// The results of runs, proofs and simulations in words.
import type { Facts, Proof, Simulation, Verdict } from "../core/types.js";
import type { Measurement } from "../workers/measure.js";
import { counted, decimalBytes, percent, seconds } from "./numbers.js";

/** What a measurement timed, and what it found. */
export function measured({
  algorithm,
  ranks,
  engine,
  threads,
  alpha,
  bandwidth,
  residuals,
}: Measurement): string {
  const where = engine === "workers" ? `postMessage between ${counted(threads, "Worker")}` : "one thread";
  const worst = percent(Math.max(...residuals.map(Math.abs)));
  return `Measured on this machine, not on a network: ${algorithm} of f32 sums on ${counted(ranks, "rank")}, by ${where}. The textbook formula fits with α = ${seconds(alpha, 3)} and W = ${bandwidth ? `${decimalBytes(bandwidth, 3)}/s` : "∞"}, combining included, and is off by up to ${worst}.`;
}

export function facts({ links, diameter, bisection }: Facts): string {
  return `${counted(links, "cable")}, diameter ${diameter}${bisection === null ? "" : `, bisection ${bisection.toLocaleString("en")}`}`;
}

export interface Part {
  name: string;
  seconds: number;
}

/** The causes that take any of a simulation's time. */
export function parts({ parts: { late, startup, transfer, contention, combining } }: Simulation): Part[] {
  return Object.entries({ late, "start-up": startup, transfer, contention, combining })
    .map(([name, time]) => ({ name, seconds: time }))
    .filter((part) => part.seconds > 0);
}

export const VERDICTS: Record<Verdict, string> = {
  equal: "equals the exact result",
  rounded: "differs from the exact result only by rounding",
  reordered: "has every rank, but not in rank order",
  lossy: "lost small inputs to rounding",
  nan: "is NaN, as these inputs have no result",
  "out-of-range": "overflowed or underflowed its type",
  differs: "is wrong",
};

/** What a proof found. Order and bits are only judged for a schedule that is correct. */
export function findings({ correct, ordered, sameBits }: Proof): { holds: boolean; text: string }[] {
  if (!correct)
    return [
      { holds: false, text: "Not correct: it does not end with every contribution once and in its place." },
    ];
  return [
    { holds: true, text: "Correct: it ends with every contribution exactly once and in its place." },
    {
      holds: ordered,
      text: ordered
        ? "Keeps rank order, so the operator need not commute."
        : "Does not keep rank order, so the operator must commute.",
    },
    {
      holds: sameBits,
      text: sameBits
        ? "All ranks get the same bits."
        : "Ranks combine the inputs in different orders, so their bits can differ.",
    },
  ];
}
