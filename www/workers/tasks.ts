// Calls into the core that can take long, and so are made in a Worker when they are heavy.
import * as core from "../../pkg/core.js";
import { type Failure, toFailure } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type { Cost, Curves, Proof } from "../core/types.js";
import type { Checked } from "./recording.js";
import type { Port } from "./thread.js";

export interface Task<Verb extends keyof Results = keyof Results> {
  verb: Verb;
  fields: Fields;
  /** For `curves`. */
  rivals?: string | undefined;
  /** For `check`: a rank and its output, which is handed back. */
  rank?: number;
  output?: ArrayBuffer;
}

export interface Results {
  cost: Cost;
  curves: Curves;
  prove: Proof;
  check: Checked;
}

export type Answer = { result: Results[keyof Results] } | { failure: Failure };

export function perform<Verb extends keyof Results>({
  verb,
  fields,
  rivals,
  rank = 0,
  output = new ArrayBuffer(0),
}: Task<Verb>): Results[Verb] {
  const verbs: { [Each in keyof Results]: () => Results[Each] } = {
    cost: () => core.cost(fields),
    curves: () => core.curves(fields, rivals),
    prove: () => core.prove(fields),
    check: () => ({ buffer: output, verdict: core.check(fields, rank, output) }),
  };
  return verbs[verb]();
}

export function serveTasks(port: Port): void {
  port.onmessage = ({ data }) => {
    const task = data as Task;
    try {
      port.postMessage({ result: perform(task) }, task.output ? [task.output] : []);
    } catch (thrown) {
      port.postMessage({ failure: toFailure(thrown) });
    }
  };
}
