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
  const start = text.slice(0, 200_000).replace(/\r\n?/g, "\n");
  // A docstring may have fences of its own.
  const code = unfenced(start.replace(/("""|''')[\s\S]*?\1/g, '""'));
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

/** A line of Python. `code` is as long as `text`, with comments blanked and `"` in place of strings. */
interface Line {
  text: string;
  code: string;
  /** Whether a statement can start on it: it continues no string, bracket or backslash. */
  isFresh: boolean;
  /** The language that it names, if it is a fence. */
  fence?: string;
}

/** A notebook's `%%writefile ring.py` or `!mpirun`. No statement starts so. */
const MAGIC = /^(\s*)(?:%%?[a-z]|![^=])/i;

function linesOf(python: string): Line[] {
  let [quote, depth, isContinued] = ["", 0, false];
  return python.split("\n").map((text) => {
    const isFresh = !quote && depth <= 0 && !isContinued;
    const fence = !quote && (isFresh || text.includes("`")) ? FENCE.exec(text)?.[1] : undefined;
    if (fence !== undefined) {
      [depth, isContinued] = [0, false];
      return { text: "", code: "", isFresh, fence };
    }
    const indent = isFresh ? MAGIC.exec(text)?.[1] : undefined;
    if (indent !== undefined) return { text: `${indent}%`, code: `${indent}%`, isFresh };
    let [code, isComment] = ["", false];
    for (const [token] of text.matchAll(/\\.?|"""|'''|["'#()[\]{}]|[^\\"'#()[\]{}]+/gs)) {
      isComment ||= !quote && token === "#";
      isContinued = !isComment && token === "\\";
      const isString = !isComment && (quote !== "" || /^["']/.test(token));
      code += isComment ? " ".repeat(token.length) : isString ? '"'.repeat(token.length) : token;
      if (isString) quote = !quote ? token : token.startsWith(quote) ? "" : quote;
      else if (!isComment) depth += "([{".includes(token) ? 1 : ")]}".includes(token) ? -1 : 0;
    }
    isContinued &&= text !== "";
    if (quote.length === 1 && !isContinued) quote = "";
    return { text, code, isFresh };
  });
}

/** Python without its comments and the contents of its strings. */
export function codeOf(python: string): string {
  return linesOf(python)
    .map(({ code }) => code)
    .join("\n");
}

/** A block's lines with plain spaces, without the indentation that all its statements share, and without magics. */
function tidied(block: Line[]): string[] {
  const plain = (text: string, code: string): string =>
    text.replace(/[\p{Zs}\u200b\ufeff]/gu, (space, at: number) =>
      code[at] !== space ? space : /\p{Zs}/u.test(space) ? " " : "",
    );
  const lines = block.map(({ text, code, isFresh }) => ({
    text: plain(text, code),
    start: isFresh ? plain(code, code).trim()[0] : undefined,
  }));
  const statements = lines.filter(({ start }) => start && start !== "%");
  const first = /^[ \t]*/.exec(statements[0]?.text ?? "")?.[0] ?? "";
  const shared = statements.every(({ text }) => text.startsWith(first)) ? first : "";
  return lines.map(({ text, start }) => {
    const own = text.startsWith(shared) ? text.slice(shared.length) : text;
    // An indented magic may be all that its block has.
    return start === "%" && own.trim() === "%" ? own.replace("%", own === "%" ? "" : "pass") : own;
  });
}

/** Python as people paste or save it. A valid program is left as it is, but for its line ends. */
export function pythonOf(text: string): string {
  // The tracer refuses it anyway, and reading it would take seconds.
  if (text.length > 2 ** 20) return text;
  const lines = linesOf(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  const fences = lines.flatMap(({ fence }, at) => (fence === undefined ? [] : at));
  const isNamed = (at: number): boolean => /^i?py/i.test(lines[at]?.fence ?? "");
  // A lone fence that opens nothing was copied by accident.
  if (fences.length < 2 && !fences.some(isNamed)) return tidied(lines).join("\n");
  const [kept, hasNamed] = [lines.map(() => ""), fences.some(isNamed)];
  for (const [index, at] of fences.entries()) {
    if (index % 2 === 1 || (lines[at]?.fence && !isNamed(at))) continue;
    const block = tidied(lines.slice(at + 1, fences[index + 1]));
    // Beside a block that is marked as Python, an unmarked one is often its output.
    if (isNamed(at) || !hasNamed || languageOf(block.join("\n")) === "python")
      for (const [offset, line] of block.entries()) kept[at + 1 + offset] = line;
  }
  return kept.join("\n");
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
