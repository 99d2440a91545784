// The way to the tools, which is only loaded once it is needed.
import { composed, type Fields, programIn, textIn } from "../core/fields.js";
import type { ToolRequest, ToolResponses } from "../tools/requests.js";

export async function inTools<Verb extends ToolRequest["verb"]>(
  request: ToolRequest & { verb: Verb },
  signal?: AbortSignal,
): Promise<ToolResponses[Verb]> {
  return (await import("../tools/client.js")).place<Verb>(request, signal);
}

/** A scenario as the core takes it. With `isCharted`, a program is recorded for other numbers of ranks too. */
export async function prepare(given: Fields, signal?: AbortSignal, isCharted = false): Promise<Fields> {
  const fields = composed(given);
  const hasFile =
    textIn(fields, "schedule") || /[\n\r<]|name=/i.test(textIn(fields, "topology")?.trim() ?? "");
  const isPlain =
    programIn(fields) === undefined && !hasFile && !fields.some(([key]) => key.startsWith("packed-"));
  return isPlain ? fields : inTools({ verb: "resolve", fields, isCharted }, signal);
}
