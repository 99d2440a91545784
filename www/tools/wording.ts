// How a check's findings read, in the lab and in a table of grades alike.

import { joined, msg, plural, type Words } from "../core/msg.js";
import * as format from "../format/index.js";
import type { Criterion } from "./points.js";
import { type ChallengeRecord, type Measure, type Report, type Requirement, SLACK } from "./report.js";

export const REQUIREMENTS = {
  ordered: { title: msg`Keeps rank order`, lack: msg`it does not keep rank order` },
  sameBits: { title: msg`Same bits on every rank`, lack: msg`the ranks’ bits can differ` },
  ownAllreduce: { title: msg`Its own allreduce`, lack: msg`it leaves the allreduce to the library` },
  pointToPoint: { title: msg`Only sends and receives`, lack: msg`it calls a collective of the library` },
};

export const rankCount = (ranks: number): Words => plural(ranks, "{0} rank", "{0} ranks");

export function amount(measure: Measure, value: number): Words {
  if (measure === "steps") return String(Math.floor(value));
  return measure === "bytes" ? format.bytes(value) : format.seconds(value);
}

/** An amount, and what it is of. The player counts steps of another kind, so these are not called that. */
export function spending(measure: Measure, value: number): Words {
  if (measure === "steps")
    return plural(Math.floor(value), "{0} message in sequence", "{0} messages in sequence");
  return measure === "bytes"
    ? msg`${amount(measure, value)} through the busiest port`
    : amount(measure, value);
}

export function againstRecord(seconds: number, record: ChallengeRecord): Words {
  if (seconds * SLACK < record.seconds) return msg`It beats the record.`;
  if (seconds <= record.seconds * SLACK) return msg`It equals the record.`;
  const ratio = seconds / record.seconds;
  return msg`It takes ${format.significant(ratio, ratio < 1.01 ? 4 : 3)} times as long as the record.`;
}

/** The times that a submission's own is set beside, where its challenge has a record. */
export function yardsticksOf({ record, case: found }: Report): [title: Words, seconds: number][] {
  if (!record) return [];
  const ring = found?.score?.ringSeconds ?? null;
  const times: [Words, number][] = [
    [msg`Record (${record.algorithm})`, record.seconds],
    [msg`Lower bound`, record.lowerBound],
  ];
  return ring === null ? times : [[msg`Ring`, ring], ...times];
}

export function titleOf(criterion: Criterion): Words {
  if (criterion === "correct") return msg`Correct result`;
  if (criterion === "passed") return msg`Passes the challenge`;
  return Object.hasOwn(REQUIREMENTS, criterion)
    ? REQUIREMENTS[criterion as Requirement].title
    : msg`Par in ${criterion}`;
}

export function listOfRanks(ranks: number[]): Words {
  const runs: number[][] = [];
  for (const each of ranks) {
    if (runs.at(-1)?.at(-1) === each - 1) runs.at(-1)?.push(each);
    else runs.push([each]);
  }
  const parts = runs.flatMap((run): Words[] =>
    run.length > 2 ? [msg`${Math.min(...run)} to ${Math.max(...run)}`] : run.map(String),
  );
  return joined(["P =", joined(parts, ", ")], " ");
}
