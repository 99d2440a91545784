// The arrays, tensors and symbols that Python programs compute with.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { grade } from "../../dist/api.js";
import { SEED, sample, sized } from "../support/soak.js";

const fixture = (name) => readFileSync(new URL(`../data/arrays/${name}`, import.meta.url), "utf8");

function check(text, { ranks = 3, count = 4, op = "sum", dtype = "f32" } = {}) {
  const scenario = `{ranks: ${ranks}, op: ${op}, dtype: ${dtype}}`;
  const challenge = `---\nversion: 1\ntitle: Arrays\nscenario: ${scenario}\ncheck: ${ranks}\ncounts: ${count}\n---\nReduce.\n`;
  return grade(challenge, text, { language: "python", modules: { "compare.py": fixture("compare.py") } });
}

/** What one rank prints when it runs `body` on twelve elements. */
async function printed(imports, body, dtype = "f32") {
  const text = `import compare, ${imports}\ndef allreduce(comm, data):\n    ${body.join("\n    ")}\n`;
  const report = await check(text, { ranks: 1, count: 12, dtype });
  assert.equal(report.verdict, "passed", String(report.summary));
  return report.printed.lines.map((line) => String(line).replace("rank 0: ", ""));
}

/** A program whose `body`, from line 5, makes the result from `rows`, the data of all `P` ranks. */
const gathered = (body, parameters = "") =>
  `import math, operator, pickle, numpy as np
def allreduce(comm, data${parameters}):
    rows, P = comm.allgather(data), comm.size
    a, b, c = rows
    ${body.replaceAll("\n", "\n    ")}\n`;

for (const dtype of ["f32", "i32"]) {
  for (const [name, ordinary, library] of [
    ["numpy", "numpy.array(compare.VALUES, data.dtype)", "{}"],
    ["torch", "torch.tensor(compare.VALUES, dtype=data.dtype)", "dict(torch=torch, F=torch.nn.functional)"],
  ])
    test(`${name} on ${dtype} gives what the real library gave`, async () => {
      const cases = fixture(`${name}.txt`);
      const call = `compare.compare_recorded(${JSON.stringify(cases)}, data, ${ordinary}, ${library})`;
      assert.deepEqual(await printed(name, [call], dtype), [`${cases.trim().split("\n").length} cases`]);
    });
}

test("random programs leave our arrays as they leave real NumPy's", async () => {
  const count = sized(60, 600);
  for (const dtype of ["f32", "i64"]) {
    const lines = await printed("numpy", [`compare.compare_random(${SEED}, ${count}, data)`], dtype);
    assert.deepEqual(lines, [`${count} programs`]);
  }
});

const RIGHT = [
  ["return sum(rows) / P * P"],
  ["return [math.fsum(column) for column in zip(*rows)]"],
  ["return np.array([np.float32(float(x)) for x in a + b + c]).reshape(2, 2)"],
  ["x = a + b + c\nprint(np.linalg.norm(x - a), x.max(), abs(x) + 1)\nreturn x"],
  ["return (np.append(a, np.empty(2)) + np.pad(b + c, (0, 2)))[:4]"],
  ["return sum(row * np.float32(1 / 3) for row in rows)", { op: "mean" }],
  ["return sum(row * np.float16(1 / 3) for row in rows)", { op: "mean", dtype: "f16" }],
  ["return ((a + b) * 0.5 * 2 + c) / P", { op: "mean" }],
  ["return sum(rows) // P", { op: "mean", dtype: "i32" }],
  ["data[:] = np.mean(rows, axis=0)", { op: "mean", dtype: "i64" }],
  ["return op(op(a, b), c)", { op: "mean" }, ", op"],
  ["return [max(-math.inf, *column) for column in zip(*rows)]", { op: "max" }],
  ["return -np.min([-a, -b, -c], axis=0)", { op: "max" }],
  ["return np.max(rows, axis=0, initial=0)", { op: "max", dtype: "u8" }],
  ["return np.min(rows, axis=0, initial=np.iinfo(data.dtype).max)", { op: "min", dtype: "i32" }],
  ["return [int((int(x) + y) / P) for x, y in zip(a, b + c)]", { op: "mean", dtype: "i32" }],
  ["return np.concatenate([max(a[i : i + 1], b[i : i + 1], c[i : i + 1]) for i in range(4)])", { op: "max" }],
  ["kinds = comm.bcast([np.float32, float])\nreturn sum(rows).astype(kinds[0]).astype(kinds[1])"],
  ["held = np.empty(P, object)\nfor i in range(P): held[i] = rows[i]\nreturn sum(held[np.arange(P)])"],
  ["return np.max(rows, axis=0, initial=np.finfo(data.dtype).min)", { op: "max", dtype: "bf16" }],
  ["import sys\nreturn [min(sys.maxsize, *column) for column in zip(*rows)]", { op: "min", dtype: "i64" }],
  ["match a[0], a[0].item():\n    case np.float32(), float(x): return [x, *a[1:]] + b + c"],
  [
    "sent = comm.allgather(data.tobytes())\nassert isinstance(sent[0], bytes) and len(sent[0]) == 16\nreturn sum(np.frombuffer(x, 'f') for x in sent)",
  ],
  ["x = np.empty((P, 4), 'f')\ncomm.Allgather(data.tobytes(), x.data)\nreturn x.sum(0)"],
  ["for i in range(int(np.array([4]))): data[i] = sum(rows)[i : i + 1]"],
  ["return sum(rows).astype(np.float)[: np.product([2, 2], dtype=np.int)]"],
  ["return op.reduce(rows)", { op: "max" }, ", op=np.maximum"],
  ["return getattr(np, op)(rows, axis=0)", {}, ", op='sum'"],
  ["return math.prod(rows)", { op: "prod" }],
  ["return list(map(operator.add, a + b, c))", { op: "concat" }],
];

