// The pattern as a slide or a figure for print: the whole run, with no clock on it.

import { joined, msg, stopped } from "../core/msg.js";
import { collectiveWord } from "../format/collectives.js";
import * as format from "../format/index.js";
import { algorithmResultsOf } from "../model/model.js";
import { nothing, svg } from "../text/templates.js";
import { type Frame, frameOf, LETTER } from "../views/pattern/frame.js";
import { arrowKey, contentsKey, SAMPLE } from "../views/pattern/key.js";
import { arrowStyle, patternPicture } from "../views/pattern/picture.js";
import { livePicture } from "../views/pattern/progress.js";
import { patternTask, patternTiming } from "../views/pattern/task.js";
import { bundling, sizeOf } from "../views/pattern/words.js";
import { runsOf, type Scene } from "../views/run.js";
import { traceRemark } from "../views/trace/bar.js";
import { tracePicture } from "../views/trace/pattern.js";
import { inTools } from "../workers/prepare.js";
import { exportedTrace, nameOf, sideBySide } from "./stage.js";
import { type Appearance, MARGIN, SLIDE, slide } from "./svg.js";

const [KEY_HEIGHT, HEADING] = [22, 34];

function key(frames: Frame[], isTraced: boolean, y: number, { formatter }: Appearance): unknown {
  let x = 0;
  const entries = arrowKey(frames, isTraced).map(([sample, meaning]) => {
    const [left, text] = [x, formatter(meaning)];
    x += SAMPLE.width + 22 + text.length * LETTER;
    return svg`<g transform="translate(${left} ${y - SAMPLE.height + 1})">${sample}</g><text class="small" x=${left + SAMPLE.width + 5} y=${y}>${text}</text>`;
  });
  return svg`${entries}<text class="small" x=${x} y=${y}>${frames[0] && contentsKey(frames[0])}</text>`;
}

/** Asks for the patterns, and gives the function that draws them. */
export async function preparePattern(
  scene: Scene,
  appearance: Appearance,
  signal?: AbortSignal,
): Promise<() => string> {
  const [{ model }, timing] = [scene, patternTiming(scene)];
  const results = algorithmResultsOf(model);
  const width = (SLIDE.width - MARGIN) / results.length - MARGIN;
  const room = { width, height: SLIDE.height - 140 };
  const patterns = await Promise.all(results.map((each) => inTools(patternTask(each, room, timing), signal)));
  const trace = await exportedTrace(scene, signal, timing);
  const [run] = scene.live ? runsOf(scene) : [];
  const longest = Math.max(...patterns.map(({ ends }) => ends.at(-1) ?? 0));
  return () => {
    const sizes = patterns.map((pattern) =>
      pattern.model
        ? msg`${sizeOf(pattern)}, ${format.seconds(pattern.ends.at(-1) ?? 0)} in the ${format.MODEL_WORDS[pattern.model]} model`
        : sizeOf(pattern),
    );
    const remarks = [
      model.compared ? undefined : stopped(sizes[0] ?? ""),
      run?.error?.words,
      patterns.map(bundling).find(Boolean),
      trace && traceRemark(trace, patterns[0]?.helpers ?? []),
    ].flatMap((remark) => remark ?? []);
    const names = results.map(nameOf);
    return slide(
      joined([sideBySide(names), collectiveWord(model.cost.collective)], ": "),
      remarks,
      appearance,
      ({ height }) => {
        const top = model.compared ? HEADING : 0;
        const frames = patterns.map((pattern) =>
          frameOf(pattern, { width, height: height - KEY_HEIGHT - top }, appearance.formatter, longest),
        );
        const side = (frame: Frame, index: number): unknown => {
          const own = index === 0 ? trace : undefined;
          const heading = svg`<text class="strong" y="-30" font-size="14">${names[index]}</text><text class="small" y="-14">${sizes[index]}</text>`;
          return svg`<g transform="translate(${index * (width + MARGIN)} ${top})">${top ? heading : nothing}${patternPicture(frame, appearance.formatter, arrowStyle(own, run))}
            ${own ? tracePicture(frame, own) : nothing}${run ? livePicture(frame, run) : nothing}</g>`;
        };
        return [frames.map(side), key(frames, Boolean(trace), height, appearance)];
      },
    );
  };
}
