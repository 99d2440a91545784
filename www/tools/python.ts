// Joins the sandbox, which runs a student's Python, to the core, which asks for its traces and reads them.

import * as core from "../../pkg/tools.js";
import { AllreduceError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { isSameText, msg, stopped, type Words } from "../core/msg.js";
import type { Prepared } from "../core/prepared.js";
import type { Examination, PythonFailure } from "../core/types.js";
import { PythonSandbox } from "../python/sandbox.js";
import type { Checker } from "./check.js";
import type { Report, Requirement, Rules, Submission } from "./report.js";
import type { Runtimes } from "./resolve.js";
import type { Goal } from "./sandbox.js";
import { pythonOf } from "./source.js";

const MOST_KEPT_CHARACTERS = 2 ** 24;
const MOST_WARNINGS = 20;

/** The traces of the latest program. Dragging the size does not change them, and its check has made most. */
let latest = { program: "", traces: new Map<string, string>(), characters: 0 };

function keptFor(source: Pick<Submission, "text" | "modules">): typeof latest {
  const program = JSON.stringify(source);
  if (latest.program !== program) latest = { program, traces: new Map(), characters: 0 };
  return latest;
}

/** One program in a sandbox of its own. */
class Tracing {
  readonly #sandbox: PythonSandbox;
  readonly #source: Pick<Submission, "text" | "modules">;
  readonly #kept: typeof latest;
  #stop: unknown;

  constructor(sandbox: PythonSandbox, { text, modules = {} }: Pick<Submission, "text" | "modules">) {
    const cleaned = Object.entries(modules).map(([path, own]) => [path, pythonOf(own)]);
    [this.#sandbox, this.#source] = [sandbox, { text: pythonOf(text), modules: Object.fromEntries(cleaned) }];
    this.#kept = keptFor(this.#source);
  }

  readonly recall = (request: string): string | undefined =>
    this.#kept.traces.get(request) ?? this.trace(request);

  readonly trace = (request: string): string | undefined => {
    try {
      const [trace, kept] = [this.#sandbox.trace(this.#source, request), this.#kept];
      kept.characters += kept.traces.has(request) ? 0 : trace.length;
      if (kept.characters <= MOST_KEPT_CHARACTERS) kept.traces.set(request, trace);
      return trace;
    } catch (thrown) {
      this.#stop = thrown;
      return undefined;
    }
  };

  errorOf({ kind, why, rank, line }: PythonFailure): unknown {
    if (kind === "stopped") return this.#stop;
    // Whatever a program manages to make the tracer say is that program's error, and leaves the Worker sound.
    const said = kind === "internal" ? msg`the tracer failed on it, which may be our bug: ${why}` : why;
    const reason = stopped(line === null ? said : msg`line ${line}: ${said}`);
    const error = AllreduceError.at(kind === "limit" ? "limit" : "invalid-value", "python", reason);
    return Object.assign(error, { rank, line });
  }
}

export async function withPython(
  scenario: Prepared,
  text: string,
  isCharted: boolean,
  python: Runtimes["python"],
): Promise<Prepared> {
  // Opening a sandbox takes longer than most traces, so those that were kept are tried alone first.
  const { traces } = keptFor({ text: pythonOf(text), modules: {} });
  let hasAll = true;
  const recalled = core.withPython(scenario, isCharted, (request: string) => {
    hasAll &&= traces.has(request);
    return traces.get(request);
  });
  if (hasAll && !("kind" in recalled)) return recalled;
  const tracing = new Tracing(await PythonSandbox.open(python), { text });
  const outcome = core.withPython(scenario, isCharted, tracing.recall);
  if ("kind" in outcome) throw tracing.errorOf(outcome);
  return outcome;
}

/** It uses no kept trace, so that the limits fall in the same place every time. */
export class PythonChecker implements Checker {
  printed: Words[] = [];
  isTextAtFault = false;
  isWrong = false;
  count: number | null = null;
  readonly #tracing: Tracing;
  readonly #rules: Rules;

  static async open(submission: Submission, rules: Rules, python: Runtimes["python"]): Promise<Checker> {
    return new PythonChecker(new Tracing(await PythonSandbox.open(python), submission), rules);
  }

  private constructor(tracing: Tracing, rules: Rules) {
    [this.#tracing, this.#rules] = [tracing, rules];
  }

  async examine({ size }: Goal, fields: Fields, report: Report): Promise<Examination | undefined> {
    const { counts = [], requires, groups, ranks } = this.#rules;
    const asked = Uint32Array.from(counts, ([times, plus]) => Math.max(0, times * size + plus));
    const found = core.checkPython(fields, asked, this.#tracing.trace);
    const { examination, failure, collectives } = found;
    this.printed = found.printed;
    for (const warning of found.warnings) {
      const isKnown = report.warnings.some(
        ({ line, why }) => line === warning.line && (line !== null || isSameText(why, warning.why)),
      );
      if (!isKnown && report.warnings.length < MOST_WARNINGS) report.warnings.push(warning);
    }
    if (failure) {
      [this.isTextAtFault, this.isWrong] = [failure.kind === "text", failure.kind === "wrong-result"];
      this.count = ["exception", "wrong-result"].includes(failure.kind) ? found.count : null;
      throw this.#tracing.errorOf(failure);
    }
    if (examination && groups && groups !== (examination.isPlain ? 1 : 2)) {
      this.isTextAtFault = true;
      const wanted = groups === 1 ? "allreduce(comm, data)" : "allreduce_inter(intercomm, localcomm, data)";
      throw AllreduceError.at("conflict", "python", msg`this challenge asks for ${wanted}.`);
    }
    const lacks: [Requirement, boolean][] = [
      ["ownAllreduce", ranks !== null && collectives.some(({ isWholeTask }) => isWholeTask)],
      ["pointToPoint", requires.includes("pointToPoint") && collectives.length > 0],
    ];
    for (const [requirement, isMissed] of lacks)
      if (isMissed && !report.missed.some((each) => each.requirement === requirement))
        report.missed.push({ requirement, ranks: size });
    return examination ?? undefined;
  }
}
