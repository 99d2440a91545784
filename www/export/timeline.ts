// The timeline of a race or of a live run, as a slide.

import { joined, msg, plural } from "../core/msg.js";
import * as format from "../format/index.js";
import type { Model } from "../model/model.js";
import type { Race } from "../model/race.js";
import type { Settings } from "../model/settings.js";
import { svg } from "../text/templates.js";
import { type Run, verdictOf } from "../views/run.js";
import { captionOf } from "../views/stage/run-picture.js";
import { AXIS_HEIGHT, laneNames } from "../views/timeline/lanes.js";
import { racePath } from "../views/timeline/race.js";
import { activityPath, phaseLabels, recordingActivity } from "../views/timeline/steps.js";
import { nameOf, sideBySide } from "./stage.js";
import { type Appearance, slide } from "./svg.js";

/** The room for the lanes' names. */
const NAMES = 64;
/** A race's bars on a slide, against those in the page. */
const THICKER = 5;

export function raceTimelineSvg(model: Model, runs: Run[], race: Race, appearance: Appearance): string {
  const names = runs.map(({ algorithmResult }) => nameOf(algorithmResult));
  return slide(
    msg`${sideBySide(names)} on ${plural(model.cost.ranks, "{0} rank", "{0} ranks")}, in the ${format.MODEL_WORDS[model.timing]} model`,
    [msg`Each bar is a step, and is as long as that step takes.`],
    appearance,
    ({ width, height }) => {
      const pitch = height / race.lanes.length;
      return svg`${race.lanes.map(({ seconds }, lane) => svg`<text class="strong" y=${(lane + 0.5) * pitch - 44} font-size="20">${names[lane]}: ${format.seconds(seconds)}</text>`)}
        <path class="done" transform="scale(1 ${THICKER})" d=${racePath(race, { width, height: height / THICKER })} />`;
    },
  );
}

export function liveTimelineSvg(run: Run, settings: Settings, appearance: Appearance): string {
  const [{ algorithmResult, recordedRun, done, error }, verdict] = [run, verdictOf(run)];
  const { phase, text } = captionOf(run, settings);
  return slide(
    msg`${nameOf(algorithmResult)} on ${plural(algorithmResult.cost.ranks, "{0} rank", "{0} ranks")}, live${verdict.isWrong ? joined([": ", verdict.text], "") : ""}`,
    [
      joined([phase, text], ": "),
      error?.words ?? "",
      msg`The steps that each rank has completed are filled in.`,
    ],
    appearance,
    ({ width, height }) => {
      const area = { width: width - NAMES, height: height - AXIS_HEIGHT };
      const [names, all] = [
        laneNames(recordedRun, undefined, area.height),
        recordingActivity(recordedRun.recording),
      ];
      const past = all.map((acting, step) => acting.filter((lane) => (done[lane] ?? 0) > step));
      const pitch = area.height / names.length;
      return svg`${names.map((name, lane) => svg`<text class="small" y=${AXIS_HEIGHT + (lane + 0.5) * pitch + 4}>${name}</text>`)}
        <g transform="translate(${NAMES} 0)">${phaseLabels(recordedRun.recording, area.width, appearance.formatter)}</g>
        <g transform="translate(${NAMES} ${AXIS_HEIGHT})"><path class="to-come" d=${activityPath(all, names.length, area)} /><path class="done" d=${activityPath(past, names.length, area)} /></g>`;
    },
  );
}
