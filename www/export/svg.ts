// The page's pictures as files that stand alone, sized for a slide.

import { conventions, translated } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import type { Axis } from "../core/types.js";
import * as format from "../format/index.js";
import { captionAt, chartOf, type Model, takeOf } from "../model/model.js";
import pictureStyles from "../styles/pictures.css";
import { type SVGTemplateResult, svg } from "../text/templates.js";
import { chartPicture, type Overlays, plotOf } from "../views/cost/chart.js";
import { type Position, stagePicture } from "../views/stage/picture.js";
import { markup } from "./markup.js";

export const SLIDE = { width: 960, height: 540 };

export const MARGIN = 24;
const CAPTION_CHARACTERS = 110;

export type Palette = Record<string, string>;

export function file(title: string, palette: Palette, content: SVGTemplateResult): string {
  const { width, height } = SLIDE;
  const styles = pictureStyles.replace(/var\(--(\w+)\)/g, (_, name: string) => palette[name] ?? "none");
  const heading = svg`<title>${title}</title><rect width=${width} height=${height} fill=${palette.card} />
    <text class="strong" x=${MARGIN} y="34" font-size="18">${title}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif">
<style>${styles}</style>${markup([heading, content])}</svg>\n`;
}

export function stageSvg(model: Model, position: Position, palette: Palette): string {
  const take = takeOf(model);
  const { phase, text } = captionAt(model, position.step);
  const lines =
    translated(`${phase}: ${text}`).match(new RegExp(`\\S.{0,${CAPTION_CHARACTERS}}(?=\\s|$)`, "g")) ?? [];
  const size = { width: SLIDE.width - 2 * MARGIN, height: SLIDE.height - 116 };
  const title = `${model.algorithm.title} on ${format.counted(take.film.ranks, "rank")}, step ${position.step} of ${take.film.frames.length}`;
  return file(
    title,
    palette,
    svg`<g transform="translate(${MARGIN} 52)">${stagePicture(take, size, position, (_, draw) => draw())}</g>
    ${lines.map((line, index) => svg`<text x=${MARGIN} y=${SLIDE.height - 36 + index * 21} font-size="16">${line}</text>`)}`,
  );
}

export function chartSvg(model: Model, axis: Axis, overlays: Overlays, palette: Palette): string {
  const zoom = 1.4;
  const plot = plotOf(
    chartOf(model, axis),
    axis,
    {
      width: (SLIDE.width - 2 * MARGIN) / zoom,
      height: (SLIDE.height - 84) / zoom,
    },
    overlays,
  );
  if (!plot)
    throw new AllreduceError(
      "conflict",
      "Nothing in this scenario takes any time, so there is no curve to export.",
    );
  const { ranks, bytes, hardware } = model.cost;
  const measured = { time: "Time", busbw: "Bus bandwidth", ratio: "Ratio to the best" }[overlays.measure];
  const title =
    axis === "size"
      ? `${measured} by size, on ${format.counted(ranks, "rank")}`
      : `${measured} by ranks, for ${format.bytes(bytes)} each`;
  const { terms, link } = conventions.letters;
  const constants = `${terms[0]} = ${format.seconds(hardware.alpha)}, ${link} = ${format.link(hardware.bandwidth)}, combining ${format.seconds(hardware.gamma)}/B`;
  return file(
    title,
    palette,
    svg`<text class="faint" x=${MARGIN} y="55" font-size="14">Textbook model, topology ignored: ${constants}${overlays.marks ? `. ◇ Network model, on ${model.cost.topology}` : ""}</text>
    <g transform="translate(${MARGIN} 68) scale(${zoom})">${chartPicture(plot)}</g>`,
  );
}
