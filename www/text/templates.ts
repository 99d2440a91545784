// Lit's template tags, through which all text reaches the screen, and so the one place where it is translated.
import * as lit from "lit/html.js";
import { conventions } from "../conventions.js";

export { nothing, type SVGTemplateResult, type TemplateResult } from "lit/html.js";

function translating<Result>(tag: (strings: TemplateStringsArray, ...values: unknown[]) => Result) {
  return (strings: TemplateStringsArray, ...values: unknown[]): Result => {
    const [template, translated] = conventions.translator?.template(strings, values) ?? [strings, values];
    return tag(template, ...translated);
  };
}

export const html = translating(lit.html);
export const svg = translating(lit.svg);
