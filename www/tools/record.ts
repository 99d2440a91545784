// A challenge's record: the time of an algorithm that its file names. It is kept outside the tools' Worker, which ends when idle.

import type { ConventionKeys } from "../conventions.js";
import { AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { joined, msg } from "../core/msg.js";
import { type CallOptions, runTask } from "../workers/analyse.js";
import { inTools, prepare } from "../workers/prepare.js";
import { type ChallengeRecord, type Report, type Rules, type Submission, scenarioIn } from "./report.js";
import { againstRecord } from "./wording.js";

const MOST_KEPT = 32;
const kept = new Map<string, ChallengeRecord>();

async function recordOf(algorithm: string, scored: Fields, signal?: AbortSignal): Promise<ChallengeRecord> {
  const fields: Fields = [...scored, ["algorithm", algorithm]];
  const key = JSON.stringify(fields);
  const known = kept.get(key);
  if (known) return known;
  try {
    const scenario = await prepare(fields, signal);
    const { seconds, lowerBound } = await runTask({ verb: "simulate", scenario }, { signal });
    if (kept.size >= MOST_KEPT) kept.clear();
    kept.set(key, { algorithm, seconds, lowerBound });
    return { algorithm, seconds, lowerBound };
  } catch (thrown) {
    const error = toError(thrown);
    if (!["unknown-key", "invalid-value", "conflict", "limit"].includes(error.code)) throw error;
    throw AllreduceError.at(error.code, "challenge", msg`its record cannot be timed: ${error.reason}`);
  }
}

/** Checks a submission, and sets a correct one beside the record, if its rules name one. */
export async function checkAgainstRecord(
  request: { submission: Submission; rules: Rules; conventions?: ConventionKeys },
  { signal, onProgress }: CallOptions,
): Promise<Report> {
  const report = await inTools({ verb: "check", ...request }, signal, onProgress);
  const [{ rules }, found] = [request, report.case];
  // No algorithm is an answer to a task with two groups.
  if (rules.record === undefined || !found?.score || !found.isPlain) return report;
  const record = await recordOf(rules.record, scenarioIn(rules), signal);
  const summary = joined([report.summary, againstRecord(found.score.seconds, record)], " ");
  return { ...report, summary, record };
}
