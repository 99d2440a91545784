// A training step as lanes: one for computing, and one for each group's transfers. Only what is exposed is warm.

import { msg, type Words } from "../../core/msg.js";
import type { TrainingGroup, TrainingStep, Transfer } from "../../core/types.js";
import { type Formatter, nothing, svg } from "../../text/templates.js";
import type { Size } from "../context.js";
import { areHairlines, type Band, bars, box, columns, divided, type Span } from "./bars.js";
import { multiples, roundStride } from "./ticks.js";
import { laneName, time } from "./words.js";

const GROUPS: TrainingGroup[] = ["data", "replicas", "tensor"];
const [KEY, AXIS, GAP] = [22, 22, 12];
/** The average advance of a letter of the lanes' names and the key. */
const LETTER = 6.3;
/** With more transfers than this, the lines from where each became ready would be a thicket. */
const MOST_LEADERS = 40;

export interface Lanes {
  step: TrainingStep;
  formatter: Formatter;
  /** The time at the right edge. */
  span: number;
  left: number;
  right: number;
  bottom: number;
  compute: Band;
  network: (Band & { name: Words; group: TrainingGroup; transfers: Transfer[] })[];
}

function groupsOf({ calls }: TrainingStep): TrainingGroup[] {
  const used = GROUPS.filter((group) => calls.some((call) => call.group === group));
  return used.length > 0 ? used : ["data"];
}

/** The height at which each lane is this high. */
export function heightFor(step: TrainingStep, lane: number): number {
  return KEY + AXIS + lane + groupsOf(step).length * (lane + GAP);
}

export function lanesOf(step: TrainingStep, size: Size, formatter: Formatter, span = step.seconds): Lanes {
  const groups = groupsOf(step);
  const names = [msg`Compute`, ...groups.map((group) => laneName(group, groups))];
  const [left, right] = [Math.max(...names.map((name) => formatter(name).length)) * LETTER + 14, size.width];
  const height = (size.height - heightFor(step, 0)) / names.length;
  const x = (seconds: number): number => left + ((right - left) * seconds) / span;
  const band = (lane: number): Band => ({ x, top: KEY + lane * (height + GAP), width: right - left, height });
  const network = groups.map((group, index) => ({
    ...band(index + 1),
    name: laneName(group, groups),
    group,
    transfers: step.transfers.filter((transfer) => transfer.group === group),
  }));
  return { step, formatter, span, left, right, bottom: size.height - AXIS, compute: band(0), network };
}

const spanOf = ({ start, end }: { start: number; end: number }): Span => [start, end];

const isDense = ({ left, right }: Lanes, count: number): boolean => count > (right - left) / 2;

/** Each name stands over its part where there is room, and with its swatch it is a key where there is not. */
function key({ step, left, right, compute: { x }, formatter }: Lanes): unknown {
  const backward = step.work.find(({ pass }) => pass === "backward")?.start ?? 0;
  const parts = [
    { kind: "forward", name: msg`forward`, seconds: step.forward, at: left },
    { kind: "backward", name: msg`backward`, seconds: step.backward, at: x(backward) },
    { kind: "wait", name: msg`exposed`, seconds: step.exposed, at: x(step.waits.at(-1)?.[0] ?? 0) },
  ].filter(({ seconds }) => seconds > 0);
  const labels = parts.map((part) => {
    const text = right - left > 420 ? `${formatter(part.name)} ${time(part.seconds)}` : formatter(part.name);
    return { ...part, text, width: text.length * LETTER + 30 };
  });
  let [from, rest] = [0, labels.reduce((sum, { width }) => sum + width, -8)];
  return labels.map(({ kind, text, at, width }) => {
    const start = Math.max(from, Math.min(at, right - rest));
    [from, rest] = [start + width, rest - width];
    return svg`<path class="step-${kind}" d=${box(start, 4, 10, 10)} /><text class=${kind === "wait" ? "wrong" : "faint"} x=${start + 15} y="13" font-size="12">${text}</text>`;
  });
}

