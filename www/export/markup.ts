import { isTemplateResult } from "lit/directive-helpers.js";
import { nothing, type TemplateResult } from "lit/html.js";
import { type Formatter, wordsIn } from "../text/templates.js";

/** Text that stays text in HTML, XML and a site generator's templates. */
export function escaped(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: XML has no way to write these.
  const writable = text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
  const names: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return writable.replace(
    /[&<>"{\n\r\t]/g,
    (character) => names[character] ?? `&#${character.charCodeAt(0)};`,
  );
}

/** A picture's template as text, with no DOM, so that Node can export what the page draws. */
export function markup(value: unknown, formatter: Formatter): string {
  const inner = (each: unknown): string => markup(each, formatter);
  if (value === nothing || value === undefined || value === null) return "";
  if (Array.isArray(value)) return value.map(inner).join("");
  if (!isTemplateResult(value)) return escaped(formatter(wordsIn(value) ?? String(value)));
  const { strings, values } = value as TemplateResult;
  return strings
    .map((text, index) =>
      /\s[\w-]+=$/.test(text) ? `${text}"${inner(values[index])}"` : text + inner(values[index]),
    )
    .join("");
}
