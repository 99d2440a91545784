// The timeline in modelled time: where each rank's time goes, and the critical path through them.

import { joined, msg } from "../../core/msg.js";
import type { SimulationReport, Timeline, TimelineRow } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { Formatter } from "../../text/templates.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { roundUp } from "../round-up.js";
import { pathOf } from "../wires.js";
import { AXIS_HEIGHT } from "./lanes.js";
import type { Activity } from "./steps.js";

interface Bar {
  start: number;
  end: number;
  /** Waiting, start-up, transfer and contention, in that order from its start. */
  parts: number[];
  combining: number;
}

function barsOf({ bars }: TimelineRow): Bar[] {
  return Array.from({ length: bars.length / 7 }, (_, index) => {
    const [start = 0, end = 0, ...parts] = bars.slice(7 * index, 7 * index + 7);
    return { start, end, combining: parts.pop() ?? 0, parts };
  });
}

/** `[steps, seconds]` at the start and at the end of each bar. */
function knots({ barEnds, stepsPerBar }: Timeline, steps: number): [number, number][] {
  return [
    [0, 0],
    ...barEnds.map((seconds, index): [number, number] => [
      Math.min(steps, (index + 1) * stepsPerBar),
      seconds,
    ]),
  ];
}

function interpolate(points: [number, number][], at: number): number {
  const next = points.findIndex(([x]) => x >= at);
  const [[fromX, fromY] = [0, 0], [toX, toY] = points.at(-1) ?? [0, 0]] = [points[next - 1], points[next]];
  return next <= 0 ? toY : fromY + ((toY - fromY) * (at - fromX)) / (toX - fromX);
}

/** When the last rank has done some steps, and the other way round. */
export const secondsAt = (timeline: Timeline, steps: number, time: number): number =>
  interpolate(knots(timeline, steps), time);
export const stepsAt = (timeline: Timeline, steps: number, seconds: number): number =>
  interpolate(
    knots(timeline, steps).map(([step, time]) => [time, step]),
    seconds,
  );

export function spanOf(simulationReport: SimulationReport, before?: SimulationReport): number {
  return Math.max(simulationReport.simulation.seconds, before?.simulation.seconds ?? 0) || 1;
}

function axis(span: number, width: number, note: string): SVGTemplateResult {
  const stride = roundUp((span * 70) / width);
  const room = width - (width > 420 ? note.length * 5.6 : 0) - 50;
  const ticks = Array.from({ length: Math.floor(span / stride) + 1 }, (_, index) => index * stride).filter(
    (time) => (time / span) * width < room,
  );
  return svg`${ticks.map((time) => svg`<path class="baseline" d="M${(time / span) * width} 3v11" /><text class="small" x=${(time / span) * width + (time ? 3 : 7)} y="10">${format.seconds(time, 3)}</text>`)}
    ${width > 420 ? svg`<text class="small" x=${width - 6} y="10" text-anchor="end">${note}</text>` : nothing}`;
}

/** `before` is the same run without its impairments, whose ends are marked. */
export function modelledPicture(
  simulationReport: SimulationReport,
  { width, height }: Size,
  formatter: Formatter,
  before?: SimulationReport,
): SVGTemplateResult {
  const { rows, path, hasTies } = simulationReport.timeline;
  const [scale, pitch] = [width / spanOf(simulationReport, before), (height - AXIS_HEIGHT) / rows.length];
  const gap = Math.min(4, pitch / 4);
  const isMerged = format.sharesByDesign(simulationReport.simulation.algorithm);
  const paths = ["", "", "", "", ""];
  rows.forEach((row, lane) => {
    const [top, tall] = [AXIS_HEIGHT + lane * pitch + gap / 2, pitch - gap].map((pixels) =>
      pixels.toFixed(1),
    );
    const draw = (kind: number, from: number, seconds: number, inset = 0): void => {
      const length = Math.round((seconds * scale - inset) * 10) / 10;
      if (length > 0)
        paths[kind] += `M${Math.round(from * scale * 10) / 10} ${top}h${length}v${tall}h${-length}z`;
    };
    for (const { start, end, parts, combining } of barsOf(row)) {
      if (isMerged) parts.splice(2, 2, (parts[2] ?? 0) + (parts[3] ?? 0));
      const last = parts.findLastIndex((seconds) => seconds * scale > 4);
      parts.reduce((from, seconds, kind) => {
        if (kind > 0) draw(kind, from, seconds, kind === last && (end - start) * scale > 12 ? 1 : 0);
        return from + seconds;
      }, start);
      draw(4, end - combining, combining);
    }
  });
  const ends = (before?.timeline.rows ?? []).map((row, lane) => {
    const end = Math.max(0, ...barsOf(row).map((bar) => bar.end)) * scale;
    return `M${end} ${AXIS_HEIGHT + lane * pitch}v${pitch}`;
  });
  const critical = pathOf(
    path.map(([seconds, lane]) => [seconds * scale, AXIS_HEIGHT + (lane + 0.5) * pitch]),
  );
  const note = formatter(
    msg`${before ? joined([msg`┆ end before the change`, "   "], "") : ""}━ critical path${hasTies ? msg`; others tie` : ""}`,
  );
  return svg`<defs><pattern id="hatch" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect class="contention" width="2.8" height="4" /></pattern>
      <pattern id="dots" width="3" height="3" patternUnits="userSpaceOnUse"><rect class="combining" width="2.3" height="2.3" /></pattern></defs>
    ${axis(spanOf(simulationReport, before), width, note)}
    <path class=${pitch >= 8 ? "waits outlined" : "waits"} d=${paths[1]} /><path class="transfer" d=${paths[2]} /><path fill="url(#hatch)" d=${paths[3]} /><path fill="url(#dots)" d=${paths[4]} />
    <path class="halo" d=${ends.join("") + critical} /><path class="critical earlier" d=${ends.join("")} /><path class="critical" d=${critical} />`;
}

export function simulatedActivity({ rows, barEnds }: Timeline): Activity {
  const bars = rows.map(barsOf);
  return barEnds.map((_, column) => bars.flatMap((row, lane) => (row[column]?.end ? lane : [])));
}
