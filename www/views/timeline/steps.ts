// The timeline on the step clock: a bar for each step in which a participant acts. Waiting is blank.

import { isSameText } from "../../core/msg.js";
import type { Recording } from "../../core/types.js";
import type { Formatter } from "../../text/templates.js";
import { type SVGTemplateResult, svg } from "../../text/templates.js";
import { roundedRectangle } from "../cell.js";
import type { Size } from "../context.js";

const MOST_BARS = 2000;

/** The lanes that act in each column. */
export type Activity = number[][];

export function recordingActivity({ frames }: Recording): Activity {
  return frames.map(({ flights, changes }) => [
    ...new Set([...flights.map(({ from }) => from), ...changes.map(({ participant }) => participant)]),
  ]);
}

export function activityPath(activity: Activity, lanes: number, { width, height }: Size): string {
  const [pitch, lanePitch] = [width / activity.length, height / lanes];
  const [gap, laneGap] = [Math.min(3, pitch / 5), lanes > 1 ? Math.min(4, lanePitch / 4) : 0];
  const radius = Math.min(pitch, lanePitch) >= 8 ? 2 : 0;
  // Thousands of bars too thin to tell apart are drawn as one for each lane's run of them.
  if (activity.length * lanes > MOST_BARS) {
    const runs = (lane: number): RegExpExecArray[] => [
      ...activity
        .map((acting) => Number(acting.includes(lane)))
        .join("")
        .matchAll(/1+/g),
    ];
    const run = (lane: number, { index, 0: { length } }: RegExpExecArray): string =>
      roundedRectangle(
        { x: index * pitch, y: lane * lanePitch, width: length * pitch, height: lanePitch - laneGap },
        0,
      );
    return Array.from({ length: lanes }, (_, lane) =>
      runs(lane)
        .map((each) => run(lane, each))
        .join(""),
    ).join("");
  }
  const bar = (column: number, lane: number): string =>
    roundedRectangle(
      {
        x: column * pitch,
        y: lane * lanePitch + laneGap / 2,
        width: pitch - gap,
        height: lanePitch - laneGap,
      },
      radius,
    );
  return activity
    .flatMap((acting, column) =>
      (lanes > 1 ? acting : acting.slice(0, 1).fill(0)).map((lane) => bar(column, lane)),
    )
    .join("");
}

export function phaseLabels({ frames }: Recording, width: number, formatter: Formatter): SVGTemplateResult[] {
  const starts = frames.flatMap(({ phase }, step) =>
    isSameText(phase, frames[step - 1]?.phase)
      ? []
      : { phase: formatter(phase), x: (step / frames.length) * width },
  );
  return starts
    .filter(({ phase, x }, index) => (starts[index + 1]?.x ?? width) - x > phase.length * 6 + 8)
    .map(({ phase, x }) => svg`<text class="small" x=${x + 7} y="10">${phase}</text>`);
}
