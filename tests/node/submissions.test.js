// What is read before anything runs: challenge files, pasted text and folders.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { folderOf } from "../support/folders.js";
import { RING } from "../support/programs.js";
import { source } from "../support/source.js";

const { readChallenge } = await source("www/tools/challenge.ts");
const { submissionOf } = await source("www/tools/report.ts");
const { pythonOf } = await source("www/tools/source.ts");
const { withCalling } = await source("www/tools/calling.ts");
const { entriesOf } = await source("www/cli/grade-class.ts");

const challenge = (header = "", body = "") =>
  readChallenge(`---\nversion: 1\ntitle: T\n${header}\n---\n${body}`);
const block = (info, text) => `\`\`\`${info}\n${text}\n\`\`\`\n`;
const textsIn = (folder, ending) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(join(root, folder, name), "utf8"));

const DEF = "def allreduce(comm, data):\n    return data\n";
const PROGRAMS = textsIn("tests/data/python", ".py");
/** Valid programs that hold what a paste would have around it. */
const TRICKY = [
  `"""Use it so:\n\n${block("js", "function allreduce(comm) {\nconst a = () => 1;\n}")}!mpirun\n%%time\n"""\n${DEF}`,
  `${DEF}x = (7\n%len("a")\n!= 2)\ny = 7 \\\n%x\n`,
  `${DEF}x = "a\u00a0b" # c\u00a0d\ny = '''\n\u00a0\u00a0\\'''\n%e'''\nz = 'a\\\n%b'\n`,
  `    # an indented comment\n${DEF}x = ["#", ")",\n~~~x\n]\n`,
  `${DEF}x = """a\\""""\ny = """\n!a"""\n`,
];

test("a challenge has a starter and hints for each language", () => {
  const [js, python] = [block("js starter", "// a"), block("Python starter", "# b")];
  const hints = "Task\n## Hint\nall\n## Hint (Python)\npy\n## Hint 2 (javascript)\njs\n";
  const both = challenge("", js + python + hints);
  assert.deepEqual(
    [both.brief, both.starter.text, both.starters.python.text, both.hints, both.hintsByKind.python],
    ["Task", "// a\n", "# b\n", ["all", "js"], ["all", "py"]],
  );
  assert.deepEqual(challenge("", python + hints).hints, ["all", "py"]);
  for (const [header, body, kind] of [
    ["", "", "program"],
    ["", python, "python"],
    ["", js + block("json starter", "{}") + python, "schedule"],
    ["", block("json starter", "{}") + js, "program"],
    ["language: Python", js, "python"],
    ["language: javascript", python, "program"],
  ])
    assert.equal(challenge(header, body).starter.kind, kind, header + body);
});

test("a challenge's counts, points and file are read, or refused with their line", () => {
  const countsOf = (header) => challenge(header).rules.counts?.join(" ");
  assert.deepEqual(
    ["counts: 13, 4P, 2P+1, P", "counts: [2*p + 3, 1]", "scenario: {count: 12}", "check: 2"].map(countsOf),
    ["0,13 4,0 2,1 1,0", "2,3 0,1", "0,12", undefined],
  );
  assert.deepEqual(challenge("points: 2.5").points, { passed: 2.5 });
  assert.equal(challenge("file: .\\src\\ring.py").file, "src/ring.py");
  for (const header of [
    ...["0", "0P", "P-1", "4P 13", "", "{a: 1}", "100000"].map((counts) => `counts: ${counts}`),
    ...["-1", "ten", "", "{}", "[1, 2]", "{steps: 1}", "{correct: [1]}"].map((points) => `points: ${points}`),
    ...["../a.py", "/a.py", "ring", "[a.py]"].map((file) => `file: ${file}`),
    "language: c",
  ])
    assert.throws(() => challenge(header), { key: "challenge", message: /line 4: / }, header);
  assert.throws(() => challenge("scenario: {python: x}"), /"python" is not known in scenario/);
  assert.throws(() => challenge("", block("python calling", "ring(data)")), /must define allreduce/);
});

