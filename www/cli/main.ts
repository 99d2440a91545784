import version from "inlined:version";
import { catalogue, cost, exportAs, prove, run } from "../api/index.js";
import { AllreduceError, type ErrorCode, toError } from "../core/errors.js";
import { type Arguments, parseArguments } from "./arguments.js";
import { toJson } from "./json.js";
import { catalogueText, costText, helpText, proofText, runText } from "./print.js";
import { serve } from "./serve.js";

const BAD_INPUT: ErrorCode[] = ["unknown-key", "invalid-value", "conflict", "limit"];

async function perform({ verb, scenario, switches }: Arguments): Promise<void> {
  const show = <T>(result: T, text: (result: T) => string): void =>
    console.log((switches.json ? toJson : text)(result));
  if (switches.version) return console.log(version);
  if (switches.help || verb === undefined || verb === "help") return console.log(helpText(await catalogue()));
  switch (verb) {
    case "run": {
      const outcome = await run(scenario);
      if (outcome.checks.includes("differs")) process.exitCode = 1;
      return show(outcome, runText);
    }
    case "cost":
      return show(await cost(scenario), costText);
    case "prove": {
      const proof = await prove(scenario);
      if (!proof.correct) process.exitCode = 1;
      return show(proof, proofText);
    }
    case "catalogue":
      return show(await catalogue(), catalogueText);
    case "export": {
      const { format, ...rest } = scenario;
      return show(await exportAs(format as "svg", rest), (text) => text.trimEnd());
    }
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
  process.exitCode = BAD_INPUT.includes(error.code) ? 2 : 1;
}
