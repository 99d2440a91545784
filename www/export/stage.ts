// The runs on the stage as a slide: one, or two side by side.

import { AllreduceError } from "../core/errors.js";
import * as format from "../format/index.js";
import { LiveRun } from "../model/live-run.js";
import { svg } from "../text/templates.js";
import { type Run, runsOf, type Scene, verdictOf } from "../views/run.js";
import { captionOf, runPicture } from "../views/stage/run-picture.js";
import { file, MARGIN, type Palette, SLIDE, textLines, wrapped } from "./svg.js";

const [FONT, LINE, TOP] = [16, 21, 52];

/** The scene once its live run has ended. One that has not is run from the start, at full speed. */
export async function played(scene: Scene): Promise<Scene> {
  const { live, model } = scene;
  if (!live || live.run?.hasEnded || !model.recordedRun) return scene;
  const run = new LiveRun(model.fields, model.recordedRun);
  await run.ended;
  return { ...scene, live: { run } };
}

export function stagedRuns(scene: Scene): [Run, ...Run[]] {
  const [first, ...others] = runsOf(scene);
  if (first?.algorithmResult !== scene.model)
    throw scene.model.stageError ?? new AllreduceError("internal", "There is no run.");
  return [first, ...others];
}

function titleOf({ model, clock }: Scene, runs: Run[]): string {
  const [{ racing, live }, ranks] = [runs[0] as Run, format.counted(model.cost.ranks, "rank")];
  const steps = Math.max(...runs.map((run) => run.recordedRun.recording.frames.length));
  const when = racing
    ? `at ${format.seconds(racing.seconds, 3)} in the ${model.timing} model`
    : live
      ? "live"
      : `step ${Math.min(clock.step, steps)} of ${steps}`;
  const wrong = runs.length === 1 && runs.map(verdictOf).find(({ isWrong }) => isWrong);
  const names = runs.map(({ algorithmResult }) => algorithmResult.algorithm.title).join(" beside ");
  return `${names} on ${ranks}, ${when}${wrong ? `: ${wrong.text}` : ""}`;
}

export function stageSvg(scene: Scene, palette: Palette, runs: Run[] = stagedRuns(scene)): string {
  const width = (SLIDE.width - MARGIN) / runs.length - MARGIN;
  // The room for the caption does not change, so that a GIF's picture stands still.
  const rows = runs.length > 1 || scene.live ? 4 : 2;
  const size = { width, height: SLIDE.height - TOP - 22 - rows * LINE };
  const side = (run: Run, index: number): unknown => {
    const { phase, text } = captionOf(run, scene.settings);
    const said = [
      runs.length > 1 && `${run.algorithmResult.algorithm.title}.`,
      `${phase}: ${text}`,
      run.error?.message,
    ];
    const lines = wrapped(
      said.filter((each) => typeof each === "string"),
      width,
      FONT,
    ).slice(0, rows);
    return svg`<g transform="translate(${MARGIN + index * (width + MARGIN)} ${TOP})">${runPicture(run, size, (_, draw) => draw())}
      ${textLines(lines, 0, size.height + 28, FONT, LINE)}</g>`;
  };
  return file(titleOf(scene, runs), palette, svg`${runs.map(side)}`);
}