test("calling lines follow Python alone, and only once", () => {
  const once = withCalling({ kind: "python", text: block("python", "x = 1") }, DEF);
  assert.ok(once.text.startsWith("\nx = 1\n") && once.text.endsWith(DEF));
  assert.deepEqual(withCalling(once, DEF), once);
  assert.equal(withCalling({ kind: "program", text: RING }, DEF).text, RING);
});

test("a text's language is told from its code, unless its file's name says", () => {
  const kinds = {
    python: [
      ...PROGRAMS,
      ...TRICKY,
      "#!/usr/bin/env python3\n",
      "\ufeff    def ring(a):\r\n        return a // 2\r\n",
      `# function allreduce(comm) {\n# const a = () => {\n${DEF}`,
      `Here's mine, for example:\n${block("", DEF)}`,
      "allreduce = lambda comm, data: data",
    ],
    program: [
      ...textsIn("tests/data/solutions", ".js"),
      "",
      `#!/usr/bin/env node\n/* From:\nimport torch\n${DEF}*/\n${RING}`,
      `const old = \`\nimport numpy\n${DEF}\`;`,
      `for example:\nif you like:\n${block("js", "export default (comm) => {}")}`,
    ],
    schedule: ['{ "a": 1 }', block("json", '{"a": 1}'), "<algo/>"],
  };
  for (const [kind, texts] of Object.entries(kinds))
    for (const text of texts) assert.equal(submissionOf(text).kind, kind, text);
  assert.deepEqual([submissionOf(RING, "a.PY").kind, submissionOf(DEF, "a.js").kind], ["python", "program"]);
});

test("valid Python is left alone, and pasted Python is restored line for line", () => {
  for (const text of [...PROGRAMS, ...TRICKY]) {
    assert.equal(pythonOf(text), text);
    assert.equal(pythonOf(`\ufeff${text.replaceAll("\n", "\r\n")}`), text);
    assert.equal(pythonOf(text.replace(/^(?=.)/gm, "\t ")), text);
    assert.equal(pythonOf(`%%writefile a.py\n${text}!mpirun -n 4 python "a.py`), `\n${text}`);
    const chat = `It's mine (I think:\n${block("python", text)}Run:\n${block("sh", "ls")}${block("", "ok 1")}`;
    assert.equal(pythonOf(chat).trimEnd(), `\n\n${text}`.trimEnd());
  }
  assert.equal(pythonOf(DEF.replaceAll(" ", "\u00a0")), DEF);
  assert.equal(pythonOf(`${DEF}\`\`\``), DEF);
  assert.equal(pythonOf(`Mine:\n\`\`\`py\n${DEF}`), `\n\n${DEF}`);
  assert.equal(pythonOf("if x:\n    !ls\n"), "if x:\n    pass\n");
  assert.equal(pythonOf("  x = 1\ny = 2\n"), "  x = 1\ny = 2\n");
});

/** By row, the main file and its modules, or the error. */
function rowsOf(folder, rules = challenge(), isOneStudent = false) {
  const rows = entriesOf([folder], rules, isOneStudent).map(({ file, read }) => {
    try {
      const { path, modules = {} } = read();
      return [
        relative(folder, file),
        [relative(file, path), ...Object.keys(modules).sort()].join(" ").trim(),
      ];
    } catch (error) {
      return [relative(folder, file), error.message.replaceAll(`${folder}/`, "").replace("file: ", "")];
    }
  });
  return Object.fromEntries(rows);
}

