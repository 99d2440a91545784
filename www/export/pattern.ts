// The pattern as a slide or a figure for print: the whole run, with no clock on it.

import { joined, msg, type Words } from "../core/msg.js";
import type { Fate, Pattern } from "../core/types.js";
import { collectiveWord } from "../format/collectives.js";
import * as format from "../format/index.js";
import { algorithmResultsOf, pipelineNote } from "../model/model.js";
import { nothing, svg } from "../text/templates.js";
import { frameOf, LETTER } from "../views/pattern/frame.js";
import { arrowPaths, patternPicture, tracePicture } from "../views/pattern/picture.js";
import { patternTask, patternTiming } from "../views/pattern/task.js";
import { bundling, CONTENTS, FATES, sizeOf } from "../views/pattern/words.js";
import type { Scene } from "../views/run.js";
import { traceRemark } from "../views/trace/bar.js";
import { traceTask } from "../views/trace/parts.js";
import { inTools } from "../workers/prepare.js";
import { sideBySide } from "./stage.js";
import { type Appearance, MARGIN, SLIDE, slide } from "./svg.js";

const KEY_HEIGHT = 22;

function key(patterns: Pattern[], contents: Words, y: number, { formatter }: Appearance): unknown {
  let x = 0;
  const entry = (fate: Fate): unknown => {
    if (!patterns.some(({ arrows }) => arrows.some((arrow) => arrow.fate === fate))) return nothing;
    const [left, text] = [x, formatter(FATES[fate])];
    x += 48 + text.length * LETTER;
    return svg`${arrowPaths(
      [
        [
          [left, y - 4],
          [left + 26, y - 4],
        ],
      ],
      `${fate} dashed`,
      1.7,
      7,
    )}<text class="small" x=${left + 32} y=${y}>${text}</text>`;
  };
  return svg`${(Object.keys(FATES) as Fate[]).map(entry)}<text class="small" x=${x} y=${y}>${contents}</text>`;
}

/** Asks for the patterns, and gives the function that draws them. */
export async function preparePattern(
  scene: Scene,
  appearance: Appearance,
  signal?: AbortSignal,
): Promise<() => string> {
  const [{ model, settings }, timing] = [scene, patternTiming(scene)];
  const results = algorithmResultsOf(model);
  const width = (SLIDE.width - MARGIN) / results.length - MARGIN;
  const room = { width, height: SLIDE.height - 140 };
  const patterns = await Promise.all(results.map((each) => inTools(patternTask(each, room, timing), signal)));
  const asked = traceTask(model, settings, timing);
  const trace = asked && (await inTools(asked, signal));
  const longest = Math.max(...patterns.map(({ ends }) => ends.at(-1) ?? 0));
  return () => {
    const sizes = patterns.map((pattern) =>
      pattern.model
        ? msg`${sizeOf(pattern)}, ${format.seconds(pattern.ends.at(-1) ?? 0)} in the ${format.MODEL_WORDS[pattern.model]} model`
        : sizeOf(pattern),
    );
    const remarks = [
      joined([joined(sizes, "; "), "."], ""),
      patterns.map(bundling).find(Boolean),
      pipelineNote(model),
      trace && traceRemark(trace, patterns[0]?.helpers ?? []),
    ].flatMap((remark) => remark ?? []);
    return slide(
      joined(
        [sideBySide(results.map(({ algorithm }) => algorithm.title)), collectiveWord(model.cost.collective)],
        ": ",
      ),
      remarks,
      appearance,
      ({ height }) => {
        const frames = patterns.map((pattern) =>
          frameOf(pattern, { width, height: height - KEY_HEIGHT }, appearance.formatter, longest),
        );
        return [
          frames.map(
            (frame, index) =>
              svg`<g transform="translate(${index * (width + MARGIN)} 0)">${patternPicture(frame, appearance.formatter)}${trace && index === 0 ? tracePicture(frame, trace) : nothing}</g>`,
          ),
          key(patterns, CONTENTS[frames[0]?.detail ?? "band"], height, appearance),
        ];
      },
    );
  };
}
