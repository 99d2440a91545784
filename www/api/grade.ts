// Challenges and their verdicts. index.ts publishes them.
import { AllreduceError, toFailure } from "../core/errors.js";
import { capitalised, msg } from "../core/msg.js";
import { withCalling } from "../tools/calling.js";
import { BUILT_IN, type Challenge, readChallenge } from "../tools/challenge.js";
import { isMet, totalOf } from "../tools/points.js";
import { checkAgainstRecord } from "../tools/record.js";
import { KIND_OF, type Language, type Report, type Submission, submissionOf } from "../tools/report.js";
import { languageOf } from "../tools/source.js";
import type { CallOptions } from "../workers/analyse.js";

export type { Challenge, Report };

export interface GradeOptions extends CallOptions {
  /** The language of a program. Without it, the text decides. */
  language?: Language | undefined;
  /** The Python files that it may import, by their paths, such as `util.py` or `comm/ring.py`. */
  modules?: Record<string, string> | undefined;
}

const LANGUAGES = { python: "Python", javascript: "JavaScript" };

/** The built-in challenges. */
export async function challenges(): Promise<Challenge[]> {
  return Object.keys(BUILT_IN).map(readChallenge);
}

export async function grade(
  challenge: string,
  submission: string,
  { signal, onProgress, language, modules }: GradeOptions = {},
): Promise<Report> {
  for (const [key, text] of Object.entries({ challenge, submission }))
    if (typeof text !== "string") throw AllreduceError.at("invalid-value", key, "expected text.");
  if (language !== undefined && !Object.hasOwn(KIND_OF, language))
    throw AllreduceError.at("invalid-value", "language", "expected python or javascript.");
  if (modules !== undefined && !areModules(modules))
    throw AllreduceError.at(
      "invalid-value",
      "modules",
      "expected an object of texts, by paths like util.py.",
    );
  const { language: fixed, calling, points, rules } = readChallenge(challenge);
  const kind = kindOf(submission, language ?? languageOf(submission) ?? fixed);
  const given = withCalling(
    { kind, text: submission, ...(kind === "python" && modules && { modules }) },
    calling,
  );
  const report =
    fixed && kind !== KIND_OF[fixed]
      ? refused(fixed, rules)
      : await checkAgainstRecord({ submission: given, rules }, { signal, onProgress });
  if (!points) return report;
  return { ...report, points: totalOf(points, (each) => isMet(each, report)), maxPoints: totalOf(points) };
}

function areModules(modules: unknown): boolean {
  return (
    Object.prototype.toString.call(modules) === "[object Object]" &&
    Object.entries(modules as object).every(
      ([path, text]) => path.endsWith(".py") && typeof text === "string",
    )
  );
}

function kindOf(text: string, language: Language = "javascript"): Submission["kind"] {
  return language === "javascript" && submissionOf(text).kind === "schedule" ? "schedule" : KIND_OF[language];
}

function refused(language: Language, { ranks }: Challenge["rules"]): Report {
  const why = msg`this challenge takes only programs in ${LANGUAGES[language]}.`;
  return {
    verdict: "error",
    summary: capitalised(why),
    ranks: ranks ?? [],
    error: toFailure(AllreduceError.at("conflict", "language", why)),
    case: null,
    standings: [],
    missed: [],
    warnings: [],
    printed: { ranks: 0, lines: [] },
  };
}