test("identities, means and harmless calls leave a right program right", async () => {
  for (const [body, scenario, parameters] of sample(RIGHT, 8)) {
    const report = await check(gathered(body, parameters), scenario);
    assert.equal(report.verdict, "passed", `${body}: ${report.summary}`);
  }
});

test("under concat the operands keep their order", async () => {
  const { missed } = await check(gathered("return b + a + c"), { op: "concat" });
  assert.deepEqual(missed, [{ requirement: "ordered", ranks: 3 }]);
});

const WRONG = [
  ["x = sum(rows) / P\nreturn x", /line 5: the result is a mean .* set op to mean/],
  ["return sum(rows)", /the result is a sum where op is mean/, { op: "mean" }],
  ["return sum(rows) / 2", /multiplied by 1\/2, but a mean needs 1\/3/, { op: "mean" }],
  ["return sum(rows) / (P if comm.rank else 1)", /only some of the results/, { op: "mean" }, ", op"],
  ["return ((a + b) / 2 + c) / 2", /line 5: .*different factors, 1\/2 and 1/, { op: "mean" }],
  ["return sum(row // P for row in rows)", /line 5: a quotient is rounded/, { op: "mean", dtype: "i32" }],
  ["x = a + b\nreturn np.maximum(x, c)", /line 5: the program computes a sum where op is max/, { op: "max" }],
  ["return np.max(rows, axis=0, initial=0)", /line 5: the constant 0/, { op: "max" }],
  ["x = comm.bcast(a + 1)\nreturn x + b + c", /line 5: the constant 1/],
  ["return sum(rows)[1:]", /ndarray, has size 3 in all, but the data has size 4/],
  ["return {0: sum(rows)}", /type dict/],
  ["return a + a + b + c", /^Wrong with 3 ranks/],
  ["return np.empty_like(a) + a + b + c", /^Wrong with 3 ranks/],
  [
    "x = np.zeros_like(a)\nr = comm.Irecv(x, comm.rank)\ncomm.Send(a, comm.rank)\ny = x + b + c\nr.Wait()\nreturn y",
    /line 8: a buffer is read before/,
  ],
];

test("a wrong operator, factor, constant or length is a wrong result that says so", async () => {
  for (const [body, summary, scenario, parameters] of sample(WRONG, 7)) {
    const report = await check(gathered(body, parameters), scenario);
    assert.equal(report.verdict, "wrong", `${body}: ${report.summary}`);
    assert.match(String(report.summary), summary);
  }
});

