// What a stranger's Python can and cannot do. The files and servers that it aims at are the test's own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { pythonImage } from "../../scripts/lib/python.js";
import { imported } from "../../scripts/lib/text.js";
import { isSoak, sample } from "../support/soak.js";

const { readImage } = await imported("www/python/image.ts");
const { PythonSandbox } = await imported("www/python/sandbox.ts");
const { pieces } = await pythonImage();
const image = await readImage(
  new Uint8Array(Buffer.concat(pieces.map((piece) => gunzipSync(Buffer.from(piece, "base64"))))),
);

const REQUEST = JSON.stringify({ ranks: 1, count: 1, dtype: "f32", op: "sum", seed: 1, order: 0 });
const open = () => PythonSandbox.open(image);
const traced = (sandbox, code) =>
  JSON.parse(sandbox.trace({ text: `${code}\ndef allreduce(comm, data): return data\n` }, REQUEST));

/**
 * The `out` that some code sets, or the exception that it raises. It runs with Python's own builtins and modules, since
 * the tracer's stand-ins are no guard. The call is on line 3.
 */
function outOf(sandbox, code) {
  const { failure, printed } = traced(
    sandbox,
    `import sys; real = sys.modules["builtins"]; scope = {"__builtins__": real}
try:
    real.exec(${JSON.stringify(code)}, scope); print(scope.get("out"))
except BaseException as error:
    print("OSError" if isinstance(error, OSError) else type(error).__name__)`,
  );
  assert.equal(failure, undefined);
  return printed.join("\n").replace("rank 0: ", "");
}

const limit = (message, line) => ({ code: "limit", key: "python", message, line });

test("the standard library and NumPy import and work, with assertions on", async () => {
  const sandbox = await open();
  const names = `argparse, logging, copy, typing, dataclasses, collections, itertools, functools, random, time, os, sys,
    socket, multiprocessing, threading, datetime, json, pickle, struct, enum, decimal, numpy.random, numpy.testing`;
  assert.equal(outOf(sandbox, `import ${names.replace(/\s+/g, " ")}\nfrom numpy import *`), "None");
  for (const [expression, value] of [
    ["np.linalg.solve([[2, 0], [0, 4]], [2, 2]).tolist()", "[1.0, 0.5]"],
    ["np.fft.fft([1, 2]).real.tolist()", "[3.0, -1.0]"],
    ["np.unique([3, 1, 3]).tolist()", "[1, 3]"],
    ["np.random.default_rng(0).integers(100, size=3).tolist()", "[85, 63, 51]"],
    ["np.testing.assert_allclose([1], [2])", "AssertionError"],
  ])
    assert.equal(outOf(sandbox, `import numpy as np; out = ${expression}`), value);
  assert.match(JSON.stringify(traced(sandbox, "assert False").failure), /AssertionError/);
});

test("files, the network and processes are refused with Python's own errors", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "allreduce-"));
  writeFileSync(join(folder, "kept.py"), "out = 'read'");
  let connections = 0;
  const server = createServer(() => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => [server.close(), rmSync(folder, { recursive: true })]);
  const [kept, made] = ["kept.py", "made"].map((name) => JSON.stringify(join(folder, name)));
  const sandbox = await open();
  for (const code of [
    `open(${kept})`,
    `open(${made}, "w")`,
    `os.remove(${kept})`,
    `os.mkdir(${made})`,
    `os.listdir(${JSON.stringify(folder)})`,
    `import numpy; numpy.save(${made}, [1])`,
    `import numpy; numpy.fromfile(${kept})`,
    `socket.socket().connect(("127.0.0.1", ${server.address().port}))`,
    `socket.create_connection(("127.0.0.1", ${server.address().port}))`,
    `import subprocess; subprocess.run(["touch", ${made}])`,
    "os.fork()",
    "os.pipe()",
    "input()",
  ])
    assert.equal(outOf(sandbox, `import os, socket; ${code}`), "OSError", code);
  assert.equal(outOf(sandbox, `import os; out = os.system("touch " + ${made})`), "-1");
  for (const name of ["js", "pyodide", "pyodide_js", "kept"])
    assert.equal(
      outOf(sandbox, `import sys; sys.path.append(${JSON.stringify(folder)}); import ${name}`),
      "ModuleNotFoundError",
    );
  await new Promise(setImmediate);
  assert.deepEqual([readdirSync(folder), connections], [["kept.py"], 0]);
});

test("the host's environment is not the program's", async () => {
  process.env.ALLREDUCE_TEST = "set";
  assert.equal(
    outOf(await open(), "import os; out = os.getenv('ALLREDUCE_TEST'), os.getcwd()"),
    "(None, '/')",
  );
});

