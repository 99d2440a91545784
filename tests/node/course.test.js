import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Lexer } from "marked";
import { cost, exportAs } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";
import { examples } from "../support/manual.js";
import { source } from "../support/source.js";

const folder = join(root, "course/lessons");
const checked = (text) => allreduce(["lesson", "-"], { input: text });
const key = (...args) => JSON.parse(allreduce(["key", ...args, "--json"]).stdout);

test("every lesson asks for a prediction, and has no quantity that the core did not work out", () => {
  assert.ok(readdirSync(folder).length >= 10);
  for (const name of readdirSync(folder)) {
    const body = readFileSync(join(folder, name), "utf8").replace(/^---\n.*?\n---\n/s, "");
    assert.ok(body.includes("```predict") && body.includes("```figure"), name);
    const prose = body.replace(/```figure.*?```/gs, "").replace(/\{\{.*?\}\}/g, "");
    assert.doesNotMatch(prose, /\d ?(%|×|[mµn]?s\b|[kKMG]i?B|steps|messages|times)/, name);
  }
});

test("an instructor's lesson gets its numbers from the core, or a message that names the mistake", async () => {
  const [own] = examples("md").filter((text) => text.includes("```predict"));
  const { seconds } = await cost({ ranks: 6, bytes: "1MB", algorithm: "binomial" });
  assert.ok(checked(own).stdout.includes(`${Number((seconds * 1e6).toPrecision(3))} µs`));
  for (const [from, to, said] of [
    ["{{tree.cost.seconds}}", "{{tree.cost.secs}}", /has no secs\. It has: .*seconds/],
    ["{{tree.cost.seconds}}", "{{oak.cost.seconds}}", /does not start with the name of a case/],
    ["ranks: 6", "ranks: 0", /in the case \w+, ranks/],
    ["case: ring", "lesson: ring", /"lesson" is not known/],
    ["least:", "choices:", /needs a question/],
  ]) {
    const { status, stderr } = checked(own.replace(from, to));
    assert.equal(status, 2);
    assert.match(stderr, said);
  }
});

test("arithmetic has the usual precedence, units and functions, and names each mistake", async () => {
  const [{ parserFor, evaluate }, { english }] = await Promise.all(
    ["lessons/arithmetic", "core/msg"].map((path) => source(`www/${path}.ts`)),
  );
  const names = new Map(Object.entries({ P: 8, "two-level.cost.x": 6, "a.list": [1, 2], "a.text": "ring" }));
  const refuse = (why) => new Error(english(why));
  const worked = async (text) =>
    (
      await evaluate(
        parserFor(["two-level"])(text, refuse),
        async (name) => ({ value: names.get(name) }),
        refuse,
      )
    ).value;
  for (const [text, value] of [
    ["1 + 2 * 3 - 8 / 4 / 2", 6],
    ["2 × (P − 1) ÷ P", 1.75],
    ["P-two-level.cost.x-1", 1],
    ["-2^2 + 2 ** 3 ^ 2 + (-2)^2 * 2^-1", 510],
    ["- -3 * -0", 0],
    ["ceil(log2(P + 1)) + floor(0.3 / 0.1) + sqrt(abs(-16))", 11],
    ["max(1, min(P, 5)) + sum(a.list, .5)", 8.5],
    ["5 µs", 5e-6],
    ["50MB / 25GB/s / 1ms", 2],
    ["400Gb/s / 1GB/s + 1MiB/1KiB", 1074],
    ["40% * 1e3T / 1 TFLOP/s", 400],
    ["1GB * 2ns/B", 2],
  ])
    assert.equal(await worked(text), value, text);
  for (const [text, said] of [
    ["", /has no number/],
    ["1 +", /"1 \+" is not complete/],
    ["2 ^", /is not complete/],
    ["(1 + 2", /bracket without its partner/],
    ["2(P - 1)", /needs one operator/],
    ["1,000", /Write 1,000 as 1000/],
    ["5 parsecs", /"parsecs" is not a unit/],
    ["P > 1", /has ">"/],
    ["a.list[0]", /has "\["/],
    ["constructor(1)", /"constructor" is not a function\. Use one of: .*log2/],
    ["sqrt(1, 2)", /sqrt takes one number/],
    ["min()", /min takes one or more/],
    ["1 / (P - 8)", /"1 \/ 0" has no finite value/],
    ["9^9^9", /no finite value/],
    ["a.list * 2", /"a.list" is a list/],
    ["a.text + 1", /"a.text" is not a number/],
    ["(".repeat(5000), /too long/],
  ])
    await assert.rejects(worked(text), said, text);
  assert.equal(await worked(`${"(".repeat(499)}1${")".repeat(499)}`), 1);
});

