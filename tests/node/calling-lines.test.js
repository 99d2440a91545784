// The calling lines that the lab offers. python-lab.test.js runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { offersFor, STUDENTS, withOffer } from "../support/calling.js";

const TORCH = "import torch\nimport torch.distributed as dist\n";
const SENDS = "    comm.Send(x, 0)\n";
const defining = (parameters, body = SENDS, head = "import numpy as np\n") =>
  `${head}def f(${parameters}):\n${body}`;
const inTorch = (parameters, body = "") => defining(parameters, `    dist.send(x, 0)\n${body}`, TORCH);

/** The statements of the entry point, on one line. */
const added = (text) =>
  withOffer(text)
    .split(/^def allreduce.*\n/m)
    .at(-1)
    .replace(/(?<=\S) {2}# .*/, "")
    .trim()
    .replace(/\n */g, "; ");

test("a program is offered lines exactly while it has no entry point", () => {
  for (const { name, whole, bare } of STUDENTS) {
    assert.deepEqual(offersFor(whole), [], name);
    assert.deepEqual(offersFor(withOffer(bare)), [], name);
  }
  for (const text of [
    "",
    "x = 1",
    "def f(data):\n    return data",
    "def (",
    inTorch("model"),
    `${defining("comm, x")}allreduce = f`,
  ])
    assert.deepEqual(offersFor(text), [], text);
  for (const parameters of ["c, x", "comm, sendbuf, op", "comm, data, tag=0"])
    assert.deepEqual(offersFor(`def allreduce(${parameters}):\n${SENDS}`), [], parameters);
  for (const parameters of ["send, recv", "x, comm", "tensor", "tensor, group=None", "comm, x, rank"])
    assert.equal(offersFor(`def allreduce(${parameters}):\n${SENDS}`).length, 1, parameters);
});

test("arguments are guessed from names, annotations and use", () => {
  const buffered = (call, library = "np") => `result = ${library}.zeros_like(data); ${call}; return result`;
  for (const [text, lines] of [
    [defining("x, rank, world_size, comm"), "f(data, comm.rank, comm.size, comm); return data"],
    [defining("c, stuff", "    c.Send(stuff, 0)\n    return stuff"), "return f(comm, data)"],
    [defining("w: MPI.Comm, z: np.ndarray, n"), "f(comm, data, len(data)); return data"],
    [defining("send_buf, recv_buf, tag=3, comm=None"), buffered("f(data, result, comm=comm)")],
    [defining("a, b, comm", `${SENDS}    b[:] = a`), buffered("f(data, result, comm)")],
    [defining("x, *args, comm, root"), "f(data, comm=comm, root=0); return data"],
    [defining("x, tmp, comm"), "f(data, np.zeros_like(data), comm); return data"],
    [defining("x, op", `${SENDS}    if op == "sum": pass`), 'f(data, "sum"); return data'],
    [defining("x, fn", `${SENDS}    fn(x, x, out=x)`), "f(data, np.add); return data"],
    [defining("x, segment"), "# Replace ... with a value for segment.; f(data, ...); return data"],
    [defining("sendobj, recvobj=None", `${SENDS}    return x`), "return f(data)"],
    [
      defining("send, recv", `${SENDS}    return recv`),
      "result = np.zeros_like(data); return f(data, result)",
    ],
    [inTorch("x, world_size=None, rankid=None"), "f(data, comm.size, comm.rank); return data"],
    [inTorch('x, op="mean"'), 'f(data, "sum"); return data'],
    [inTorch("send, recv"), buffered("f(data, result)", "torch")],
    [inTorch("x, group, op=dist.ReduceOp.SUM"), "f(data, None, op); return data"],
    [
      inTorch("x, left, right"),
      "f(data, (comm.rank - 1) % comm.size, (comm.rank + 1) % comm.size); return data",
    ],
    [`class C(MPI.Intracomm):\n  def go(self, x):\n    self.Send(x, 0)`, "C(comm).go(data); return data"],
    [`class C:\n  @staticmethod\n  def go(comm, x):\n${SENDS}`, "C.go(comm, data); return data"],
  ])
    assert.equal(added(text), lines, text);
  assert.match(withOffer(defining("sendbuf, recvbuf", SENDS, "")), /^import numpy as np\n\n\ndef allreduce/m);
});

test("the result is told from timings, and a mean from other divisions", () => {
  const [inPlace, scaled] = ["f(data); return data", "f(data); return data * comm.size"];
  for (const [body, lines] of [
    ["    return elapsed, x", "return f(data)[1]"],
    ["    return time.time() - start", inPlace],
    ["    if alone:\n        return x\n    x += 1", inPlace],
    ["    x /= dist.get_world_size()", scaled],
    ["    k = dist.get_world_size()\n    x.mul_(1.0 / k)", scaled],
    ["    k = dist.get_world_size()\n    return x / float(k)", "return f(data) * comm.size"],
    ["    k = world_size\n    x[:n].view(n).div_(k)", scaled],
    ["    torch.mean(torch.stack(parts), dim=0, out=x)", scaled],
    ["    k = dist.get_world_size()\n    width = math.ceil(total / k) + x.numel() / k", inPlace],
    ["    print(x.mean())  # x /= dist.get_world_size()", inPlace],
  ])
    assert.equal(added(inTorch("x", body)), lines, body);
  assert.equal(
    added(inTorch("x, size, average=True", "    if average:\n        x /= size")),
    "f(data, comm.size, average=False); return data",
  );
});

test("a recursive function named allreduce is renamed throughout, and the likeliest function comes first", () => {
  assert.equal(
    withOffer(`def allreduce(x, comm, bit=1):\n${SENDS}    allreduce(x, comm, 2 * bit)\n`),
    `def my_allreduce(x, comm, bit=1):\n${SENDS}    my_allreduce(x, comm, 2 * bit)\n\n\ndef allreduce(comm, data):\n    my_allreduce(data, comm)\n    return data\n`,
  );
  const text = `def shift(comm, x):\n${SENDS}def ring_allreduce(comm, x):\n    shift(comm, x)\ndef run(comm, x):\n    ring_allreduce(comm, x)\ndef tree(comm, x):\n${SENDS}`;
  assert.deepEqual(
    offersFor(text).map(({ label }) => label),
    ["ring_allreduce", "tree", "run"],
  );
  const method = (name, call) =>
    `  def ${name}(self, src_array, dest_array):\n    self.comm.${call}(src_array)\n`;
  const wrapper = `class C:\n${method("Allreduce", "Allreduce")}${method("Allgather", "Allgather")}${method("myAllreduce", "Send")}`;
  assert.deepEqual(
    offersFor(wrapper).map(({ label }) => label),
    ["C.myAllreduce", "C.Allreduce"],
  );
});

test("a text too large or too deep to read is offered nothing", () => {
  const parameters = Array.from({ length: 40 }, (_, index) => `p${index}`).join();
  for (const text of [
    defining("x", `${SENDS}    x = ${"(x / size +\n".repeat(500)}1${")".repeat(500)}`),
    defining("x", `${SENDS}    ${"send(\n".repeat(15_000)}`),
    defining("x", `${SENDS}    x${".a()".repeat(5000)}`),
    defining("x", SENDS.repeat(6000)),
    defining(parameters),
  ])
    assert.deepEqual(offersFor(text), []);
});
