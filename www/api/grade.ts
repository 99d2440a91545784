import { AllreduceError } from "../core/errors.js";
import { BUILT_IN, type Challenge, readChallenge } from "../tools/challenge.js";
import type { Report } from "../tools/report.js";
import type { CallOptions } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";

export type { Challenge, Report };

/** The built-in challenges. */
export async function challenges(): Promise<Challenge[]> {
  return Object.keys(BUILT_IN).map(readChallenge);
}

/** The lab's verdict on a program or a schedule file, for a challenge's name or the text of its file. */
export async function grade(
  challenge: string,
  submission: string,
  { signal }: CallOptions = {},
): Promise<Report> {
  for (const [key, text] of Object.entries({ challenge, submission }))
    if (typeof text !== "string") throw new AllreduceError("invalid-value", `${key}: expected text.`, key);
  const kind = /^\s*(```\w*\s+)?(\{\s*"|<)/.test(submission) ? "schedule" : "program";
  return inTools(
    { verb: "check", submission: { kind, text: submission }, rules: readChallenge(challenge).rules },
    signal,
  );
}