function computeLane(lanes: Lanes): unknown {
  const { work, waits } = lanes.step;
  const passes = ["forward", "backward"].map((name) => work.filter(({ pass }) => pass === name).map(spanOf));
  // Gaps between many stretches would pass for waits.
  const ends = work.length > MOST_LEADERS ? new Set<number>() : undefined;
  const kinds = [...passes, waits];
  const [forward, backward, waiting] = isDense(lanes, work.length)
    ? columns(kinds, lanes.compute, true)
    : kinds.map((spans) => bars(spans, lanes.compute, ends));
  return svg`<path class="step-forward" d=${forward} /><path class="step-backward" d=${backward} />
    <path class="step-wait" d=${waiting} />`;
}

function networkLane(lanes: Lanes, lane: Lanes["network"][number]): unknown {
  const { x, top, height, transfers } = lane;
  const spans = transfers.map(spanOf);
  const parts = divided(spans, lanes.step.waits);
  const [hidden, exposed] =
    isDense(lanes, spans.length) || areHairlines(spans, lane)
      ? columns(parts, lane)
      : parts.map((part) => bars(part, lane, new Set(transfers.map(({ end }) => end))));
  const numbered = transfers.filter(
    ({ start, end, part, number }) =>
      part !== "embedding" && part !== "head" && x(end) - x(start) > 7 * String(number).length + 5,
  );
  return svg`<path class="step-hidden" d=${hidden} /><path class="step-exposed" d=${exposed} />
    ${numbered.map(({ start, end, number }) => svg`<text class="reversed strong" x=${(x(start) + x(end) - 1) / 2} y=${top + height / 2 + 4} font-size="11" text-anchor="middle">${number}</text>`)}`;
}

/** From the moment when each transfer is issued to the moment when it sets out. */
function leaders({ compute: { x, top, height }, network: [first] }: Lanes): unknown {
  if (!first || first.transfers.length > MOST_LEADERS) return nothing;
  const lines = first.transfers.map(
    ({ ready, start }) => `M${x(ready)} ${top + height}L${x(start)} ${first.top}`,
  );
  return svg`<path class="step-leader" d=${lines.join("")} />`;
}

export function timelinePicture(lanes: Lanes): unknown {
  const { left, right, bottom, span, compute, network } = lanes;
  const marks = multiples(roundStride(span, (right - left) / 56), 0, span).filter(
    (seconds) => compute.x(seconds) < right - 18,
  );
  const named = [{ ...compute, name: msg`Compute` }, ...network];
  return svg`<pattern id="step-hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path class="step-hatch-ground" d="M0 0h6v6h-6z" /><path class="step-exposed" d="M0 0h1.6v6h-1.6z" /></pattern>
    ${named.map(({ name, top, height }) => svg`<text class="faint" y=${top + height / 2 + 4} font-size="12">${name}</text>`)}
    ${network.map(({ top, height }) => svg`<path class="step-idle" d=${box(left, top, right - left, height)} />`)}
    ${key(lanes)}${computeLane(lanes)}${leaders(lanes)}${network.map((lane) => networkLane(lanes, lane))}
    <path class="baseline" d=${marks.map((seconds) => `M${compute.x(seconds)} ${bottom + 2}v4`).join("")} />
    ${marks.map((seconds) => svg`<text class="small" x=${compute.x(seconds)} y=${bottom + 18} text-anchor="middle">${seconds && time(seconds)}</text>`)}`;
}

/** The transfer that is nearest to a point, in the lane that is nearest. */
export function transferAt({ network }: Lanes, left: number, top: number): Transfer | undefined {
  const lane = network.findLast((each) => each.top - GAP / 2 <= top) ?? network[0];
  const distance = ({ start, end }: Transfer): number =>
    lane ? Math.max(lane.x(start) - left, left - lane.x(end)) : 0;
  return lane?.transfers.reduce<Transfer | undefined>(
    (nearest, each) => (nearest && distance(nearest) <= distance(each) ? nearest : each),
    undefined,
  );
}

export function transferOutline({ network }: Lanes, { group, start, end }: Transfer): unknown {
  const lane = network.find((each) => each.group === group);
  if (!lane) return nothing;
  const { x, top, height } = lane;
  return svg`<path class="step-selected" d=${box(x(start) - 1.5, top - 2, Math.max(4, x(end) - x(start) + 2), height + 4)} />`;
}
