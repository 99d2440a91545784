// The pattern of each algorithm on screen, with the clock moving across it.

import { guard } from "lit/directives/guard.js";
import { joined, msg } from "../../core/msg.js";
import type { Pattern } from "../../core/types.js";
import * as format from "../../format/index.js";
import { type AlgorithmResult, algorithmResultsOf } from "../../model/model.js";
import { traceKey } from "../../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { Size, ViewContext } from "../context.js";
import { pointOf } from "../pointer.js";
import type { Run } from "../run.js";
import { stillIfAsked } from "../still.js";
import { traceOf } from "../trace/parts.js";
import { tracePicture } from "../trace/pattern.js";
import { focusPicture, isTracing, toggleTrace } from "../trace/toggle.js";
import { waiting } from "../waiting.js";
import { type Frame, frameOf, spotAt } from "./frame.js";
import { arrowKey, contentsKey, SAMPLE } from "./key.js";
import { arrowStyle, patternPicture } from "./picture.js";
import { clockPicture, livePicture } from "./progress.js";
import { patternTask, patternTiming } from "./task.js";
import { bundling, spoken } from "./words.js";

const frames = new WeakMap<Pattern, { frame: Frame; key: unknown[] }>();

function fitted(pattern: Pattern, size: Size, { formatter }: ViewContext, longest: number): Frame {
  const [known, key] = [frames.get(pattern), [size.width, size.height, formatter, longest]];
  if (known?.key.every((each, at) => each === key[at])) return known.frame;
  const frame = frameOf(pattern, size, formatter, longest);
  frames.set(pattern, { frame, key });
  return frame;
}

function key(context: ViewContext, frame: Frame | undefined): TemplateResult {
  const { shows, change, clock } = context;
  const model = frame?.pattern.model;
  const remarks = frame
    ? [
        bundling(frame.pattern) ?? contentsKey(frame),
        model ? joined([format.TIME_NAMES[model], "."], "") : "",
      ]
    : [];
  const start = (event: Event): void => {
    focusPicture(event);
    change({ trace: traceKey({ participant: 0, chunk: 0, step: clock.step }) });
  };
  return html`<div class="view-bar">
    ${shows("legend") ? html`<p class="legend pattern-key">${guard([frame], () => arrowKey(frame ? [frame] : []).map(([sample, meaning]) => html`<span><svg width=${SAMPLE.width} height=${SAMPLE.height} aria-hidden="true">${sample}</svg>${meaning}</span>`))}<span>${joined(remarks, " ")}</span></p>` : nothing}
    ${shows("trace") && !context.live ? html`<button class="quiet" title=${msg`Or select a chunk in any picture`} @click=${start}>${msg`Trace a chunk`}</button>` : nothing}
  </div>`;
}

export function patternView(context: ViewContext, runs: Run[]): TemplateResult {
  const { model, formatter } = context;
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
    const style = arrowStyle(trace, run);
    const label = guard([frame, context.clock.step], () =>
      frame ? formatter(spoken(frame.pattern, title, context.clock.step)) : formatter(msg`pattern`),
    );
    return html`<div class="stage pattern" data-measure="pattern-${index}">
      ${frame ? nothing : html`<div class="notice">${waiting(sides[index]?.asked, msg`Following the chunks`, Number.NaN)}</div>`}
      <svg class="picture" ?hidden=${!frame} ?data-pointable=${isOwn} role="img" tabindex="0" aria-label=${label} @click=${select}>
        ${guard([frame, style], () => frame && patternPicture(frame, formatter, style))}${guard([frame, trace], () => frame && trace && tracePicture(frame, trace))}
      </svg>
      <svg class="picture moving" aria-hidden="true">${frame && (run?.live ? livePicture(frame, run) : clockPicture(stillIfAsked(context).clock, frame, run, Boolean(trace)))}</svg>
    </div>`;
  };
  const pictures = model.compared
    ? html`<div class="sides">${algorithmResultsOf(model).map((each, index) => html`<div class="side"><p><strong>${each.algorithm.title}.</strong></p>${side(each, index)}</div>`)}</div>`
    : side(model, 0);
  return html`${pictures}${isTracing(context) || sides[0]?.asked?.error ? nothing : key(context, shown[0])}`;
}