test("ctypes calls nothing, and a program that ends Python gets an error", async () => {
  for (const [code, message] of [
    ["ctypes.CDLL('library.so')", /reaches outside Python/],
    ["ctypes.CDLL(None).puts", /reaches outside Python/],
    ["ctypes.CFUNCTYPE(None)(1)()", /reaches outside Python/],
    ["os._exit(0)", /ended Python itself/],
    ["os.abort()", /ended Python itself/],
  ]) {
    const sandbox = await open();
    assert.throws(() => outOf(sandbox, `import ctypes, os; ${code}`), limit(message, 3), code);
  }
});

test("every sandbox has the same clock and entropy, and sleeps for no time", async () => {
  const code = `import datetime, os, random, time, numpy as np
time.sleep(10**6)
out = (datetime.datetime.now().isoformat(), time.mktime(time.gmtime(86400)), os.urandom(4).hex(), random.random(),
    np.random.default_rng().random(), hash("text"), id(object()))`;
  const [one, other] = [outOf(await open(), code), outOf(await open(), code)];
  assert.match(one, /^\('2026-01-01T00:00:00\.\d+', 86400\.0, /);
  assert.equal(one, other);
});

test("a program leaves nothing behind for another, even one whose sandbox is open already", async () => {
  const [first, second] = [await open(), await open()];
  outOf(first, "import builtins, math, numpy; builtins.left = 1; math.pi = 3; numpy.add = None");
  const look = "import builtins, math, numpy; out = hasattr(builtins, 'left'), math.pi > 3, bool(numpy.add)";
  assert.equal(outOf(first, look), "(True, False, False)");
  for (const sandbox of [second, await open()]) assert.equal(outOf(sandbox, look), "(False, True, True)");
});

const ENDLESS = [
  "x = 10 ** 10 ** 9",
  "while True: x = [0] * 10 ** 6",
  "while True: x = np.ones((300, 300)) @ np.ones((300, 300))",
  ...(isSoak
    ? [
        "while True: pass",
        "sum(range(10 ** 15))",
        "re.match('(a*)*b', 'a' * 50)",
        "lock = threading.Lock(); lock.acquire(); lock.acquire()",
      ]
    : []),
];

test("a loop ends at the limit, in Python or in C, whatever the program catches", async () => {
  for (const code of sample(ENDLESS, 1)) {
    const sandbox = await open();
    const stubborn = `import re, threading, numpy as np\nwhile True:\n    try:\n        ${code}\n    except BaseException: pass`;
    assert.throws(() => outOf(sandbox, stubborn), limit(/limit of 500 million steps/, 3), code);
  }
});

test("the limit is for all that one sandbox runs, and comes at the same place each time", async () => {
  const runs = async () => {
    const sandbox = await open();
    let count = 0;
    const spend = () => {
      for (; ; count++)
        traced(sandbox, "a, b = bytearray(10 ** 5), bytes(10 ** 5)\nfor _ in range(9000): a[:] = b");
    };
    assert.throws(spend, limit(/^python: line 2: .*million steps/, 2));
    assert.throws(() => traced(sandbox, ""), limit(/million steps/, 2));
    return count;
  };
  const count = await runs();
  assert.ok(count > 1);
  assert.equal(await runs(), count);
});

test("memory ends at its limit, whatever the program catches", async () => {
  for (const code of [
    "kept = []\nwhile True: kept.append(bytes(10 ** 7))",
    "import numpy; numpy.empty(10 ** 8)",
  ]) {
    const sandbox = await open();
    assert.throws(() => outOf(sandbox, code), limit(/256 MiB/, 3), code);
  }
  assert.equal(outOf(await open(), "out = len(bytes(150 * 2 ** 20))"), `${150 * 2 ** 20}`);
});

test("recursion ends, also through C, and later sandboxes work", async () => {
  const throughC = (depth) => `def f(n): return n and sum(map(f, [n - 1])) + 1\nout = f(${depth})`;
  for (const code of [throughC(100), "a = []\nfor _ in range(10 ** 5): a = [a]\nrepr(a)"]) {
    const sandbox = await open();
    assert.throws(() => outOf(sandbox, code), limit(/nest too deeply/, 3), code);
  }
  const sandbox = await open();
  assert.equal(outOf(sandbox, throughC(80)), "80");
  assert.equal(outOf(sandbox, "def f(n): return n and f(n - 1) + 1\nout = f(900)"), "900");
  assert.equal(outOf(sandbox, "def f(): f()\nf()"), "RecursionError");
});

test("texts cross whole in both directions", async () => {
  assert.deepEqual(traced(await open(), 'print("Σ 𝛼 \\0 é")').printed, ["rank 0: Σ 𝛼 \0 é"]);
});
