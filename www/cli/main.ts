import version from "inlined:version";
import { catalogue, cost, exportAs, measure, prove, run, simulate, simulateFlows } from "../api/index.js";
import type { ViewKeys } from "../api/scenario.js";
import { adoptConventions } from "../conventions.js";
import { AllreduceError, type ErrorCode, toError } from "../core/errors.js";
import { viewProblem } from "../model/view-keys.js";
import { type Arguments, parseArguments } from "./arguments.js";
import { readFile } from "./cluster.js";
import { answerKey, lessonText } from "./course.js";
import { gradeAll } from "./grade.js";
import { toJson } from "./json.js";
import {
  catalogueText,
  costText,
  flowsText,
  helpText,
  measurementText,
  proofText,
  runText,
  simulationText,
} from "./print.js";
import { serve } from "./serve.js";

const BAD_INPUT: ErrorCode[] = ["unknown-key", "invalid-value", "conflict", "limit"];

/** Rewrites the last line of a terminal. Logs and pipes get nothing. */
function onTerminal(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

async function perform(given: Arguments): Promise<void> {
  const { verb, switches } = given;
  const { notation, units, ...scenario } = given.scenario;
  const conventions = { ...(notation && { notation }), ...(units && { units }) };
  const problem = viewProblem(conventions);
  if (problem) throw problem;
  adoptConventions(conventions);
  const show = <T>(result: T, text: (result: T) => string): void => {
    onTerminal("");
    console.log((switches.json ? toJson : text)(result));
  };
  const onProgress = (share: number): void => onTerminal(`${Math.floor(share * 100)}%`);
  if (switches.version) return console.log(version);
  if (switches.help || verb === undefined || verb === "help") return console.log(helpText(await catalogue()));
  switch (verb) {
    case "run": {
      const outcome = await run(scenario);
      if (outcome.checks.includes("differs")) process.exitCode = 1;
      return show(outcome, runText);
    }
    case "measure":
      return show(await measure(scenario, { onProgress }), measurementText);
    case "cost":
      return show(await cost(scenario), costText);
    case "prove": {
      const proof = await prove(scenario);
      if (!proof.correct) process.exitCode = 1;
      return show(proof, proofText);
    }
    case "simulate":
      return show(await simulate(scenario, { onProgress }), simulationText);
    case "simulate-flows": {
      const { case: text, ...rest } = scenario;
      const [stray] = Object.keys(rest);
      if (text === undefined || stray)
        throw new AllreduceError(
          "invalid-value",
          "simulate-flows takes only the path of a case, or - for standard input.",
        );
      return show(await simulateFlows(text), flowsText);
    }
    case "catalogue":
      return show(await catalogue(), catalogueText);
    case "export": {
      const { format, ...rest } = scenario;
      return show(await exportAs(format as "svg", { ...rest, ...(conventions as ViewKeys) }), (text) =>
        text.trimEnd(),
      );
    }
    case "read":
    case "fit":
    case "diagnose":
      return console.log(await readFile({ ...given, scenario }));
    case "key":
      return console.log(await answerKey({ ...given, scenario }));
    case "lesson":
      return console.log(await lessonText({ ...given, scenario }));
    case "grade":
      return gradeAll({ ...given, scenario });
    case "serve":
      return serve(scenario);
    default:
      throw new AllreduceError(
        "invalid-value",
        `${JSON.stringify(verb)} is not a command. See allreduce --help.`,
      );
  }
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());

try {
  await perform(parseArguments(process.argv.slice(2)));
} catch (thrown) {
  const error = toError(thrown);
  console.error(`allreduce: ${error.message}`);
  process.exitCode = BAD_INPUT.includes(error.code) || error.key !== null ? 2 : 1;
}
