// What `allreduce synthesize` prints.
import { english } from "../core/msg.js";
import type { Forest, LowerBound, Synthesis } from "../core/types.js";
import * as format from "../format/index.js";
import { counted, paragraphs, table, timesTheBound } from "./print.js";

export function synthesisText(synthesis: Synthesis & { bound: LowerBound }): string {
  const { summary, lowerBound, bound, catalogue, full, small } = synthesis;
  const row = (name: string, seconds: number, what: string): string[] => [
    name,
    format.seconds(seconds),
    timesTheBound(seconds, lowerBound),
    what,
  ];
  const rowOf = (name: string, forest: Forest | null): string[][] =>
    forest
      ? [
          row(
            name,
            forest.seconds,
            `${counted(forest.trees.length, "tree")} of ${counted(forest.segments, "segment")}`,
          ),
        ]
      : [];
  return paragraphs(
    summary,
    table([
      ["lower bound", format.seconds(lowerBound)],
      ...rowOf("synthesized", full),
      ...rowOf("small version", small),
      row("best built-in", catalogue.seconds, catalogue.algorithm),
    ]),
    `Why nothing is faster than the bound: ${english(bound.reason)}`,
  );
}
