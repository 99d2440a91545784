// The way to the workshop, which is only loaded once it is needed.
import { composed, type Fields, programIn, textIn } from "../core/fields.js";
import type { Order, Products } from "../workshop/orders.js";

export async function inWorkshop<Verb extends Order["verb"]>(
  order: Order & { verb: Verb },
  signal?: AbortSignal,
): Promise<Products[Verb]> {
  return (await import("../workshop/client.js")).place<Verb>(order, signal);
}

/** A scenario as the core takes it. With `isCharted`, a program is recorded for other numbers of ranks too. */
export async function prepare(given: Fields, signal?: AbortSignal, isCharted = false): Promise<Fields> {
  const fields = composed(given);
  const hasFile =
    textIn(fields, "schedule") || /[\n\r<]|name=/i.test(textIn(fields, "topology")?.trim() ?? "");
  const isPlain =
    programIn(fields) === undefined && !hasFile && !fields.some(([key]) => key.startsWith("packed-"));
  return isPlain ? fields : inWorkshop({ verb: "resolve", fields, isCharted }, signal);
}
