// The pattern of each algorithm on screen, with the clock moving across it.

import { guard } from "lit/directives/guard.js";
import { joined, msg } from "../../core/msg.js";
import type { Fate, Pattern } from "../../core/types.js";
import * as format from "../../format/index.js";
import { type AlgorithmResult, algorithmResultsOf } from "../../model/model.js";
import { secondsAt } from "../../model/race.js";
import { spotOf, traceKey } from "../../model/view-keys.js";
import { html, nothing, svg, type TemplateResult } from "../../text/templates.js";
import type { Size, ViewContext } from "../context.js";
import { ARRIVAL } from "../moment.js";
import { pointOf } from "../network/hit-test.js";
import type { Run } from "../run.js";
import { stillIfAsked } from "../still.js";
import { traceOf } from "../trace/parts.js";
import { focusPicture, toggleTrace } from "../trace/toggle.js";
import { waiting } from "../waiting.js";
import { pathOf, towards } from "../wires.js";
import { type Frame, frameOf, spotAt } from "./frame.js";
import { arrowPaths, lineOf, patternPicture, penOf, tracePicture } from "./picture.js";
import { patternTask, patternTiming } from "./task.js";
import { bundling, CONTENTS, FATES, spoken } from "./words.js";

/** More messages than this on their way at once are shown by the playhead alone. */
const MOST_DOTS = 128;

const frames = new WeakMap<Pattern, { frame: Frame; key: unknown[] }>();

function fitted(pattern: Pattern, size: Size, { formatter }: ViewContext, longest: number): Frame {
  const [known, key] = [frames.get(pattern), [size.width, size.height, formatter, longest]];
  if (known?.key.every((each, at) => each === key[at])) return known.frame;
  const frame = frameOf(pattern, size, formatter, longest);
  frames.set(pattern, { frame, key });
  return frame;
}

/** The step under way stands out, what is to come is veiled, and the messages travel along their arrows. */
function clockPicture(context: ViewContext, frame: Frame, run: Run | undefined, isTraced: boolean): unknown {
  const [{ pattern, area, cell, x }, { clock }] = [frame, stillIfAsked(context)];
  const { step, progress, isAtRest } = run?.racing ? run.position : clock;
  if (context.live || clock.step === 0) return nothing;
  const end = pattern.ends.at(-1) ?? 0;
  const share = pattern.model ? progress : Math.min(1, progress / ARRIVAL);
  const time = Math.min(
    end,
    run?.racing?.seconds ??
      (step > pattern.ends.length ? end : secondsAt(pattern.ends, { step, progress: share })),
  );
  if (time >= end && progress === 1) return nothing;
  const current = pattern.arrows.filter(({ span, ticks }) =>
    pattern.model ? span[0] < time && time <= span[1] : ticks[0] === step - 1 && ticks[1] === step - 1,
  );
  const lines =
    current.length > MOST_DOTS || isTraced || pattern.grain.steps > 1
      ? []
      : current.map((arrow) => lineOf(frame, arrow));
  const dots = (isAtRest ? [] : lines).map((line, at) => {
    const [start = 0, stop = 0] = current[at]?.span ?? [];
    const dot = towards(...line, (time - start) / (stop - start || 1));
    return pathOf([dot, dot]);
  });
  const { width, head } = penOf(frame);
  // The chunks that the step writes show once its messages have arrived.
  const edge = x(time) + (share === 1 ? cell.width / 2 + 1 : 0);
  return svg`${isTraced ? nothing : svg`<rect class="to-be" x=${edge} y=${area.y} width=${Math.max(0, area.x + area.width + 2 - edge)} height=${area.height} />`}
    ${arrowPaths(lines, "current", width * 1.3, head)}
    <path class="marker" d="M${edge} ${area.y - 2}v${area.height + 2}" />
    <path class="lane dots" stroke-width=${Math.min(8, 3 + width * 3)} d=${dots.join("")} />`;
}

