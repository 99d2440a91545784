// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are source code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { simple } from "acorn-walk";
import { root } from "../../scripts/lib/shell.js";
import {
  gatherCatalogue,
  imported,
  inPython,
  inRust,
  inTypeScript,
  sources,
  syntaxTree,
  TYPESCRIPT,
} from "../../scripts/lib/text.js";

const { msg, msgidOf, plural } = await imported("www/core/msg.ts");
const { formatterOf } = await imported("www/text/translator.ts");
const { RENAMED } = await imported("www/text/renamed.ts");
const catalogue = await gatherCatalogue();
const oldKeys = JSON.parse(readFileSync(join(root, "tests/data/text-version-1-keys.json"), "utf8"));

const formatter = (text, version, language = "de") =>
  formatterOf({ format: "allreduce-text", version, text }, language, "de.json");
const ranks = (count) => plural(count, "{0} rank", "{0} ranks");

/** Stands for a value. It is from the range of private use. */
const HOLE = "\ue000";
const TAG = /(<[a-z/](?:"[^"]*"|[^">])*>)/i;
const SPOKEN = /\s(?:aria-label|aria-valuetext|title|placeholder|label|alt)=("[^"]*"|\ue000)/g;
const NOT_WORDS = /&\w+;|https?:[^\s"]+/g;

/** The strings that an expression can plainly come to. */
function literalsOf(node) {
  if (node.type === "ConditionalExpression") return [node.consequent, node.alternate].flatMap(literalsOf);
  if (node.type === "LogicalExpression") return literalsOf(node.right);
  if (node.type === "ArrayExpression") return node.elements.flatMap(literalsOf);
  if (node.type === "TemplateLiteral") return node.quasis.map(({ value }) => value.cooked);
  return typeof node.value === "string" ? [node.value] : [];
}

/** The words that the html and svg templates of a module show, or have read out, without marking them. */
function unmarkedWords(code) {
  const shown = [];
  simple(syntaxTree(code), {
    TaggedTemplateExpression({ tag, quasi: { quasis, expressions } }) {
      if (tag.name !== "html" && tag.name !== "svg") return;
      const markup = quasis.map(({ value }) => value.cooked).join(HOLE);
      const take = (start, text) => {
        const first = markup.slice(0, start).split(HOLE).length - 1;
        const values = expressions.slice(first, first + text.split(HOLE).length - 1);
        shown.push(text, ...values.flatMap(literalsOf));
      };
      let start = 0;
      markup.split(TAG).forEach((part, index, parts) => {
        if (index % 2) for (const found of part.matchAll(SPOKEN)) take(start + found.index, found[1]);
        else if (!/^<(pre|code|style)\b/.test(parts[index - 1] ?? "")) take(start, part);
        start += part.length;
      });
    },
  });
  return shown.filter((text) => /\p{L}{2}/u.test(text.replace(NOT_WORDS, ""))).map((text) => text.trim());
}

test("no template of the page holds unmarked words", () => {
  const sample = 'html`<p class="card" title="Tip">Text<b id=${"id"}>${a ? "yes" : msg`no`}</b></p>`';
  assert.deepEqual(unmarkedWords(sample), ['"Tip"', "Text", "yes"]);
  const found = sources("www", TYPESCRIPT).flatMap(([path, code]) =>
    unmarkedWords(code).map((text) => `${path}: ${text}`),
  );
  assert.deepEqual(found, []);
});

test("the catalogue takes marked templates, and nothing else", () => {
  const script = 'f("Not marked", msg`Step ${a}\n  of ${plural(b, "{0} step", "{0} steps")}`); // msg`no`';
  assert.deepEqual(inTypeScript("a.ts", script, msgidOf), [
    { one: "{0} step", other: "{0} steps" },
    { other: "Step {0} of {1}" },
  ]);
  const rust = String.raw`/// msg!("no")
    fn f<'a>(c: &'a str) { g('"', "Not marked", msg!("a \"b\" \
      c\u{2212}{0}", static_msg!(r#"d "e""#)), plural!(h(1, "x")[0], "{0} f", "{0} fs", i)); }`;
  assert.deepEqual(inRust("a.rs", rust), [
    { other: 'a "b" c−{0}' },
    { other: 'd "e"' },
    { one: "{0} f", other: "{0} fs" },
  ]);
  const python = String.raw`def msg(template): """msg("no")"""  # msg("no")
    f(r"\"", errmsg("no"), msg(
        "a \"b\" "  # c
        'd\u2212{0}', msg("e's")))`;
  assert.deepEqual(inPython("a.py", python), [{ other: 'a "b" d−{0}' }, { other: "e's" }]);
  for (const call of ['msg(f"a")', 'msg("a" + b)', "msg(a)"])
    assert.throws(() => inPython("a.py", call), /a\.py: .*string literal/);
  assert.throws(() => inTypeScript("a.ts", "plural(n, one, other)", msgidOf), /a\.ts: .*string literals/);
});

test("the catalogue loads as a translation", () => {
  assert.deepEqual(catalogue.text["{0} ranks"], { one: "{0} rank", other: "{0} ranks" });
  assert.equal(formatterOf(catalogue, "en-GB", "en.json")(ranks(1)), "1 rank");
});

test("a plural has the forms of its language, and one that is left out is `other`", () => {
  const russian = formatter(
    { "{0} ranks": { one: "{0} ранг", few: "{0} ранга", other: "{0} рангов" } },
    2,
    "ru",
  );
  assert.deepEqual([1, 3, 11, 21].map(ranks).map(russian), ["1 ранг", "3 ранга", "11 рангов", "21 ранг"]);
  assert.equal(formatter({ "{0} ranks": "{0}ランク" }, 2, "ja")(ranks(1)), "1ランク");
  assert.equal(formatter({ "{0} ranks": "" }, 2, "de-aa-bb")(ranks(1)), "1 rank");
});

test("version 2 is looked up exactly, and never translates a name or a user's text", () => {
  const german = formatter({ Play: "Abspielen", "Saved {0}.": "{0} gesichert." }, 2);
  assert.deepEqual(
    [msg`Play`, msg`play`, msg`Play.`, "Play", msg`Saved ${"Play"}.`, msg`constructor`].map(german),
    ["Abspielen", "play", "Play.", "Play", "Play gesichert.", "constructor"],
  );
});

test("a bad file is an error that says what to correct", () => {
  const file = { format: "allreduce-text", version: 2, text: {} };
  for (const [bad, message] of [
    [null, /not in version 1 or 2/],
    [{ ...file, version: 3 }, /not in version 1 or 2/],
    [{ ...file, text: [] }, /not in version 1 or 2/],
    [{ ...file, text: { Play: 1 } }, /"Play" must be a text/],
    [{ ...file, text: { "{0} ranks": { one: "x" } } }, /"other"/],
    [{ ...file, text: { "{0} ranks": { several: "x", other: "y" } } }, /zero, one, two, few, many/],
    [{ ...file, text: { "Rank {0}": "Rang {1}" } }, /"Rank \{0\}" uses \{1\}/],
  ])
    assert.throws(() => formatterOf(bad, "de", "de.json"), { key: "language", message });
});

test("version 1 keeps its two plural forms, its tolerance, and the keys that led its errors", () => {
  const german = formatter(
    {
      "{0} rank": "{0} Rang",
      "{0} ranks": "{0} Ränge",
      "it ends.": "es endet.",
      Stage: "Bühne",
      late: "spät",
      Late: "Verspätet",
      "ranks: use {0}.": "ranks: nimm {0}.",
      "{0}: {1} is not {2}.": "{0}: kein {2} ist {1}.",
      "Not correct. {0}": "Falsch. {0}",
      Play: 7,
    },
    1,
  );
  for (const [words, expected] of [
    [ranks(1), "1 Rang"],
    [ranks(0), "0 Ränge"],
    [msg`It ends`, "Es endet"],
    [msg`stage.`, "Bühne."],
    [msg`Late`, "Verspätet"],
    [msg`use ${ranks(2)}.`, "nimm 2 Ränge."],
    [msg`${"a"} is not ${"b"}.`, "kein b ist a."],
    [msg`Not correct.`, "Falsch."],
    [msg`Play`, "Play"],
  ])
    assert.equal(german(words), expected);
});

test("a text of version 1 that has been split, or has gained a hole, is still translated", () => {
  const german = formatter(
    {
      "{0} is not known in {1}. Use any of: {2}.": "{0} ist in {1} unbekannt. Möglich sind: {2}.",
      "The schedule never ends, so it has no time.": "Der Plan endet nie.",
      "Before {0}, after": "Vorher {0}, nachher",
    },
    1,
  );
  assert.equal(
    german(msg`${"x"} is not known in ${"y"}. ${msg`Use any of: ${"a, b"}.`}`),
    "x ist in y unbekannt. Möglich sind: a, b.",
  );
  assert.equal(german(msg`The schedule never ends, so it has no time${": z"}.`), "Der Plan endet nie: z.");
  assert.equal(german(msg`${msg`Before`} ${"1 ms"}, after`), "Vorher 1 ms, nachher");
});

test("each renamed template leads from a key of version 1 to one of the catalogue, with its holes", () => {
  for (const [old, template, change] of RENAMED) {
    const forms = Object.values(catalogue.text).flatMap((entry) =>
      entry.one ? Object.values(entry) : entry,
    );
    assert.ok(oldKeys.includes(old), old);
    assert.ok(forms.includes(template), template);
    const moved =
      typeof change === "function"
        ? change(old)
        : old.replace(/\{(\d+)\}/g, (hole, index) => change?.[index] ?? hole);
    for (const hole of moved.match(/\{\d+\}/g) ?? [])
      assert.ok(template.includes(hole), `${template}: ${hole}`);
  }
});

test("a count has the commas that Intl gives it", () => {
  for (const count of [0, 1, 999, 1000, -1000, -999, 123456, 1234567, 2 ** 53 - 1, 2 ** 70, 1234.5])
    assert.equal(ranks(count).args[0].msgid, count.toLocaleString("en"));
});
