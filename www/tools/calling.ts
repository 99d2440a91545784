// A challenge's calling lines, which adapt a student's function to allreduce(comm, data).
import type { Submission } from "./report.js";
import { pythonOf } from "./source.js";

/** The tracer takes what follows this line as the challenge's, not the student's. */
const HEADING = "# --- The challenge's calling lines ---";

/** The entry point that Python defines, if it has one. */
export function entryOf(python: string): string | undefined {
  return /^def +(allreduce(?:_inter)?) *\(/m.exec(python)?.[1];
}

/** What `withCalling` was given. */
export function withoutCalling(submission: Submission, calling: string | undefined): Submission {
  if (submission.kind !== "python" || !calling) return submission;
  return { ...submission, text: submission.text.split(`\n${HEADING}\n`)[0] ?? "" };
}

/** What is checked and animated: Python with a challenge's calling lines after it. Its own lines keep their numbers. */
export function withCalling(submission: Submission, calling: string | undefined): Submission {
  if (submission.kind !== "python" || !calling) return submission;
  const own = withoutCalling({ ...submission, text: pythonOf(submission.text) }, calling).text;
  return { ...submission, text: `${own}\n${HEADING}\n${calling}` };
}
