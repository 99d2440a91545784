// The words round a pattern: the participants, the clock and the phases.

import { msg } from "../../core/msg.js";
import * as format from "../../format/index.js";
import { type Formatter, nothing, svg } from "../../text/templates.js";
import { pushApart } from "../push-apart.js";
import { roundUp } from "../round-up.js";
import { AXIS, type Frame, LETTER, PHASES } from "./frame.js";

/** A step is named over its arrows, and a time at its tick. */
function clock({ pattern: { model, ends }, span, area, x }: Frame, formatter: Formatter): unknown {
  const [pixels, y] = [x(span) - x(0), PHASES + AXIS - 5];
  const label = (at: number, text: string, anchor = "middle"): unknown =>
    svg`<text class="small" x=${at.toFixed(1)} y=${y} text-anchor=${anchor}>${text}</text>`;
  if (model) {
    const stride = roundUp((span * 72) / pixels);
    const times = Array.from({ length: Math.floor(span / stride) + 1 }, (_, at) => at * stride);
    return svg`<path class="gridline" d=${times.map((time) => `M${x(time).toFixed(1)} ${y - 9}V${area.y + area.height}`).join("")} />
      ${times.map((time) => (x(time) < x(span) - 42 ? label(x(time) + 3, format.seconds(time), "start") : nothing))}`;
  }
  const worded = (step: number): string => formatter(msg`step ${step}`);
  const isWorded = pixels / span >= worded(ends.length).length * LETTER + 8;
  const stride = roundUp(Math.max(1, ((String(ends.length).length * LETTER + 9) * span) / pixels));
  const steps = ends
    .map((_, at) => at + 1)
    .filter((step) => step % stride === 0 && x(step - 0.5) < area.x + area.width - 5);
  const heading = formatter(msg`step`);
  return [
    !isWorded && heading.length * LETTER < x(stride - 0.5) - 9 ? label(0, heading, "start") : nothing,
    steps.map((step) => label(x(step - 0.5), isWorded ? worded(step) : String(step))),
  ];
}

/** A bracket over the steps of each phase. A name that is wider than its bracket pushes the others aside. */
function phases({ pattern: { phases, ends }, size, x }: Frame, formatter: Formatter): unknown {
  const all = phases.map(([name, first], at) => {
    const last = phases[at + 1]?.[1] ?? ends.length;
    return {
      left: x(ends[first - 1] ?? 0) + 2,
      right: x(ends[last - 1] ?? 0) - 2,
      text: formatter(name),
    };
  });
  const widthOf = ({ text }: { text: string }): number => text.length * LETTER + 8;
  if (all.reduce((sum, each) => sum + widthOf(each), 0) > size.width)
    for (const each of all) {
      const letters = Math.floor((each.right - each.left - 4) / LETTER);
      if (each.text.length > letters)
        each.text = letters > 7 ? `${each.text.slice(0, letters - 1).trimEnd()}…` : "";
    }
  const named = all
    .filter(({ text }) => text)
    .map((each) => ({ ...each, start: (each.left + each.right - widthOf(each)) / 2, length: widthOf(each) }));
  pushApart(named, 0, size.width);
  const brackets = all
    .filter(({ left, right }) => right - left >= 2)
    .map(({ left, right }) => `M${left} 18v-3H${right}v3`);
  return svg`<path class="baseline" d=${brackets.join("")} />${named.map((each) => svg`<text class="note" x=${each.start + each.length / 2} y="10" text-anchor="middle">${each.text}</text>`)}`;
}

export function labels(frame: Frame, formatter: Formatter): unknown {
  if (!frame.hasLabels) return nothing;
  const names = frame.names.map(
    ({ text, y }) =>
      svg`<text class="small" x=${frame.area.x - 7} y=${(y + 4).toFixed(1)} text-anchor="end">${text}</text>`,
  );
  return [phases(frame, formatter), clock(frame, formatter), names];
}