test("a lesson computes with its scenario and its results, whatever its cases are called", () => {
  const lesson = (body) =>
    checked(
      `---\nversion: 1\ntitle: T\nscenario: { ranks: 8, bytes: 100MB, bandwidth: 25GB/s, alpha: 0 }\ncases: { a: {}, 2 (a-b): { ranks: 2 }, 4: { ranks: 4 } }\n---\n${body}`,
    );
  const written = {
    "2 * (ranks - 1) / ranks * a.bytes / bandwidth | time": "7 ms",
    "a.cost.seconds - 2 (a-b).cost.seconds + 500us": "3.5 ms",
    "sum(4.cost.phases.seconds)": "6 ms",
    "4.cost.seconds/2 (a-b).cost.seconds": "1.5",
    "a.cost.bytes / a.cost.ranks": "12,500,000",
    "a.cost.bytes / a.cost.hardware.alpha": "Infinity",
    "a.cost.phases.length": "2",
  };
  const { stdout, stderr } = lesson(
    Object.keys(written)
      .map((each) => `{{${each}}}`)
      .join("\n"),
  );
  assert.deepEqual(stdout.trimEnd().split("\n").slice(1), Object.values(written), stderr);
  assert.match(lesson("\n{{1 + a.cost.__proto__}}").stderr, /line 8: "a.cost.__proto__" has no __proto__/);
  assert.match(lesson("{{2 * rank}}").stderr, /"rank" is not known\. .*ranks/);
});

test("a student's exercises are the same each time, and those of printed keys never change", () => {
  const answers = (rows) => rows.map(({ answer }) => Number(answer.toPrecision(6)));
  assert.deepEqual(answers(key(" Student  1 ")), answers(key("student 1")));
  assert.deepEqual(answers(key("student 1")), [2222, 0.465, 897.959, 14.5]);
});

test("the key's answers follow from the questions by the textbook's formulas", () => {
  const rows = key(...Array.from({ length: 24 }, (_, index) => `s${index}`));
  assert.ok(new Set(rows.map(({ question }) => question)).size > 55);
  const forms = (P) => ({
    ring: [2 * (P - 1), (2 * (P - 1)) / P],
    binomial: [2 * Math.log2(P), 2 * Math.log2(P)],
    "recursive-doubling": [Math.log2(P), Math.log2(P)],
    "halving-doubling": [2 * Math.log2(P), (2 * (P - 1)) / P],
  });
  for (const { kind, question, answer, settings } of rows) {
    const [P, alpha, W, S] = ["ranks", "alpha", "bandwidth", "bytes"].map((name) =>
      Number.parseFloat(settings[name]),
    );
    const [[a, b], [c, d] = []] = [forms(P)[settings.algorithm], forms(P)[settings.rivals]];
    const [, chunk, step] = (/chunk (\d) after step (\d)/.exec(question) ?? []).map(Number);
    const expected = {
      trace: () =>
        Array.from({ length: step + 1 }, (_, hop) => (chunk + 1) * 10 ** ((chunk + hop) % P)).reduce(
          (sum, each) => sum + each,
        ),
      time: () => (a * alpha) / 1e3 + (b * S) / W,
      crossover: () => ((a - c) * alpha * W) / (d - b),
      overlap: () => {
        const [layers, millions, tokens, teraflops] =
          /of (\d+) layers, each with (\d+) million.* has (\d+) tokens and does (\d+) T/
            .exec(question)
            .slice(1);
        const [made, sent] = [(4 * millions * tokens) / teraflops / 1e3, (b * 4 * millions) / W];
        assert.ok(sent > made);
        return layers * sent - (layers - 1) * made;
      },
    }[kind]();
    assert.ok(Math.abs(answer / expected - 1) < 1e-4, `${question} ${answer} ${expected}`);
  }
  assert.match(allreduce(["key", "s0"]).stdout, /not secret/);
});

test("formulas and sizes follow the notation and the units, with the shortcut beside the exact time", async () => {
  const printed = (...flags) =>
    allreduce(["cost", "--ranks", "8", "--bytes", "160MB", "--bandwidth", "54GB/s", "--alpha", "0", ...flags])
      .stdout;
  assert.match(printed(), /5\.185 ms.*2\(P−1\)\/P · S\/W.*shortcut for large P +2 · S\/W = 5\.926 ms/s);
  assert.match(
    printed("--notation", "alpha-beta", "--units", "binary"),
    /2\(p−1\)\/p · nβ.*152\.6 MiB × 18\.52 ps\/B/s,
  );
  assert.match(printed("--notation", "ts-tw"), /2\(p−1\) · tₛ/);
  assert.match(await exportAs("svg", { view: "cost", units: "decimal" }), />1 MB</);
  assert.match(await exportAs("svg", { view: "cost" }), />1 MiB</);
});

test("a wrong key or value of a figure is refused with its line", () => {
  const figure = (line) =>
    checked(`---\nversion: 1\ntitle: T\n---\n\n\`\`\`figure\ncaption: C\n${line}\n\`\`\`\n`);
  for (const line of [
    "compare: binomal",
    "ranks: 0",
    "tab: grdi",
    "step: 7",
    "fault: kill:rank=9",
    "model: gpt9",
  ]) {
    const { status, stderr } = figure(line);
    assert.equal(status, 2, line);
    assert.ok(stderr.includes(`line 8: in a figure, ${line.split(":")[0]}: `), stderr);
  }
  assert.equal(figure("step: 6\nhide: [play, legend]\nrivals: [naive, binomial]").status, 0);
});

