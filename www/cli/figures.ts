// Checks a lesson's figures as the page would draw them. The page does not, so that one bad figure spoils only itself.

import { Coordinator } from "../../pkg/core.js";
import { AllreduceError, toError } from "../core/errors.js";
import { withCore } from "../core/load.js";
import { english } from "../core/msg.js";
import { trainingFigure } from "../export/training.js";
import type { Lesson, Placed } from "../lessons/lesson.js";
import { isLive } from "../model/faults.js";
import { buildModel, requestOf } from "../model/model.js";
import { type Settings, scenarioOf } from "../model/settings.js";
import { elementOf, sectionOf, stepOf, viewOf, viewProblem } from "../model/view-keys.js";
import type { Document } from "../prose/document.js";
import { checkLanguage } from "../text/translator.js";
import { readChallenge } from "../tools/challenge.js";
import { inTools, prepare } from "../workers/prepare.js";

async function draw(settings: Settings): Promise<void> {
  const problem = viewProblem(settings);
  if (problem) throw problem;
  if (settings.language) checkLanguage(settings.language);
  if (settings.challenge?.trim()) readChallenge(settings.challenge);
  if (sectionOf(settings) === "training") {
    await trainingFigure(await prepare(scenarioOf(settings)), settings);
    return;
  }
  const { nccl } = settings;
  const model = await buildModel(requestOf(scenarioOf(settings), settings), new AbortController().signal);
  const last = model.recordedRun?.recording.frames.length ?? model.cost.steps;
  if (!model.compared && stepOf(settings) > last)
    throw AllreduceError.at("invalid-value", "step", `the last step is ${last}.`);
  if (nccl?.trim()) await inTools({ verb: "ncclEstimate", scenario: model.scenario, gpus: nccl });
  if (settings.element || viewOf(settings) === "floats")
    await inTools({ verb: "rounding", scenario: model.scenario, element: elementOf(settings) });
  if (isLive(settings)) new Coordinator(model.scenario).free();
}

/** Also checks the cases that no figure shows. */
export async function checkFigures({ blocks, cases }: Lesson, refuse: Document["refuse"]): Promise<void> {
  const figures = blocks.filter((block) => block.kind === "figure");
  const isShown = (place: Placed): boolean => figures.some(({ base }) => base === place);
  for (const { name, settings, line, lines } of [...cases.filter((each) => !isShown(each)), ...figures]) {
    try {
      await withCore(() => draw(settings));
    } catch (thrown) {
      const { key, message } = toError(thrown);
      throw refuse(`in ${english(name)}, ${message}`, lines[key ?? ""] ?? line);
    }
  }
}