test("each student's main file and modules are found, and nothing outside the folder", (t) => {
  const folder = folderOf(t, {
    "ada.py": DEF,
    "ben/ring.py": `import util\n${DEF}`,
    "ben/util.py": "from comm.shift import shift\n",
    "ben/comm/__init__.py": "",
    "ben/comm/shift.py": "def shift(): pass\n",
    "ben/comm/again": { link: ".." },
    "ben/test_ring.py": `from ring import allreduce\n"""\n${DEF}"""`,
    "ben/settings.json": "{}",
    ...Object.fromEntries(
      ["__pycache__", ".old", "__MACOSX", "env"].map((ignored) => [`ben/${ignored}/ring.py`, DEF]),
    ),
    "ben/env/pyvenv.cfg": "",
    cy: null,
    "dee/a.py": DEF,
    "dee/b.py": DEF,
    "eve/main.py": `import ring\n${DEF}`,
    "eve/ring.py": DEF,
    "fay/hw 3/src/ring.py": `from .util import x\n${DEF}`,
    "fay/hw 3/src/util.py": "import far",
    "fay/lib/far.py": "",
    "gus/ring.py": { link: "../ben/ring.py" },
    "hal/ring.py": `import util\n${DEF}`,
    "hal/util.py": { link: "../ben/util.py" },
    "ida/ring.py": `import comm\n${DEF}`,
    "ida/comm": { link: "../ben/comm" },
    "jo/ring.py": `import big\n${DEF}`,
    "jo/big.py": "#".repeat(2 ** 20 + 1),
    "kit/a.py": "x = 1",
    "kit/b.py": "x = 2",
    lee: { link: root },
    "max/ring.js": RING,
    "ned.py": { link: "gone.py" },
  });
  const leaves = (path) => `"${path}" is a link that leads out of its folder, so it is not read.`;
  assert.deepEqual(rowsOf(folder), {
    "ada.py": "",
    ben: "ring.py comm/__init__.py comm/shift.py util.py",
    cy: "the folder has no program or schedule.",
    dee: "2 files could be the main one: a.py, b.py. Hand in only one of them.",
    eve: "main.py ring.py",
    fay: "hw 3/src/ring.py lib/far.py util.py",
    gus: leaves("gus/ring.py"),
    hal: leaves("hal/util.py"),
    ida: leaves("ida/comm"),
    jo: 'the file "jo/big.py" is larger than 1 MiB.',
    kit: "none of its files defines allreduce.",
    lee: leaves("lee"),
    "max/ring.js": "",
    "ned.py": '"ned.py" cannot be read (ENOENT).',
  });
  const { dee, eve } = rowsOf(folder, challenge("file: B.py"));
  assert.deepEqual([dee, eve], ["b.py", "the folder has no file B.py."]);
  assert.deepEqual(rowsOf(join(folder, "eve"), challenge(), true), { "": "main.py ring.py" });
  const [alone] = entriesOf([join(folder, "eve/main.py")], challenge(), false);
  const [among] = entriesOf([join(folder, "eve/main.py"), join(folder, "eve/ring.py")], challenge(), false);
  assert.deepEqual([alone.read().modules, among.read().modules], [{ "ring.py": DEF }, {}]);
});

test("with calling lines, the main file is the one that defines what they call", (t) => {
  const folder = folderOf(t, {
    "ada/one.py": "class Ring: pass\n",
    "ada/two.py": "def run(): pass\ndef comment(): pass\n",
  });
  const calling = (line) => challenge("", block("python calling", `def allreduce(comm, data):\n    ${line}`));
  assert.deepEqual(rowsOf(folder, calling("Ring(comm).run(data) # a comment")), { ada: "one.py" });
  assert.deepEqual(rowsOf(folder, calling("import two; two.run()")), { ada: "two.py two.py" });
});

test("a class of JavaScript and schedules has a row for each file", (t) => {
  const rows = ["a-b.js", "a.js", "a/deep/er.mjs", "a/ring.js", "b/schedule.json"];
  const others = ["b/generate.py", "c/notes.txt", ".git/a.js", "a/node_modules/a.js"];
  const folder = folderOf(t, Object.fromEntries([...rows, ...others].map((name) => [name, "x"])));
  assert.deepEqual(Object.keys(rowsOf(folder)), rows);
});