function key(context: ViewContext, frame: Frame | undefined): TemplateResult {
  const { shows, change, clock } = context;
  const sample = (fate: Fate): unknown =>
    frame?.pattern.arrows.some((arrow) => arrow.fate === fate)
      ? html`<span><svg width="26" height="10" aria-hidden="true">${arrowPaths(
          [
            [
              [0, 5],
              [24, 5],
            ],
          ],
          `${fate} dashed`,
          1.7,
          7,
        )}</svg>${FATES[fate]}</span>`
      : nothing;
  const model = frame?.pattern.model;
  const remarks = frame
    ? [
        bundling(frame.pattern) ?? CONTENTS[frame.detail],
        model ? joined([format.TIME_NAMES[model], "."], "") : "",
      ]
    : [];
  const start = (event: Event): void => {
    focusPicture(event);
    change({ trace: traceKey({ participant: 0, chunk: 0, step: clock.step || clock.steps }) });
  };
  return html`<div class="view-bar">
    ${shows("legend") ? html`<p class="legend pattern-key">${guard([frame], () => (Object.keys(FATES) as Fate[]).map(sample))}<span>${joined(remarks, " ")}</span></p>` : nothing}
    ${shows("trace") && !context.live ? html`<button class="quiet" title=${msg`Or select a chunk in any picture`} @click=${start}>${msg`Trace a chunk`}</button>` : nothing}
  </div>`;
}

export function patternView(context: ViewContext, runs: Run[]): TemplateResult {
  const { model, settings, formatter } = context;
  const timing = patternTiming(context);
  const sides = algorithmResultsOf(model).map((algorithmResult, index) => {
    const size = context.sizeOf(`pattern-${index}`);
    const task = patternTask(algorithmResult, size, timing);
    const groupKey = model.compared ? undefined : [task.scenario, timing];
    const asked = size.height > 0 ? context.asyncTask(task, { groupKey, isHeavy: false }) : undefined;
    return {
      algorithmResult,
      size,
      asked,
      pattern: asked?.result ?? (asked?.error ? undefined : asked?.earlier),
    };
  });
  const longest = Math.max(...sides.map(({ pattern }) => pattern?.ends.at(-1) ?? 0));
  const shown = sides.map(({ pattern, size }) => pattern && fitted(pattern, size, context, longest));
  const side = (algorithmResult: AlgorithmResult, index: number): TemplateResult => {
    const [frame, isOwn, { title }] = [shown[index], index === 0, algorithmResult.algorithm];
    const trace = isOwn ? traceOf(context, timing) : undefined;
    const select = (event: MouseEvent): void => {
      if (!frame || !isOwn || context.live || !context.shows("trace")) return;
      toggleTrace(context, spotAt(frame, pointOf(event), trace?.spot.chunk));
    };
    const run = runs.find((each) => each.algorithmResult === algorithmResult);
    const label = guard([frame, context.clock.step], () =>
      frame ? formatter(spoken(frame.pattern, title, context.clock.step)) : formatter(msg`pattern`),
    );
    return html`<div class="stage pattern" data-measure="pattern-${index}">
      ${frame ? nothing : html`<div class="notice">${waiting(sides[index]?.asked, msg`Following the chunks`, Number.NaN)}</div>`}
      <svg class="picture" ?hidden=${!frame} ?data-pointable=${isOwn} role="img" tabindex="0" aria-label=${label} @click=${select}>
        ${guard([frame], () => frame && patternPicture(frame, formatter))}${guard([frame, trace], () => frame && trace && tracePicture(frame, trace))}
      </svg>
      <svg class="picture moving" aria-hidden="true">${frame && clockPicture(context, frame, run, Boolean(trace))}</svg>
    </div>`;
  };
  const pictures = model.compared
    ? html`<div class="sides">${algorithmResultsOf(model).map((each, index) => html`<div class="side"><p><strong>${each.algorithm.title}.</strong></p>${side(each, index)}</div>`)}</div>`
    : side(model, 0);
  return html`${pictures}${spotOf(settings) && !context.live ? nothing : key(context, shown[0])}`;
}
