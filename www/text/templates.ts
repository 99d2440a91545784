// Lit's template tags, in which a `Msg` is shown in the language of the element that draws it.
import { Directive, directive, type Part } from "lit/directive.js";
import * as lit from "lit/html.js";
import { english, isMsg, type Msg, type Words } from "../core/msg.js";

export { nothing, type SVGTemplateResult, type TemplateResult } from "lit/html.js";

/** Turns words into the text of one language. */
export type Formatter = (words: Words) => string;

const formatted = directive(
  class extends Directive {
    render(words: Msg): string {
      return english(words);
    }

    override update({ options }: Part, [words]: [Msg]): string {
      return ((options?.host as { formatter?: Formatter } | undefined)?.formatter ?? english)(words);
    }
  },
);

// Lit reads only its own fields of a directive's result, so the text can ride along for `wordsIn`.
const shown = (value: unknown): unknown =>
  isMsg(value) ? { ...formatted(value), words: value } : Array.isArray(value) ? value.map(shown) : value;

/** The text that a template's value stands for, if it is one. It is for writing a template out without Lit. */
export const wordsIn = (value: unknown): Msg | undefined =>
  isMsg(value) ? value : (value as { words?: Msg }).words;

export const html = (strings: TemplateStringsArray, ...values: unknown[]): lit.TemplateResult<1> =>
  lit.html(strings, ...values.map(shown));

export const svg = (strings: TemplateStringsArray, ...values: unknown[]): lit.SVGTemplateResult =>
  lit.svg(strings, ...values.map(shown));
