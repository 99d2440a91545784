// The time of a step against one of its keys, over the time that it computes.

import { msg, type Words } from "../../core/msg.js";
import type { TrainingCurve, TrainingPoint } from "../../core/types.js";
import * as format from "../../format/index.js";
import { type Formatter, nothing, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { logScale, type Scale, ticks } from "../cost/scale.js";
import { type Point, pathOf } from "../wires.js";
import { multiples, roundStride } from "./ticks.js";
import { count, time } from "./words.js";

/** Times that span more than this factor get a logarithmic axis. */
const WIDEST_LINEAR = 12;
/** The axis starts just below the compute and spans at least this share of it, so that a trifle looks like one. */
const NARROWEST = 0.15;
const LETTER = 5.8;

export interface Plot {
  curve: TrainingCurve;
  x: Scale;
  y(seconds: number): number;
  levels: number[];
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export function plotOf(curve: TrainingCurve, { width, height }: Size): Plot {
  const { points } = curve;
  const [left, right, top, bottom] = [48, width - 6, 18, height - 22];
  const x = logScale([points[0]?.at ?? 1, points.at(-1)?.at ?? 1], [left + 6, right - 6]);
  const [fastest, slowest] = [Math.min, Math.max].map((pick) =>
    pick(...points.map(({ seconds }) => seconds)),
  ) as [number, number];
  const frame = { curve, x, left, right, top, bottom };
  const least = Math.min(...points.map(({ compute }) => compute));
  if (slowest > WIDEST_LINEAR * fastest) {
    const y = logScale([10 ** Math.floor(Math.log10(least / 1.2)), slowest * 1.2], [bottom, top]);
    return { ...frame, y, levels: ticks(y, 10, 20, [1, 2, 3, 6]) };
  }
  const range = Math.max(slowest - least, NARROWEST * least);
  const [from, to] = [Math.max(0, least - 0.25 * range), least + 1.15 * range];
  const y = (seconds: number): number => bottom + ((top - bottom) * (seconds - from)) / (to - from);
  return {
    ...frame,
    y,
    levels: multiples(roundStride(to - from, Math.min(6, (bottom - top) / 20)), from, to),
  };
}

export function placeText({ axis, points }: TrainingCurve, at: number): Words {
  if (axis !== "bucket") return count(Math.round(at));
  return at === points.at(-1)?.at ? msg`one bucket` : format.bytes(at, 3);
}

function axes({ curve, x, y, levels, left, right, bottom }: Plot, formatter: Formatter): unknown {
  const isBucket = curve.axis === "bucket";
  const end = formatter(placeText(curve, x.domain[1]));
  const room = isBucket ? right - end.length * LETTER - 24 : right;
  const places = ticks(x, 2, curve.axis === "ranks" ? 36 : 54, [1, 2, 3, 4, 5, 10]).filter(
    (at) => x(at) < room,
  );
  const label = (at: number): unknown => {
    const text = formatter(placeText(curve, at));
    return svg`<text class="small" x=${Math.min(x(at), right + 6 - (text.length * LETTER) / 2)} y=${bottom + 17} text-anchor="middle">${text}</text>`;
  };
  const marked = isBucket ? [...places, x.domain[1]] : places;
  return svg`${levels.map((seconds) => svg`<path class="gridline" d="M${left} ${y(seconds)}H${right}" /><text class="small" x=${left - 6} y=${y(seconds) + 4} text-anchor="end">${seconds && time(seconds)}</text>`)}
    <path class="baseline" d="M${left} ${bottom}H${right}${marked.map((at) => `M${x(at)} ${bottom}v4`).join("")}" />${marked.map(label)}`;
}

/** A note that stays within the plot. */
function note({ left, right }: Plot, text: string, [x, y]: Point, tone: string): unknown {
  const half = (text.length * LETTER) / 2;
  return svg`<text class="note ${tone}" x=${Math.max(left + half, Math.min(x, right - half))} y=${y} text-anchor="middle">${text}</text>`;
}

function limitMark(plot: Plot, formatter: Formatter): unknown {
  const { curve, x, top, bottom } = plot;
  const { limit } = curve;
  if (!limit || limit.at < x.domain[0] || limit.at > x.domain[1]) return nothing;
  const place = placeText(curve, limit.at);
  const text = limit.hidden === "above" ? msg`keeps up from ${place}` : msg`falls behind at ${place}`;
  return svg`<path class="step-limit" d="M${x(limit.at)} ${top - 4}V${bottom}" />${note(plot, formatter(text), [x(limit.at), top - 8], "faint")}`;
}

export function chartPicture(plot: Plot, here: TrainingPoint | undefined, formatter: Formatter): unknown {
  const { curve, x, y, top, bottom, right } = plot;
  const line = (field: "seconds" | "compute"): Point[] =>
    curve.points.map((point) => [x(point.at), y(point[field])]);
  const [steps, computing] = [line("seconds"), line("compute")];
  const best = curve.best === null ? undefined : curve.points[curve.best];
  // A level baseline is named at the end that is clear of the marks, and a rising one where it is furthest from the curve.
  const isRising = curve.axis === "tokens";
  const isNamedLeft = isRising || [here, best].some((point) => point && x(point.at) > right - 80);
  const [nameX, nameY] = computing.at(isNamedLeft ? 0 : -1) ?? [0, 0];
  const below = (level: number): number => (level + 14 < bottom ? level + 14 : level - 6);
  const marker = ({ at, seconds }: TrainingPoint): unknown =>
    svg`<path class="marker" d="M${x(at)} ${y(seconds)}V${bottom}" /><circle class="step-knob" cx=${x(at)} cy=${y(seconds)} r="6" />
      ${note(plot, time(seconds), [x(at), y(seconds) - 11 < top + 4 ? y(seconds) + 20 : y(seconds) - 11], "strong")}`;
  return svg`<path class="step-wash" d="${pathOf([...steps, ...computing.toReversed()])}z" />${axes(plot, formatter)}${limitMark(plot, formatter)}
    <path class="step-compute" d=${pathOf(computing)} /><path class="step-curve" d=${pathOf(steps)} />
    ${note(plot, formatter(msg`compute`), isRising ? [nameX + 56, Math.min(bottom - 3, nameY + 4)] : [nameX, below(nameY)], "faint")}
    ${here ? marker(here) : nothing}
    ${best ? svg`<circle class="step-best" cx=${x(best.at)} cy=${y(best.seconds)} r="3.5" />${note(plot, formatter(msg`best`), [x(best.at), y(best.seconds) + 17], "accent")}` : nothing}`;
}
