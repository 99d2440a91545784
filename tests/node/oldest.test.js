// Nothing in the page is too new for the oldest browsers. The bundler sees to JavaScript's syntax.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import binaryen from "binaryen";
import { styleSheet } from "../../scripts/lib/bundle.js";
import { OLDEST } from "../../scripts/lib/oldest.js";
import { pythonImage } from "../../scripts/lib/python.js";
import { root } from "../../scripts/lib/shell.js";
import { QUICKJS } from "../../scripts/lib/wasm.js";
import { isOldWasm, newInCss, newInMarkup, newInScript, newInTypeScript } from "../support/compatibility.js";
import { folderOf } from "../support/folders.js";
import { SOAK_ONLY } from "../support/soak.js";
import { source } from "../support/source.js";

/** What the page uses, and does as well without. */
const HARMLESS = [
  // The report prints with the browser's own margins.
  /^css\.at-rules\.page$/,
  // Lines break as usual.
  /^css\.properties\.text-wrap$/,
  // Other fonts follow it.
  /\.ui-monospace$/,
  // Each engine has its own name.
  /^css\.selectors\.-(webkit-slider|moz-range)-thumb$/,
  // These are for a mouse alone, or for a touch screen alone.
  /^css\.properties\.(cursor\..*|resize)$|\.(wheel_event|touchmove_event|autocapitalize)$/,
];

/** What is asked for before it is used: by our xz reader, by wasm-bindgen and QuickJS, and the rest by CodeMirror. */
const DETECTED = /\.(fromBase64|Symbol\.dispose|getComposedRanges|(request|cancel)IdleCallback)$/;

const read = (path) => readFileSync(join(root, path), "utf8");
const filesIn = (folder, pattern) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);
const each = (files, find) => files.flatMap((file) => find(file).map((feature) => [file, feature]));

function assertNone(found, allowed = HARMLESS) {
  const harmful = found.filter(([, feature]) => !allowed.some((pattern) => pattern.test(feature)));
  assert.deepEqual([...new Set(harmful.map((pair) => pair.join(": ")))], []);
}

test("the manual names the oldest browsers", () => {
  const { safari, chrome, firefox } = OLDEST;
  assert.match(read("docs/embedding.md"), new RegExp(`Safari ${safari} .* ${chrome}, or Firefox ${firefox}`));
});

test("the styles are old enough", async () => {
  assertNone(each(filesIn("www", /\.css$/), (file) => newInCss(styleSheet(join(root, file)))));
  assert.deepEqual(newInCss((await source("www/styles/palette.ts")).PALETTE_CSS), []);
  assert.deepEqual(newInCss(/<style>(.*)<\/style>/s.exec(read("index.html"))[1]), []);
  assert.deepEqual(
    newInCss(`@starting-style { a:popover-open { field-sizing: content; user-select: none; & b { top: 1cap } } }
      a { --a: light-dark(red, blue); color: rgb(from red r g b); text-decoration: underline dotted }`),
    [
      "css.at-rules.starting-style",
      "css.selectors.popover-open",
      "css.properties.field-sizing",
      "css.properties.user-select",
      "css.selectors.nesting",
      "css.selectors.nesting",
      "css.types.length.cap",
      "css.types.color.light-dark",
      "css.types.color.rgb.relative_syntax",
      "css.properties.text-decoration.dotted",
    ],
  );
});

test("the markup is old enough", () => {
  assertNone(each(["index.html", ...filesIn("www", /\.ts$/)], (file) => newInMarkup(read(file))));
  assert.deepEqual(newInMarkup('<search popover><details name="a" @scrollend=a>'), [
    "html.elements.search",
    "html.global_attributes.popover",
    "html.elements.details.name",
    "api.Element.scrollend_event",
  ]);
});

test("the front end calls nothing too new", (context) => {
  const isForBrowsers = (file) => /\/www\/(?!cli\/)/.test(file);
  assertNone(newInTypeScript(join(root, "tsconfig.json"), isForBrowsers));
  const folder = folderOf(context, {
    "tsconfig.json": '{ "compilerOptions": { "lib": ["esnext", "dom"] } }',
    "new.ts": `URL.canParse(""); Object.groupBy([], String); new Set().union(new Set()); [1].values().map(String);
    document.querySelector("p")?.checkVisibility(); requestIdleCallback(() => {}); new Highlight();
    new Response().json(); [1].map(String); ({ union: 1 }).union;`,
  });
  assert.deepEqual(
    newInTypeScript(join(folder, "tsconfig.json"), (file) => file.endsWith("/new.ts")).map(
      ([, name]) => name,
    ),
    [
      "api.URL.canParse_static",
      "javascript.builtins.Object.groupBy",
      "javascript.builtins.Set.union",
      "javascript.builtins.Iterator.map",
      "api.Element.checkVisibility",
      "api.Window.requestIdleCallback",
      "api.Highlight",
    ],
  );
});

test("nor do the libraries in its scripts", () => {
  const scripts = filesIn("dist", /^(api|allreduce-playground(?!-python-\d).*)\.js$/);
  const withoutWasm = (file) => read(file).replace(/[\w+/]{100,}/g, "");
  assertNone(
    each(scripts, (file) => newInScript(withoutWasm(file))),
    [DETECTED],
  );
  assert.deepEqual(
    newInScript("Promise.withResolvers();new Highlight;a.checkVisibility();a.toSorted()").sort(),
    ["api.Element.checkVisibility", "api.Highlight", "javascript.builtins.Promise.withResolvers"],
  );
});

test("the wasm is old enough", () => {
  for (const file of ["pkg/core.wasm", "pkg/tools.wasm", QUICKJS])
    assert.ok(isOldWasm(readFileSync(join(root, file))), file);
  assert.ok(!isOldWasm(binaryen.parseText("(module (func $again (return_call $again)))").emitBinary()));
});

test("so is Python's", SOAK_ONLY, async () => {
  const { pieces } = await pythonImage();
  const image = Buffer.concat(pieces.map((piece) => gunzipSync(Buffer.from(piece, "base64"))));
  let at = image.indexOf("\n") + 1;
  for (const [index, { bytes }] of JSON.parse(image.subarray(0, at)).modules.entries()) {
    assert.ok(isOldWasm(image.subarray(at, at + bytes)), `module ${index}`);
    at += bytes;
  }
});
