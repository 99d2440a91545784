// Challenges and their verdicts. index.ts publishes them.
import { AllreduceError } from "../core/errors.js";
import { BUILT_IN, type Challenge, readChallenge } from "../tools/challenge.js";
import { type Report, submissionOf } from "../tools/report.js";
import type { CallOptions } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";

export type { Challenge, Report };

/** The built-in challenges. */
export async function challenges(): Promise<Challenge[]> {
  return Object.keys(BUILT_IN).map(readChallenge);
}

export async function grade(
  challenge: string,
  submission: string,
  { signal }: CallOptions = {},
): Promise<Report> {
  for (const [key, text] of Object.entries({ challenge, submission }))
    if (typeof text !== "string") throw AllreduceError.at("invalid-value", key, "expected text.");
  return inTools(
    { verb: "check", submission: submissionOf(submission), rules: readChallenge(challenge).rules },
    signal,
  );
}