test("a roster's key is that of the names as students type them", () => {
  const input = '\ufeffID,Name\r\n7,"Lovelace, Ada"\r\n';
  const { stdout, stderr } = allreduce(["key", "--roster", "-", "--json"], { input });
  const rows = key("Lovelace, Ada");
  assert.deepEqual(JSON.parse(stdout), rows);
  assert.match(stderr, /like "Lovelace, Ada", from "Name"/);
  assert.deepEqual([rows[2].unit, rows[2].settings.units], ["kB", "decimal"]);
});

test("a roster is read as people save it, or asked about", async () => {
  const { readRoster } = await source("www/cli/roster.ts");
  for (const [text, column] of [
    ["Lovelace, Ada\n\nAlan Turing\n"],
    ['name\n"Lovelace, Ada"\nAlan Turing'],
    ['CS 101, Fall\n\nID,Full name\n1,"Lovelace, Ada"\n,\n2,Alan Turing\n3,alan  turing'],
    ["sep=;\rID;Student name\r1;Lovelace, Ada\r2;Alan Turing"],
    ["ID\tEmail\tName\n1\t\tLovelace, Ada\n\ta@example.org\tAlan Turing"],
    ['Name ; ID\n"Lovelace, Ada" ; 1\nAlan Turing ; 2'],
    ["| Name | ID |\n|---|---|\n| Lovelace, Ada | 1 |\n| Alan Turing | 2 |"],
    ['Student,ID,Section\n    Points Possible,,\n"Lovelace, Ada",1,A\nAlan Turing,2,A'],
    ['Mark,Who\n1,"Lovelace, Ada"\n2,Alan Turing', "who"],
    ["1;Lovelace, Ada\n2;Alan Turing", "2"],
  ])
    assert.deepEqual(readRoster(text, column).names, ["Lovelace, Ada", "Alan Turing"], text);
  const halves = "Last name,First name,Email\nLovelace,Ada,a@example.org";
  assert.deepEqual(
    [undefined, "Last,First", "3"].flatMap((column) => readRoster(halves, column).names),
    ["Ada Lovelace", "Lovelace, Ada", "a@example.org"],
  );
  for (const [text, said, column] of [
    ["Lovelace,Ada\nTuring,Alan", /line 1.*--column/],
    ["Name\nAda,1815", /line 2.*--column/],
    ["ID,Who\n1,Ada", /--column one of: 1 \("ID"\), 2 \("Who"\)/],
    ["ID,Name\n1,Lovelace, Ada", /line 2 .*quotation marks/],
    ['Name,ID\n"Ada,1\nAlan,2', /line 2 is never closed/],
    ["Name,ID\nAda,1", /no column "3"/, "3"],
    ["Name,ID", /no names/],
    ["PK\0\0", /Save it as CSV/],
  ])
    assert.throws(() => readRoster(text, column), said, text);
});

test("a roster that is not UTF-8 gives the right names, or says so", async () => {
  const [{ readRoster }, { decode }] = await Promise.all(
    ["cli/roster", "files"].map((path) => source(`www/${path}.ts`)),
  );
  const names = (text, encoding, column) => readRoster(decode(Buffer.from(text, encoding)), column).names;
  assert.deepEqual(names("\ufeffName\nZoë", "utf16le"), ["Zoë"]);
  assert.deepEqual(names("Name;Ort\nAda;Köln", "latin1"), ["Ada"]);
  assert.deepEqual(names("Nom;Téléphone\nAda;1", "latin1", "Nom"), ["Ada"]);
  for (const [text, line, column] of [
    ["Name\nAda\nZoë", 3],
    ["Ada\nÈâà", 2],
    ["Prénom;Nom\nAda;Lovelace", 1],
    ["Prénom;Nom\nAda;Lovelace", 1, "Prénom"],
  ])
    assert.throws(() => names(text, "latin1", column), new RegExp(`line ${line}, .* is not UTF-8`), text);
  assert.throws(() => names("Name\nAda", "utf16le"), /UTF-16 without a byte-order mark/);
});

test("a lesson that is not UTF-8 is rejected at its first such line", () => {
  const { status, stderr } = checked(Buffer.from("---\nversion: 1\ntitle: Café\n---\n", "latin1"));
  assert.equal(status, 2);
  assert.match(stderr, /line 3: .*UTF-8/);
});

test("a list is numbered from its first number", async () => {
  const [{ markdown }, { markup }] = await Promise.all(
    ["prose/markdown", "export/markup"].map((path) => source(`www/${path}.ts`)),
  );
  assert.match(markup(markdown(Lexer.lex("3. Send\n4. Add")), String), /^<ol start="3"><li>Send/);
});
