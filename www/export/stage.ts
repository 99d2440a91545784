// The runs on the stage as a slide: one, or two side by side.

import { AllreduceError } from "../core/errors.js";
import { joined, msg, plural, stopped, type Words } from "../core/msg.js";
import type { TimeModel, Trace } from "../core/types.js";
import * as format from "../format/index.js";
import { LiveRun } from "../model/live-run.js";
import { type AlgorithmResult, isSmallVersion } from "../model/model.js";
import { svg } from "../text/templates.js";
import { type Run, runsOf, type Scene, verdictOf } from "../views/run.js";
import { captionOf, runPicture } from "../views/stage/run-picture.js";
import { traceRemark } from "../views/trace/bar.js";
import { traceTask } from "../views/trace/parts.js";
import { stageTracing } from "../views/trace/stage.js";
import { inTools } from "../workers/prepare.js";
import { type Appearance, file, MARGIN, SLIDE, textLines, wrapped } from "./svg.js";

const [FONT, LINE, TOP] = [16, 21, 52];

/** The scene once its live run has ended. One that has not is run from the start, at full speed. */
export async function played(scene: Scene): Promise<Scene> {
  const { live, model } = scene;
  if (!live || live.run?.hasEnded || !model.recordedRun) return scene;
  const run = new LiveRun(model.scenario, model.recordedRun);
  await run.ended;
  return { ...scene, live: { run } };
}

/** The trace that a scene shows, if it shows one. */
export async function exportedTrace(
  { model, settings, live }: Scene,
  signal?: AbortSignal,
  timing?: TimeModel,
): Promise<Trace | undefined> {
  const task = live ? undefined : traceTask(model, settings, timing);
  return task && inTools(task, signal);
}

export function stagedRuns(scene: Scene): [Run, ...Run[]] {
  const [first, ...others] = runsOf(scene);
  if (first?.algorithmResult !== scene.model)
    throw scene.model.stageError ?? new AllreduceError("internal", msg`There is no run.`);
  return [first, ...others];
}

export function sideBySide([one = "", other]: Words[]): Words {
  return other ? joined([one, msg`beside`, other], " ") : one;
}

/** A small version has another time than the schedule that it stands for. */
export function nameOf(algorithmResult: AlgorithmResult): Words {
  const { title } = algorithmResult.algorithm;
  return isSmallVersion(algorithmResult) ? msg`${title} (small version)` : title;
}

function titleOf({ model, clock }: Scene, runs: Run[]): Words {
  const [{ racing, live }, ranks] = [runs[0] as Run, plural(model.cost.ranks, "{0} rank", "{0} ranks")];
  const steps = Math.max(...runs.map((run) => run.recordedRun.recording.frames.length));
  const when = racing
    ? msg`at ${format.seconds(racing.seconds, 3)} in the ${format.MODEL_WORDS[model.timing]} model`
    : live
      ? msg`live`
      : msg`step ${Math.min(clock.step, steps)} of ${steps}`;
  const wrong = runs.length === 1 && runs.map(verdictOf).find(({ isWrong }) => isWrong);
  const names = runs.map(({ algorithmResult }) => nameOf(algorithmResult));
  return msg`${sideBySide(names)} on ${ranks}, ${when}${wrong ? joined([": ", wrong.text], "") : ""}`;
}

export function stageSvg(
  scene: Scene,
  appearance: Appearance,
  { runs = stagedRuns(scene), trace }: { runs?: Run[]; trace?: Trace | undefined } = {},
): string {
  const width = (SLIDE.width - MARGIN) / runs.length - MARGIN;
  // The room for the caption does not change, so that a GIF's picture stands still.
  const remarks = trace ? [traceRemark(trace, runs[0]?.recordedRun.recording.helpers ?? [])] : [];
  const rows = (runs.length > 1 || scene.live ? 4 : 2) + remarks.length;
  const size = { width, height: SLIDE.height - TOP - 22 - rows * LINE };
  const side = (run: Run, index: number): unknown => {
    const { phase, text } = captionOf(run, scene.settings);
    const said = [
      runs.length > 1 && stopped(nameOf(run.algorithmResult)),
      joined([phase, text], ": "),
      run.error?.words,
      ...(index === 0 ? remarks : []),
    ];
    const tracing = trace && index === 0 ? stageTracing(trace, run.recordedRun.recording) : undefined;
    const lines = wrapped(
      said.flatMap((each) => (each ? appearance.formatter(each) : [])),
      width,
      FONT,
    ).slice(0, rows);
    return svg`<g transform="translate(${MARGIN + index * (width + MARGIN)} ${TOP})">${runPicture(run, size, appearance.formatter, (_, draw) => draw(), { tracing })}
      ${textLines(lines, 0, size.height + 28, FONT, LINE)}</g>`;
  };
  return file(titleOf(scene, runs), appearance, svg`${runs.map(side)}`);
}
