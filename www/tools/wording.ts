// How a check's findings read, in the lab and in a table of grades alike.
import * as format from "../format/index.js";
import type { Measure } from "./report.js";

export const REQUIREMENTS = {
  ordered: { title: "Keeps rank order", lack: "it does not keep rank order" },
  sameBits: { title: "Same bits on every rank", lack: "the ranks’ bits can differ" },
};

export function amount(measure: Measure, value: number): string {
  if (measure === "steps") return format.counted(Math.floor(value), "step");
  return measure === "bytes" ? format.bytes(value) : format.seconds(value);
}

export function listOfRanks(ranks: number[]): string {
  const runs: number[][] = [];
  for (const each of ranks) {
    if (runs.at(-1)?.at(-1) === each - 1) runs.at(-1)?.push(each);
    else runs.push([each]);
  }
  return `P = ${runs.map((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.join(", "))).join(", ")}`;
}
