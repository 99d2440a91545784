// The way to the tools, which are only loaded once they are needed.

import { readChoice, summarise } from "../../pkg/core.js";
import { composed, type Fields, programIn, textIn } from "../core/fields.js";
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
  const scenario = isPlain
    ? { fields }
    : await inTools({ verb: "resolve", fields, isCharted }, signal, onProgress);
  const choice = textIn(scenario.fields, "algorithm");
  return choice && (await withCore(() => isSynthesized(choice)))
    ? withSynthesis(scenario, signal, onProgress, choice)
    : scenario;
}

export const SYNTHESIZED = "synthesized";

/** Whether a text such as `synthesized:trees=4` asks for a schedule to be made. The core must have started. */
export function isSynthesized(choice: string): boolean {
  return readChoice(choice, "").name === SYNTHESIZED;
}

/** Whether a scenario asks for one. An algorithm of the catalogue may still have won, and run in its place. */
export function asksSynthesis({ fields }: Prepared): boolean {
  return isSynthesized(textIn(fields, "algorithm") ?? "");
}

/** The same scenario, whatever its algorithm, with the schedule that `choice` asks for attached. */
export async function withSynthesis(
  scenario: Prepared,
  signal?: AbortSignal,
  onProgress?: (share: number) => void,
  choice = SYNTHESIZED,
): Promise<Prepared> {
  const { synthesized } = await import("../tools/client.js");
  return synthesized(scenario, choice, { signal, onProgress });
}
