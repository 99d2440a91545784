// The timeline of a race or of a live run, as a slide.

import * as format from "../format/index.js";
import type { Model } from "../model/model.js";
import type { Race } from "../model/race.js";
import type { Settings } from "../model/settings.js";
import { svg } from "../text/templates.js";
import { type Run, verdictOf } from "../views/run.js";
import { captionOf } from "../views/stage/run-picture.js";
import { AXIS_HEIGHT, laneNames } from "../views/timeline/modelled.js";
import { racePath } from "../views/timeline/race.js";
import { activityPath, phaseLabels, recordingActivity } from "../views/timeline/steps.js";
import { type Palette, slide } from "./svg.js";

/** The room for the lanes' names. */
const NAMES = 64;
/** A race's bars on a slide, against those in the page. */
const THICKER = 5;

export function raceTimelineSvg(model: Model, runs: Run[], race: Race, palette: Palette): string {
  const names = runs.map(({ algorithmResult }) => algorithmResult.algorithm.title);
  return slide(
    `${names.join(" beside ")} on ${format.counted(model.cost.ranks, "rank")}, in the ${model.timing} model`,
    ["Each bar is a step, and is as long as that step takes."],
    palette,
    ({ width, height }) => {
      const pitch = height / race.lanes.length;
      return svg`${race.lanes.map(({ seconds }, lane) => svg`<text class="strong" y=${(lane + 0.5) * pitch - 44} font-size="20">${names[lane]}: ${format.seconds(seconds)}</text>`)}
        <path class="done" transform="scale(1 ${THICKER})" d=${racePath(race, { width, height: height / THICKER })} />`;
    },
  );
}

export function liveTimelineSvg(run: Run, settings: Settings, palette: Palette): string {
  const [{ algorithmResult, recordedRun, done, error }, verdict] = [run, verdictOf(run)];
  const { phase, text } = captionOf(run, settings);
  return slide(
    `${algorithmResult.algorithm.title} on ${format.counted(algorithmResult.cost.ranks, "rank")}, live${verdict.isWrong ? `: ${verdict.text}` : ""}`,
    [`${phase}: ${text}`, error?.message ?? "", "The steps that each rank has ended are filled in."],
    palette,
    ({ width, height }) => {
      const area = { width: width - NAMES, height: height - AXIS_HEIGHT };
      const [names, all] = [
        laneNames(recordedRun.recording, undefined, area.height),
        recordingActivity(recordedRun.recording),
      ];
      const past = all.map((acting, step) => acting.filter((lane) => (done[lane] ?? 0) > step));
      const pitch = area.height / names.length;
      return svg`${names.map((name, lane) => svg`<text class="small" y=${AXIS_HEIGHT + (lane + 0.5) * pitch + 4}>${name}</text>`)}
        <g transform="translate(${NAMES} 0)">${phaseLabels(recordedRun.recording, area.width)}</g>
        <g transform="translate(${NAMES} ${AXIS_HEIGHT})"><path class="to-come" d=${activityPath(all, names.length, area)} /><path class="done" d=${activityPath(past, names.length, area)} /></g>`;
    },
  );
}
