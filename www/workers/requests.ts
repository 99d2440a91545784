// A table of handlers gives the tagged union of its requests, and the type of each result.

/** Hears the share of a task that is done, after about each millisecond of it, and says whether to go on. */
export type Progress = (share: number) => boolean;

type Handlers<Context = never> = Record<string, (input: never, context: Context) => unknown>;

export type RequestOf<Table extends Handlers, Verb extends keyof Table> = {
  [Each in Verb]: { verb: Each } & Parameters<Table[Each]>[0];
}[Verb];

export type ResultsOf<Table extends Handlers> = { [Verb in keyof Table]: Awaited<ReturnType<Table[Verb]>> };

/** Hands a request to the handler of its verb. */
export function handle<Context>(
  table: Handlers<Context>,
  request: { verb: string },
  context: Context,
): unknown {
  return table[request.verb]?.(request as never, context);
}
