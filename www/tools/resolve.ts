// Turns a scenario's program or files into what the page's core reads.

import * as core from "../../pkg/tools.js";
import { AllreduceError } from "../core/errors.js";
import { type Fields, programIn, textIn } from "../core/fields.js";
import { msg } from "../core/msg.js";
import type { Prepared } from "../core/prepared.js";
import type { Image } from "../python/image.js";
import { withPython } from "./python.js";
import { type Goal, Sandbox } from "./sandbox.js";

/** What runs users' code. Each is only there for a request that needs it. */
export interface Runtimes {
  quickjs: WebAssembly.Module | undefined;
  python: Image | undefined;
}

const CHARTED_RANKS = 16;

/** Dragging the size does not change what a program records. */
let latest: { asked: string; schedules: Uint8Array[] } | undefined;

/** What a program is told of a scenario that has been resolved. */
export function goalOf(scenario: Prepared): Goal {
  const [size, collective, root, seed] = core.goal(scenario);
  return { size, collective, root, seed };
}

export async function resolve(
  given: Fields,
  isCharted: boolean,
  { quickjs, python }: Runtimes,
): Promise<Prepared> {
  const [key, program] = programIn(given) ?? [];
  if (program === undefined) return core.resolve(given);
  if (textIn(given, key === "python" ? "program" : "python"))
    throw AllreduceError.at("conflict", "python", msg`there is a program too. Leave one out.`);
  if (textIn(given, "schedule"))
    throw AllreduceError.at("conflict", "schedule", msg`there is a program too. Leave one out.`);
  const scenario = core.resolve(given.filter(([name]) => !["program", "python", "algorithm"].includes(name)));
  if (key === "python") return withPython(scenario, program, isCharted, python);
  const goal = goalOf(scenario);
  const asked = JSON.stringify([program, goal, isCharted]);
  if (latest?.asked !== asked) {
    const sandbox = await Sandbox.open(quickjs);
    const schedules = [core.pack(sandbox.record(program, goal))];
    try {
      for (let size = 2; isCharted && size <= CHARTED_RANKS; size++)
        if (size !== goal.size)
          schedules.push(
            core.pack(sandbox.record(program, { ...goal, size, root: Math.min(goal.root, size - 1) })),
          );
    } catch {
      // Its curve ends where it stops working.
    }
    latest = { asked, schedules };
  }
  return core.withProgram(scenario, latest.schedules);
}
