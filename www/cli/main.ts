import version from "inlined:version";
import {
  catalogue,
  cost,
  lowerBound,
  measure,
  predict,
  prove,
  simulate,
  simulateFlows,
  synthesize,
} from "../api/calls.js";
import { run } from "../api/run.js";
import { trainingStep } from "../api/training.js";
import { adoptConventions } from "../conventions.js";
import { AllreduceError, type ErrorCode, toError } from "../core/errors.js";
import { viewProblem } from "../model/view-keys.js";
import { isSynthesized, SYNTHESIZED } from "../workers/prepare.js";
import { type Arguments, parseArguments } from "./arguments.js";
import { readFile } from "./cluster.js";
import { type CommandName, ignoredBy } from "./commands.js";
import { answerKey, lessonText } from "./course.js";
import { costCsv, simulationCsv, transfersCsv } from "./csv.js";
import { exported } from "./export.js";
import { gradeAll } from "./grade.js";
import { helpText } from "./help.js";
import { toJson, toJsonPieces } from "./json.js";
import { print, remark, withProgress } from "./output.js";
import {
  catalogueText,
  costText,
  flowsText,
  measurementText,
  predictionText,
  proofText,
  runText,
  simulationText,
} from "./print.js";
import { serve } from "./serve.js";
import { synthesisText } from "./synthesis.js";
import { trainingText } from "./train.js";

const BAD_INPUT: ErrorCode[] = ["unknown-key", "invalid-value", "conflict", "limit"];

/** Does a command, and gives what it prints. */
async function answer(
  command: Exclude<CommandName, "serve">,
  given: Arguments,
  onProgress: (share: number) => void,
): Promise<string | Iterable<string>> {
  const { notation, units, ...scenario } = given.scenario;
  const conventions = { ...(notation && { notation }), ...(units && { units }) };
  const problem = viewProblem(conventions);
  if (problem) throw problem;
  adoptConventions(conventions);
  const { json, csv } = given.switches;
  const show = <T>(result: T, text: (result: T) => string): string | Iterable<string> => {
    if (json || csv || command === "catalogue")
      for (const key of Object.keys(conventions)) remark(`allreduce: --${key} has no effect on this output.`);
    return (json ? toJsonPieces : text)(result);
  };
  // Whether an export has a use for a key depends on what it draws.
  if (command !== "export")
    for (const key of ignoredBy(command).filter((each) => each in scenario))
      remark(
        `allreduce: --${key} has no effect on ${command}.${command === "train" ? "" : " It is for train."}`,
      );
  switch (command) {
    case "run": {
      const outcome = await run(scenario);
      if (outcome.checks.includes("differs")) process.exitCode = 1;
      return show(outcome, runText);
    }
    case "measure":
      return show(await measure(scenario, { onProgress }), measurementText);
    case "cost":
      return show(await cost(scenario), csv ? costCsv : costText);
    case "prove": {
      const proof = await prove(scenario);
      if (!proof.correct) process.exitCode = 1;
      return show(proof, proofText);
    }
    case "simulate":
      return show(await simulate(scenario, { onProgress }), csv ? simulationCsv : simulationText);
    case "synthesize": {
      const synthesis = await synthesize(scenario, { onProgress });
      const { algorithm = SYNTHESIZED } = scenario;
      const unused = [...(isSynthesized(algorithm) ? [] : ["algorithm"]), "program", "python"];
      for (const key of unused.filter((each) => each in scenario))
        remark(`allreduce: --${key} has no effect on synthesize. To time it, use simulate.`);
      return show({ ...synthesis, bound: await lowerBound(scenario) }, synthesisText);
    }
    case "predict":
      return show(await predict(scenario), predictionText);
    case "train":
      return json || csv
        ? show(await trainingStep(scenario, { onProgress }), transfersCsv)
        : trainingText(scenario, { onProgress });
    case "simulate-flows":
      if (scenario.case === undefined)
        throw new AllreduceError(
          "invalid-value",
          "simulate-flows takes the path of a case, or - for standard input.",
        );
      return show(await simulateFlows(scenario.case), flowsText);
    case "catalogue":
      return show(await catalogue(), catalogueText);
    case "export": {
      const text = await exported({ ...scenario, ...conventions });
      return json ? toJson(text) : text.trimEnd();
    }
    case "read":
    case "fit":
    case "diagnose":
      return readFile({ ...given, scenario });
    case "key":
      return answerKey({ ...given, scenario }, onProgress);
    case "lesson":
      return lessonText({ ...given, scenario });
    case "grade":
      return gradeAll({ ...given, scenario });
  }
}

async function perform(given: Arguments): Promise<void> {
  const { command, switches } = given;
  if (switches.version) return print(version);
  if (switches.help || command === undefined) return print(await helpText(command));
  if (command === "serve") return serve(given.scenario);
  return print(await withProgress(command, (onProgress) => answer(command, given, onProgress)));
}

try {
  await perform(parseArguments(process.argv.slice(2)));
} catch (thrown) {
  const error = toError(thrown);
  process.exitCode = BAD_INPUT.includes(error.code) || error.key !== null ? 2 : 1;
  for (const line of `allreduce: ${error.message}`.split("\n")) remark(line);
}
