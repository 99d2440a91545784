// Gathers the marked texts of the page and the core into the catalogue that translators start from.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "acorn";
import { simple } from "acorn-walk";
import { buildSync, transformSync } from "esbuild";
import { root } from "./shell.js";

/** @typedef {{ one?: string, other: string }} Template */
/** @typedef {typeof import("../../www/core/msg.js").msgidOf} MsgidOf */

/** @type {(folder: string, suffix: RegExp) => [path: string, code: string][]} */
export const sources = (folder, suffix) =>
  readdirSync(join(root, folder), { recursive: true })
    .map((name) => `${folder}/${name}`.replaceAll("\\", "/"))
    .filter((path) => suffix.test(path))
    .sort()
    .map((path) => [path, readFileSync(join(root, path), "utf8")]);

export const TYPESCRIPT = /(?<!\.d)\.ts$/;

/** @param {string} code TypeScript. */
export function syntaxTree(code) {
  const plain = transformSync(code, { loader: "ts", target: "es2022", charset: "utf8" }).code;
  return parse(plain, { ecmaVersion: 2022, sourceType: "module" });
}

/** @param {string} path A module of the page's that needs no wasm. */
export function imported(path) {
  const [built] = buildSync({
    entryPoints: [join(root, path)],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(built?.text ?? "")}`);
}

/** @type {(path: string, one: unknown, other: unknown) => Template} */
function pluralOf(path, one, other) {
  if (typeof one === "string" && typeof other === "string") return { one, other };
  throw new Error(`${path}: the two templates of a plural must be string literals.`);
}

/** @type {(path: string, code: string, msgidOf: MsgidOf) => Template[]} */
export function inTypeScript(path, code, msgidOf) {
  /** @type {Template[]} */
  const found = [];
  simple(syntaxTree(code), {
    TaggedTemplateExpression({ tag, quasi }) {
      if (tag.type === "Identifier" && tag.name === "msg")
        found.push({ other: msgidOf(quasi.quasis.map(({ value }) => value.cooked ?? "")) });
    },
    CallExpression({ callee, arguments: given }) {
      const [, one, other] = given.map((node) => node.type === "Literal" && node.value);
      if (callee.type === "Identifier" && callee.name === "plural") found.push(pluralOf(path, one, other));
    },
  });
  return found;
}

/** Comments, characters, raw strings, strings, the start of a macro call, and what parts arguments. */
const RUST_TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|[^\\'])'|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|\b\w+!\(|\$\w+|[()[\]{},]/g;

/** @type {Record<string, string>} */
const ESCAPES = { n: "\n", r: "\r", t: "\t", 0: "\0" };

/** @type {(escape: string, wide?: string, narrow?: string, letter?: string) => string} */
function unescaped(_, wide, narrow, letter = "") {
  const digits = wide ?? narrow;
  return digits ? String.fromCodePoint(Number.parseInt(digits, 16)) : (ESCAPES[letter] ?? letter);
}

/** The value of a token that is a string literal. */
function rustString(token = "") {
  if (!token.startsWith('"')) return /^r(#*)"([\s\S]*)"\1$/.exec(token)?.[2];
  return token.slice(1, -1).replace(/\\(?:\r?\n\s*|u\{(\w+)\}|x(\w\w)|(.))/g, unescaped);
}

/** @type {(path: string, code: string) => Template[]} */
export function inRust(path, code) {
  const tokens = (code.match(RUST_TOKEN) ?? []).filter((token) => !token.startsWith("/"));
  return tokens.flatMap((token, start) => {
    if (["msg!(", "static_msg!(", "description!("].includes(token)) {
      const other = rustString(tokens[start + 1]);
      if (other === undefined)
        throw new Error(`${path}: the template of ${token}…) must be a string literal.`);
      return [{ other }];
    }
    if (token !== "plural!(") return [];
    // The templates follow the count, which is any expression.
    let at = start + 1;
    for (let depth = 0; at < tokens.length && (depth > 0 || tokens[at] !== ","); at++)
      depth += Number(/[([{]$/.test(tokens[at] ?? "")) - Number(/^[)\]}]$/.test(tokens[at] ?? ""));
    return [pluralOf(path, rustString(tokens[at + 1]), rustString(tokens[at + 3]))];
  });
}

/** Comments, strings with their prefixes, the start of a call or definition of `msg`, and anything else. */
const PYTHON_TOKEN = /#.*|\w*("""|'''|"|')(?:\\[\s\S]|[^\\])*?\1|\bdef\s+msg\(|\bmsg\(|\w+|\S/g;

/** The value of a token that is a string literal without a prefix. */
function pythonString(token = "") {
  return /^("""|'''|"|')([\s\S]*)\1$/
    .exec(token)?.[2]
    ?.replace(/\\(?:\r?\n|u(\w{4})|x(\w\w)|(.))/g, unescaped);
}

/** @type {(path: string, code: string) => Template[]} */
export function inPython(path, code) {
  const tokens = (code.match(PYTHON_TOKEN) ?? []).filter((token) => !token.startsWith("#"));
  return tokens.flatMap((token, start) => {
    if (token !== "msg(") return [];
    // Adjacent literals are one.
    const literals = [];
    let at = start + 1;
    for (; pythonString(tokens[at]) !== undefined; at++) literals.push(pythonString(tokens[at]));
    if (literals.length === 0 || !/^[,)]$/.test(tokens[at] ?? ""))
      throw new Error(`${path}: the template of msg(…) must be a string literal.`);
    return [{ other: literals.join("") }];
  });
}

/** Every marked text, standing for itself. A plural has its English forms. */
export async function gatherCatalogue() {
  const { msgidOf } = await imported("www/core/msg.ts");
  const templates = [
    ...sources("www", TYPESCRIPT).flatMap(([path, code]) => inTypeScript(path, code, msgidOf)),
    ...sources("src", /\.rs$/).flatMap(([path, code]) => inRust(path, code)),
    ...sources("www/python", /\.py$/).flatMap(([path, code]) => inPython(path, code)),
  ];
  /** @type {Map<string, string | Template>} */
  const entries = new Map();
  for (const { one, other } of templates)
    entries.set(other, one === undefined ? (entries.get(other) ?? other) : { one, other });
  return { format: "allreduce-text", version: 2, text: Object.fromEntries(entries) };
}

export async function writeCatalogue() {
  writeFileSync(join(root, "course/text/en.json"), `${JSON.stringify(await gatherCatalogue(), null, 1)}\n`);
}
