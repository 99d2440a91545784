// The page's pictures as files that stand alone, sized for a slide.

import type { Words } from "../core/msg.js";
import hardwareStyles from "../styles/hardware.css";
import patternStyles from "../styles/pattern.css";
import pictureStyles from "../styles/pictures.css";
import type { Formatter } from "../text/templates.js";
import { type SVGTemplateResult, svg } from "../text/templates.js";
import type { Figure, Size } from "../views/context.js";
import { markup } from "./markup.js";

export const SLIDE = { width: 960, height: 540 };

export const MARGIN = 24;

/** The average advance of a letter, as a share of the font size. */
const LETTER = 0.515;

/** The colours and the language of a picture. */
export interface Appearance {
  palette: Record<string, string>;
  formatter: Formatter;
}

/** Styles with the palette's colours in place of its names. */
export function coloured(styles: string, palette: Appearance["palette"]): string {
  return styles.replace(/var\(--(\w+)\)/g, (_, name: string) => palette[name] ?? "none");
}

export function file(
  title: Words,
  { palette, formatter }: Appearance,
  content: SVGTemplateResult,
  ownStyles = "",
): string {
  const { width, height } = SLIDE;
  const styles = coloured(pictureStyles + hardwareStyles + patternStyles + ownStyles, palette);
  const heading = svg`<title>${title}</title><rect width=${width} height=${height} fill=${palette.card} />
    <text class="strong" x=${MARGIN} y="34" font-size="18">${title}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif">
<style>${styles}</style>${markup([heading, content], formatter)}</svg>\n`;
}

/** Sentences as lines that fit a width. SVG does not wrap text itself. */
export function wrapped(sentences: string[], width: number, font: number): string[] {
  const letters = Math.floor(width / (font * LETTER));
  const line = new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S{${letters}}`, "g");
  return sentences.join(" ").match(line) ?? [];
}

export function textLines(
  lines: string[],
  x: number,
  y: number,
  font: number,
  pitch: number,
  tone = "",
): unknown {
  return lines.map(
    (line, row) => svg`<text class=${tone} x=${x} y=${y + row * pitch} font-size=${font}>${line}</text>`,
  );
}

/** A title, remarks beneath it, and a picture in the room that is left. */
export function slide(
  title: Words,
  remarks: Words[],
  appearance: Appearance,
  draw: (size: Size) => unknown,
  ownStyles = "",
): string {
  const [width, pitch] = [SLIDE.width - 2 * MARGIN, 18];
  const lines = wrapped(remarks.map(appearance.formatter), width, 14);
  const top = 50 + pitch * Math.max(1, lines.length);
  return file(
    title,
    appearance,
    svg`${textLines(lines, MARGIN, 55, 14, pitch, "faint")}<g transform="translate(${MARGIN} ${top})">${draw({ width, height: SLIDE.height - top - MARGIN })}</g>`,
    ownStyles,
  );
}

export function figureSvg({ title, caption, draw, styles }: Figure, appearance: Appearance): string {
  return slide(title, [caption], appearance, draw, styles);
}