const NOT_COVERED = [
  ["if a[0] > 0: pass", ">"],
  ["assert np.allclose(a, b)", "numpy.allclose"],
  ["rows[int(a[0])]", "int"],
  ["rows[np.argmax(a)]", "numpy.argmax"],
  ["sorted(a)", "<"],
  ["if math.sqrt(a[0]): pass", "math.sqrt"],
  ["import cmath; cmath.sqrt(a[0])", "complex"],
  ["import struct; struct.pack('f', a[0])", "float"],
  ["float(f'{a[0]:.3f}')", "float(str(...))"],
  ["x = a + b + c + 1 - 1\nreturn x", "-"],
  ["x = abs(a + b + c)\nreturn x", "absolute"],
  ["x = (a + b + c).astype(int)\nreturn x", "int64"],
  ["return np.fmax(np.nan, a)", "max(nan)"],
  ["a.tobytes()[:4]", "ndarray.tobytes"],
  ["a.tobytes() == b.tobytes()", "ndarray.tobytes"],
  ["b''.join([a.tobytes()])", "ndarray.tobytes"],
  ["memoryview(a)", "memoryview"],
  ["pickle.loads(comm.bcast(pickle.dumps(a)))", "pickle.dumps"],
  ["import torch; torch.fft.fft(data)", "torch.fft.fft"],
  ["import torch; data.topk(1)", "Tensor.topk"],
];

test("what cannot be traced gets no verdict, but its name and line", async () => {
  for (const [body, name] of sample(NOT_COVERED, 7)) {
    const { verdict, summary } = await check(gathered(body));
    assert.equal(verdict, "error", `${body}: ${summary}`);
    const [, said = ""] = String(summary).split("line 5: the playground cannot trace");
    assert.ok(said.split(/[\s“”,:]|\.$/).includes(name), `${body}: ${summary}`);
  }
});

test("every way of printing shows a short text for the data", async () => {
  const lines = await printed("logging, math, numpy", [
    "x = data[0] + data[1]",
    `print(x, f"{x:.1f}", "%d %5.2f%%" % (7, x), "{:g}".format(x.item()), float(x / 2))`,
    `logging.warning("%.3f", x)`,
    "print(data[:2], round(x, 2), math.sqrt(x), max(data[:3]))",
    "print(numpy.tile(data, 500).sum())",
    "print(type(1.5) is float, data.dtype.type is numpy.float32)",
  ]);
  assert.deepEqual(lines, [
    "r0[0]+r0[1] r0[0]+r0[1] 7 r0[0]+r0[1]% r0[0]+r0[1] (r0[0]+r0[1])/2",
    "WARNING:root:r0[0]+r0[1]",
    "[r0[0] r0[1]] round(r0[0]+r0[1]) sqrt(r0[0]+r0[1]) max(r0[0],r0[1],r0[2])",
    "r0[0]+r0[1]+r0[2]+r0[3]+r0[4]+r0[5]+r0[6]+r0[7]+...",
    "True True",
  ]);
});

test("a training script's imports and classes load, and its gradients are reduced", async () => {
  const text = `from __future__ import division
from math import *
from numpy import *
import numpy.typing as npt
import torch, torch.nn as nn, torch.optim as optim, torch.distributed as dist
from torch.utils.data import DataLoader, Dataset
torch.backends.cudnn.deterministic = True

class Net(nn.Module):
    combine = torch.add
    def __init__(self, size):
        super().__init__()
        self.weights = nn.Parameter(torch.randn(size))

class Part(Dataset[int]): pass

def train(optimizer: optim.SGD | None, batch: npt.NDArray[float32], dice: random.Generator | None): pass

@torch.no_grad()
def allreduce(comm, data):
    net = Net(len(data)).to("cuda" if torch.cuda.is_available() else "cpu")
    net.weights.grad = data
    for weights in net.parameters():
        parts = [torch.empty_like(data) for _ in range(isqrt(9))]
        dist.all_gather(parts, weights.grad.data)
        torch.div(net.combine(parts[0], parts[1]).add_(parts[2]), 3, out=weights.grad)
`;
  const report = await check(text, { op: "mean", dtype: "bf16" });
  assert.equal(report.verdict, "passed", String(report.summary));
});

test("unseeded random numbers are the same each time that a rank is run", async () => {
  const body = `tags = [int(np.random.randint(999)), int(np.random.default_rng().integers(999))]
for tag in tags: comm.sendrecv(tag, (comm.rank + 1) % P, tag, source=(comm.rank - 1) % P)
assert [comm.allgather(tags)[comm.rank], comm.sendrecv(tags, (comm.rank + 1) % P)].count(tags) == 1
return sum(rows)`;
  const report = await check(gathered(body));
  assert.equal(report.verdict, "passed", String(report.summary));
});
