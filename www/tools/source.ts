// A program's text as people paste it. Every line keeps its number.
import { msg, type Words } from "../core/msg.js";

const FENCE = /^\s*(?:`{3,}|~{3,}) ?([\w-]{0,20})[\w\s-]{0,60}$/;

/** Without Markdown's fences, and without the prose and the other languages around them. */
function unfenced(text: string): string {
  const lines = text.split("\n");
  const fences = lines.flatMap((line, at) => (FENCE.test(line) ? at : []));
  const [first = 0] = fences;
  // A lone fence was copied by accident, and those after a comment has opened belong to the program.
  if (fences.length < 2 || lines.slice(0, first).some((line) => line.includes("/*")))
    return lines.map((line) => (FENCE.test(line) ? "" : line)).join("\n");
  let language: string | undefined;
  const kept = lines.map((line) => {
    const named = FENCE.exec(line)?.[1];
    if (named !== undefined) language = language === undefined ? named : undefined;
    const isCode = language !== undefined && !/^(te?xt|sh|bash|console|json|output)$/i.test(language);
    return named === undefined && isCode ? line : "";
  });
  return kept.join("\n");
}

/** The program as a plain script, in which whatever it exports is assigned to `module.exports`. */
export function scriptOf(program: string): string {
  const listed = (whole: string, names: string): string => {
    const own = /([\w$]+)\s+as\s+(?:default|allreduce)\b/.exec(names)?.[1];
    return `${own ? `module.exports = ${own};` : ""}${whole.replace(/[^\n]/g, "")}`;
  };
  return unfenced(program.replace(/^\ufeff?(#!.*)?/, ""))
    .replace(/^[ \t]*export\s*\{([\w$\s,]{0,500})\};?/gm, listed)
    .replace(/^[ \t]*export default (?=(?:async )?function +([\w$]+))/gm, "module.exports = $1; ")
    .replace(/^[ \t]*export default\b/gm, "module.exports =")
    .replace(/^[ \t]*export (?=async|function|const|let|var|class)/gm, "");
}

/** The text of a function that runs a script anew, with variables of its own, and gives its allreduce. */
export function loaderOf(script: string): string {
  const own = `(function(){${script}\n;return typeof allreduce=="function"&&allreduce})()`;
  const exported = "module.exports,module.exports?.allreduce,module.exports?.default";
  return `(function(){"use strict";const module={exports:{}},{exports}=module;return[${own},${exported}].find(each=>typeof each=="function")})`;
}

export const NOTHING_AWAITED = msg`allreduce only records a schedule, so nothing is awaited. Remove async, await and yield, and use comm.step for operations that happen together`;

/** Comments and strings of either language. One that is never closed runs to the end, so the search is linear. */
const PROSE =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|\/\*[\s\S]*?(?:\*\/|$)|`[^`]*`?|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|(?:#|\/\/).*/g;
const PYTHON_LINE =
  /^(?:(?:async )?def \w+ ?\(|from [\w.]+ import\b|import [\w.]+(?: as \w+)?(?:, ?[\w.]+)*$|(?:class|if|elif|else|for|while|with|try|except)\b.*:$|for [\w, ]{1,80} in \w+\(|\w+ = lambda\b)/;
const JAVASCRIPT_LINE =
  /^(?:(?:async )?function\b[ *]*[\w$]* ?\(|(?:const|let|var) [\w$[{]|export |module\.exports\b)|=>|\) ?\{$/;

/** The language that more of a text's lines of code can only be in, if there is one. */
export function languageOf(text: string): "python" | "javascript" | undefined {
  const code = unfenced(text.replace(/\r\n?/g, "\n").replace(/^\ufeff/, ""));
  const lines = code
    .replace(PROSE, (prose) => (/^["'`]/.test(prose) ? '""' : ""))
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim());
  const votes = (pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length;
  const [python, javascript] = [votes(PYTHON_LINE), votes(JAVASCRIPT_LINE)];
  if (python + javascript > 0) return python > javascript ? "python" : "javascript";
  return /^(#!.*python|# |"""|'''|(```|~~~) ?py)/i.test(text.trimStart().slice(0, 200))
    ? "python"
    : undefined;
}

/** Python as people paste or save it. */
export function pythonOf(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** Why a script does not parse, if it is written for somewhere else. `line` is where the parser gave up. */
export function whyNotParsed(script: string, line: number): Words | undefined {
  const there = script.split("\n")[line - 1] ?? "";
  const start = msg`Start with function allreduce(comm) { … }`;
  if (languageOf(script) === "python")
    return msg`this looks like Python, not JavaScript. Choose Python in the lab, or use the key python`;
  if (/^#include\b|\bMPI_Comm\b/m.test(script))
    return msg`this looks like C, and programs are JavaScript. ${start}`;
  if (/\b(await|yield)\b/.test(there)) return NOTHING_AWAITED;
  if (/^\s*import\b/.test(there))
    return msg`a program stands alone, so it can import nothing. Remove this line`;
  if (/[‘’“”–—−]/.test(there.replace(/\/\/.*/, "")))
    return msg`it has curly quotes or long dashes, as word processors make them. Type plain ones`;
  return undefined;
}
