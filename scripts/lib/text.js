// Gathers all the text that the page can show, from its own source and the core's.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { buildSync, transformSync } from "esbuild";
import { root } from "./shell.js";

/** The command speaks English, and the rest of these write files or code. */
const UNSEEN =
  /^www\/(cli|text)\/|^www\/core\/types|\.d\.ts$|^src\/wasm\/|schedules\/(mpi|goal|trace|msccl\/write)|(icons|palette)\.ts$/;

/** @type {(folder: string, suffix: string) => string[]} */
const sources = (folder, suffix) =>
  readdirSync(join(root, folder), { recursive: true })
    .map((name) => `${folder}/${name}`.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(suffix) && !UNSEEN.test(path))
    .sort();

/** Whether it reads as words for people, rather than as a name, a selector or code. */
function isProse(/** @type {string} */ text) {
  const own = text.replace(/\{\d+\}/g, "0");
  const isCode =
    /^[.#[<(]\S|^\w+:\S|=>|\) \{|<\/|[a-z]\(0|\bvar\(|^[\w-]+(, [.\w:()-]+)+$|^\S*[a-z][A-Z]\S*$|[;"]\S*[;"]\S*[;"]/.test(
      own,
    );
  return !isCode && /\p{Ll}{2}/u.test(own) && /^\p{Lu}[\p{Ll}-]+$|\S \S|^[\p{L}-]+[.…:]$/u.test(own);
}

/** @type {(pieces: (string | number)[]) => string} */
function patternOf(pieces) {
  let next = 0;
  return pieces
    .map((piece) => (typeof piece === "string" ? piece : `{${next++}}`))
    .join("")
    .replace(/ *\n +| {2,}/g, " ")
    .trim();
}

/** @type {(noun: string) => string[]} */
const counted = (noun) => [`{0} ${noun}`, `{0} ${noun}s`];

/** @type {(path: string, runsOf: typeof import("../../www/text/runs.js").runsOf) => string[]} */
function inTypeScript(path, runsOf) {
  /** @type {string[]} */
  const found = [];
  /** The values of templates, and whether each is shown as text. */
  const shown = new Map();
  /** @type {(node: any, ancestors: any[], text: string) => void} */
  const add = (node, ancestors, text) => {
    const parent = ancestors.at(-2);
    const place = ancestors.findLast((each) => shown.has(each));
    const callee = parent.callee?.property?.name ?? parent.callee?.name;
    const isShownWord =
      shown.get(place) &&
      (parent.type === "ConditionalExpression" || place === node) &&
      /\p{Ll}{2}/u.test(text);
    if (callee === "counted") found.push(...counted(text));
    else if (
      !parent.source &&
      !["closest", "matches", "querySelector"].includes(callee) &&
      (isShownWord ||
        (isProse(text) && !(shown.get(place) === false && parent.type !== "Property" && !callee)))
    )
      found.push(text);
  };
  const tree = parse(
    transformSync(readFileSync(join(root, path), "utf8"), { loader: "ts", target: "es2022", charset: "utf8" })
      .code,
    { ecmaVersion: 2022, sourceType: "module" },
  );
  ancestor(tree, {
    TaggedTemplateExpression({ quasi: { quasis, expressions } }) {
      for (const { kind, pieces } of runsOf(quasis.map(({ value }) => value.cooked ?? "")).slots) {
        for (const piece of pieces)
          if (typeof piece === "number") shown.set(expressions[piece], kind !== "other");
        if (kind !== "other" && /\p{Ll}{2}/u.test(patternOf(pieces))) found.push(patternOf(pieces));
      }
    },
  });
  ancestor(tree, {
    Literal: (node, _, ancestors) =>
      typeof node.value === "string" && add(node, ancestors, node.value.trim()),
    TemplateLiteral(node, _, ancestors) {
      const pieces = node.quasis.flatMap(({ value, tail }) =>
        tail ? [value.cooked ?? ""] : [value.cooked ?? "", 0],
      );
      if (ancestors.at(-2)?.type !== "TaggedTemplateExpression") add(node, ancestors, patternOf(pieces));
    },
  });
  return found;
}

/** @param {string} path */
function inRust(path) {
  const code = readFileSync(join(root, path), "utf8");
  const tokens = [...code.matchAll(/\/\/.*|'(?:\\.|[^\\'])'|"((?:\\[\s\S]|[^"\\])*)"/g)].filter(
    ([, text]) => text !== undefined,
  );
  return tokens.flatMap(({ 1: raw = "", index }) => {
    const plain = raw.replace(/\\\n\s*/g, "").replace(/\\(["\\])/g, "$1");
    const text = patternOf(
      plain
        .split(/(\{\{|\}\}|\{[^{}]*\})/)
        .map((part, at) => (at % 2 === 0 ? part : /^(\{\{|\}\})$/.test(part) ? part.charAt(0) : 0)),
    );
    const before = code.slice(Math.max(0, index - 120), index);
    if (
      /counted\((?:[^()]|\([^()]*\))*, $|\(\w+, $/.test(before) &&
      /^[a-z ]+$/.test(text) &&
      code.includes("counted(")
    )
      return counted(text);
    const isName = /(Phase::new|Setting::new|named|mirrored|sequence)\(\s*$/.test(before) && text !== "";
    return isName || isProse(text) ? [text] : [];
  });
}

/** Words that reach the screen as the names of things, besides those of the panels. */
const NAMES = [
  "exchange",
  "waiting",
  "late",
  "start-up",
  "transfer",
  "contention",
  "combining",
  "allreduce",
  "switch",
  "log",
  "schedule",
  "program",
  "lesson",
  "challenge",
];

/** @param {string} path A module of the page's that needs no wasm. */
function imported(path) {
  const [built] = buildSync({
    entryPoints: [join(root, path)],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(built?.text ?? "")}`);
}

/** Writes the catalogue, in which each text stands for itself. */
export async function writeCatalogue() {
  const { runsOf } = await imported("www/text/runs.ts");
  const { PANELS } = await imported("www/model/view-keys.ts");
  const all = [
    ...PANELS,
    ...NAMES,
    ...sources("www", ".ts").flatMap((path) => inTypeScript(path, runsOf)),
    ...sources("src", ".rs").flatMap(inRust),
  ];
  const text = Object.fromEntries(all.map((english) => [english, english]));
  const file = { format: "allreduce-text", version: 1, text };
  writeFileSync(join(root, "course/text/en.json"), `${JSON.stringify(file, null, 1)}\n`);
}
