// The way to the tools, which are only loaded once they are needed.

import { summarise } from "../../pkg/core.js";
import { composed, type Fields, programIn } from "../core/fields.js";
import { withCore } from "../core/load.js";
import type { Prepared } from "../core/prepared.js";
import type { ToolRequest, ToolResponses } from "../tools/requests.js";

export async function inTools<Verb extends keyof ToolResponses>(
  request: ToolRequest<Verb>,
  signal?: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<ToolResponses[Verb]> {
  const { callTools } = await import("../tools/client.js");
  return callTools(request as ToolRequest, { signal, onProgress }) as Promise<ToolResponses[Verb]>;
}

/** A scenario as the core takes it. With `isCharted`, a program is recorded for other numbers of ranks too. */
export async function prepare(
  given: Fields,
  signal?: AbortSignal,
  isCharted = false,
  onProgress?: (share: number) => void,
): Promise<Prepared> {
  const fields = composed(given);
  const isPlain = programIn(fields) === undefined && !(await withCore(() => summarise(fields).hasFile));
  return isPlain ? { fields } : inTools({ verb: "resolve", fields, isCharted }, signal, onProgress);
}
