// The tracer's engine and its two libraries, through the API.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { cost, grade, prove, run } from "../../dist/api.js";
import { CALL_RANKS, callChecks } from "../support/python-calls.js";
import { sample, sized } from "../support/soak.js";

const HEAD = "import sys, numpy as np; from mpi4py import MPI";
const TORCH = "import torch, torch.distributed as dist";
const AT_THREE = "---\nversion: 1\ntitle: Any\ncheck: 3\n---\n\nAny.\n";
const SUM = "comm.Allreduce(MPI.IN_PLACE, data)";

/** The body starts on line 3, and has `me`, `right` and `left`. */
const program = (body, head = HEAD) =>
  `${head}
def allreduce(comm, data):
${`me = comm.rank; right, left = (me + 1) % comm.size, (me - 1) % comm.size; ${body}`.replace("; \n", "\n").replace(/^/gm, "    ")}
`;

const scenario = (body, { head, ...keys } = {}) => ({
  python: program(body, head),
  ranks: 3,
  count: 4,
  ...keys,
});
const kindsOf = async (...given) => [
  ...new Set((await prove(scenario(...given))).problems.map(({ kind }) => kind)),
];
const notesOf = async (...given) => (await cost(scenario(...given))).notes.join("\n");

describe("each call", () => {
  for (const [library, sum] of [
    ["mpi", SUM],
    ["gloo", "dist.all_reduce(data)"],
  ]) {
    const { text, names } = callChecks(library);
    for (const name of names)
      test(`${library}: ${name}`, async () => {
        const python = `${text}\ndef allreduce(comm, data):\n    ${name}(comm)\n    ${sum}\n`;
        assert.deepEqual((await prove({ python, ranks: CALL_RANKS, count: 2, buffered: 0 })).problems, []);
      });
  }
});

describe("a failure names its cause, line and rank", () => {
  const cases = [
    ["if", /syntax error/, 3, null],
    ["data[4 * (me == 2)]", /raises IndexError: index 4 is out of bounds/, 3, 2],
    ["sys.exit(2)", /exits before it has a result, with sys.exit\(2\)/, 3, 0],
    ["\ntry: 1 / 0\nexcept Exception: comm.Abort(1)", /calls Abort\(1\) after ZeroDivisionError/, 5, 0],
    ["allreduce(comm, data)", /calls nest too deeply/],
    [
      "comm.Send(data, 3)",
      /MPI.Exception: MPI_ERR_RANK: invalid rank \(it is 3, and the ranks are 0 to 2\)/,
      3,
      0,
    ],
    [
      "comm.Sendrecv(data, right, 0, data[:3].copy(), left)",
      /16 bytes arrive, and the buffer has room for 12/,
      3,
    ],
    [
      "comm.Sendrecv(data, right, 0, np.zeros(4), left)",
      /message of float32 is received in a buffer of float64/,
      3,
    ],
    [
      "comm.Sendrecv(data, right, 0, bytearray(16), left)",
      /cannot trace data that is received as raw bytes/,
      3,
    ],
    ["comm.Send(data.astype(np.float16), right)", /data of float32 that is sent as float16/, 3, 0],
    ["comm.Send([data, 5, MPI.FLOAT], right)", /first 20 bytes of a buffer that has only 16/, 3, 0],
    ["comm.send(data, right); comm.Recv(data, left)", /pickled message is received in a buffer/, 3],
    ["comm.Send(data, right); comm.recv()", /buffer is received as a pickled object/, 3],
    ["comm.Allreduce(MPI.IN_PLACE, [data, MPI.DOUBLE])", /reduces an array of float32 as MPI.DOUBLE/, 3, 0],
    [
      "comm.Allreduce(MPI.IN_PLACE, data[me:])",
      /gives this reduction 4 elements of float32, and another 3/,
      3,
      0,
    ],
    ["comm.Irecv(data, left); comm.Send(data, right)", /read before the program has waited/, 3, 0],
    ["comm.Iallreduce(MPI.IN_PLACE, data)", /collective had not been waited for/],
    ["got = data.copy(); comm.Ibcast(got); data += got", /read before the program has waited/, 3],
    ["comm.Sendrecv(data, right, 0, data, left)", /receives into the buffer that it sends/, 3],
    ["comm.isend(bytes(40_000), right); comm.irecv().wait()", /has room for 32768/, 3],
    ["{MPI.SUM: np.add}", /'mpi4py.MPI.Op'/, 3, 0],
    ["MPI.Datatype.Create_struct([], [], [])", /cannot trace MPI.Datatype.Create_struct/, 3, 0],
    ["comm.Recv(data, me)", /waits for a message from itself/, 3, 0],
    ["MPI.Win.Create(data)", /cannot trace MPI.Win.Create/, 3, 0],
    ["\ntry: comm.Mprobe()\nexcept: pass", /cannot trace MPI.Intracomm.Mprobe/, 4, 0],
    ["comm.Alreduce(data)", /AttributeError: .*Intracomm' has no attribute 'Alreduce'/, 3, 0],
    ["me or comm.Ibarrier()", /cannot trace Ibarrier/, 3, 0],
    ["import scipy.special, tqdm; tqdm.tqdm([])", /uses tqdm.tqdm, but there is no module tqdm here/, 3, 0],
    ["import threading; threading.Thread()", /cannot trace threading.Thread/, 3, 0],
    [
      "sys.n = getattr(sys, 'n', 0) + 1; comm.send(0, right, sys.n); comm.recv()",
      /something else each time/,
      3,
      0,
    ],
    ...sized([], [["\nwhile True: data[0] + data[0]", /more than 500,000 times/, 4, 0]]),
  ];
  for (const [body, message, line, rank] of sample(cases, 15))
    test(body.trim().replaceAll("\n", "; "), () =>
      assert.rejects(prove(scenario(body)), {
        key: "python",
        message,
        ...(line !== undefined && { line }),
        ...(rank !== undefined && { rank }),
      }),
    );

  test("in torch", async () => {
    const fails = (body, message) =>
      assert.rejects(prove(scenario(body, { head: TORCH })), { message, line: 3 });
    await fails("dist.isend(data, right); dist.recv(data[:1], left)", /16 bytes arrives for a tensor of 4/);
    await fails("dist.all_reduce(data[::2])", /not contiguous/);
    await fails("dist.reduce(data, 0); dist.all_reduce(data)", /overwrites the tensor on every rank but dst/);
    const swap = "got = data.clone(); work = dist.isend(data, right); dist.recv(got, left)";
    await fails(`${swap}; work.wait(); work.wait()`, /a second time, at which Gloo hangs/);
    await fails(`${swap}; any(iter(work.is_completed, True))`, /stays False until its wait/);
    await fails("got = data.clone(); dist.all_reduce(got, async_op=True); data += got", /read before/);
    await fails("dist.group.WORLD.allreduce([data])", /cannot trace ProcessGroup.allreduce/);
    await fails("torch.nn.Linear(4, 1)(data)", /cannot trace Linear.forward/);
    await fails("dist.rpc.init_rpc()", /cannot trace torch.distributed.rpc.init_rpc/);
  });

  test("a module without the function is shown the lines to add", async () => {
    await assert.rejects(prove({ python: "def ring(send, recv): pass\n" }), /Add one that calls yours/);
    await assert.rejects(prove({ python: "\ndef allreduce(send, recv): pass\n" }), {
      message: /submitted = allreduce/,
      line: 2,
    });
    await assert.rejects(
      prove({ python: "def allreduce_inter(a, b, c): pass\n", ranks: 1 }),
      /at least 2 ranks/,
    );
    await assert.rejects(prove({ python: `#${"é".repeat(2 ** 19)}\n` }), { code: "limit" });
  });
});

describe("replay", () => {
  const PASS_ALONG = `held = data.copy()
for _ in range(comm.size - 1):
    held = swap(held)
    data += held`;
  const swapping = (lines) => `\ndef swap(held):\n${lines.replace(/^/gm, "    ")}\n${PASS_ALONG}`;

  test("handlers, `finally` and `with` do not see a rank being unwound", async () => {
    const retrying = `comm.send(held, right)
while True:
    try: return comm.recv(source=left)
    except: comm.send("again", right)`;
    const tidying = `import contextlib
with contextlib.suppress(BaseException):
    try: got = comm.sendrecv(held, right, source=left)
    finally: comm.Barrier(); float(len(got))
return got`;
    for (const lines of [retrying, tidying]) assert.deepEqual(await kindsOf(swapping(lines)), []);
  });

  test("globals, modules, clocks and random numbers start afresh", async () => {
    const head = `${HEAD}; import os, random, time; calls = []; MPI.loads = getattr(MPI, "loads", 0) + 1`;
    const body = `calls.append(me); assert (calls, MPI.loads, os.environ["RANK"]) == ([me], 1, str(me))
assert __name__ != "__main__" and __file__ and len(sys.argv) == 1
tag = random.randrange(999) + np.random.randint(999) + random.Random().randrange(999) + time.time_ns() % 10**9
assert len(set(comm.allgather(tag))) == 3
comm.sendrecv(0, right, tag, source=left); ${SUM}`;
    assert.deepEqual(await kindsOf(body, { head }), []);
  });

  test("a message that is not what a rank guessed leaves no mark", async () => {
    const body = `got = np.zeros(5, data.dtype)
comm.Sendrecv(np.append(data / 2, data.dtype.type(0)), right, recvbuf=got, source=left)
assert got[4] == 0
return data + 2 * got[:4]`;
    const { outputs, traffic } = await run(
      scenario(body, {
        ranks: 2,
        inputs: [
          [1, 2, 3, 4],
          [10, 20, 30, 40],
        ],
      }),
    );
    assert.deepEqual(outputs[0], [11, 22, 33, 44]);
    assert.deepEqual(traffic[0], [0, 1, 1, 20]);
    const shown =
      "got = data.copy(); comm.Sendrecv(data, right, 0, got, left); assert str(got[1]) == f'r{left}[1]'";
    assert.deepEqual(await kindsOf(`${shown}; ${SUM}`), []);
  });

  test("a driver at the top level runs, and its messages are left out", async () => {
    const driver = `
ones = np.ones(8)
allreduce(MPI.COMM_WORLD, ones)
MPI.COMM_WORLD.Barrier()
assert np.allclose(ones, MPI.COMM_WORLD.size)
`;
    const plain = scenario(swapping("return comm.sendrecv(held, right, source=left)"));
    assert.deepEqual(
      (await run({ ...plain, python: plain.python + driver })).traffic,
      (await run(plain)).traffic,
    );
    for (const line of ["sys.argv[1]", "MPI.COMM_WORLD.recv()", "MPI.COMM_WORLD.bcast(np.zeros(10**5))"])
      await assert.rejects(
        prove({ ...plain, python: plain.python + line }),
        /Put a driver under if __name__/,
      );
  });

  test("each line is printed once, up to a limit", async () => {
    const printed = async (body) =>
      (await grade(AT_THREE, program(`${body}; ${SUM}`), { language: "python" })).printed.lines;
    const body = "import logging; print('a', end=' '); print(me, file=sys.stderr); logging.warning('b')";
    const lines = [0, 1, 2].flatMap((rank) => [`rank ${rank}: a ${rank}`, `rank ${rank}: WARNING:root:b`]);
    assert.deepEqual(await printed(body), lines);
    const flood = await printed("print(('x' * 600 + chr(10)) * 300)");
    assert.deepEqual([flood.length, flood[0].length], [201, "rank 0: ".length + 500]);
    assert.match(flood[200], /only the first 200 lines/);
  });

  test("siblings are imported afresh, and a failure in one names it", async () => {
    const modules = {
      "lib/__init__.py": "from .sums import total\n",
      "lib/sums.py": `try: import cupy
except ImportError: calls = []
def total(comm, data):
    calls.append(1)
    return comm.reduce(data) if len(calls) > 1 else sum(comm.allgather(data))
`,
    };
    const verdictOf = (body) =>
      grade(AT_THREE, program(body, "from lib import total"), { language: "python", modules });
    assert.equal((await verdictOf("return total(comm, data)")).verdict, "passed");
    assert.match((await verdictOf("return total(None, data)")).summary, /line 3: .*in lib\/sums.py, line 5/i);
  });
});

describe("timing", () => {
  const hub = (receive) => `got = data.copy()
if me: comm.Send(data, 0)
for source in range(1, comm.size * (me == 0)):
    ${receive}
comm.Bcast(data)`;

  test("a program must be right whichever message comes first", async () => {
    assert.deepEqual(await kindsOf(hub("comm.Recv(got); data += got")), []);
    const assuming =
      "status = MPI.Status(); comm.Recv(got, status=status); data += got * (status.source == source)";
    assert.deepEqual(await kindsOf(hub(assuming)), ["missing"]);
    await assert.rejects(prove(scenario(hub("comm.Irecv(got, source).Test(); data += got"))), /read before/);
  });

  test("a barrier, or a sender's earlier blocking send, keeps a message from a receive from any source", async () => {
    const after = (...waits) => `
if me == 0: first = comm.recv(tag=0); ${waits[0]}; assert (first, comm.recv()) == (1, 2)
if me == 1: comm.send(1, 0); ${waits[1]}
if me == 2: ${waits[2]}; comm.send(2, 0)
${SUM}`;
    assert.deepEqual(await kindsOf(after(...Array(3).fill("comm.Barrier()"))), []);
    const handshake = after("comm.recv(tag=9)", "pass", "comm.send(0, 0, 9)");
    assert.deepEqual(await kindsOf(handshake, { buffered: 0 }), []);
    await assert.rejects(prove(scenario(handshake)), /AssertionError/);
    const onGloo = handshake
      .replace(SUM, "dist.all_reduce(data)")
      .replace("comm.recv(tag=0)", "dist.recv(box)")
      .replace("comm.recv(tag=9)", "dist.recv(box, 2, tag=9)")
      .replace("comm.recv()", "dist.recv(box)")
      .replaceAll(/comm.send\(\d, 0(?:, (9))?/g, (_, tag) => `dist.send(box, 0, tag=${tag ?? 0}`);
    assert.deepEqual(await kindsOf(onGloo, { head: `${TORCH}; box = torch.zeros(1)` }), []);
  });

  test("rings that poll or take any source are checked for P = 1 to 17 within the limits", async () => {
    for (const swap of sample(
      [
        "got = comm.sendrecv(out, right)",
        "pair = [comm.Isend(out, right), comm.Irecv(got, left)]\n    while not MPI.Request.Testall(pair): pass",
      ],
      1,
    )) {
      const body = `
def swap(out, got):
    ${swap}
    return got
parts = np.array_split(data, comm.size)
for step in range(2 * comm.size - 2):
    mine = parts[(me - step - 1) % comm.size]
    got = swap(parts[(me - step) % comm.size], mine.copy())
    mine[:] = mine + got if step < comm.size - 1 else got`;
      const challenge = AT_THREE.replace("check: 3", "check: 1-17");
      assert.equal((await grade(challenge, program(body), { language: "python" })).verdict, "passed");
    }
  });

  test("Gloo loses a send whose work is dropped, and holds up an empty one", async () => {
    const onGloo = (body, keys) => [
      `got = data.clone(); ${body}; dist.all_reduce(data)`,
      { head: TORCH, ...keys },
    ];
    const dropping = "dist.isend(data, right); dist.recv(got, left)";
    const empty = "dist.send(data[:0], right); dist.recv(got[:0], left)";
    for (const body of [dropping, empty]) {
      assert.deepEqual(await kindsOf(...onGloo(body)), ["deadlock"], body);
      assert.deepEqual(await kindsOf(...onGloo(body, { buffered: "1MiB" })), [], body);
    }
    assert.deepEqual(await kindsOf(...onGloo(`kept = ${dropping}`)), []);
    const posted = "work = dist.irecv(got, left); dist.barrier(); dist.isend(data, right); work.wait()";
    assert.match(await notesOf(...onGloo(posted)), /Line 3: nothing waits for this send, and Gloo loses it/);
  });

  test("waits that never end are deadlocks", async () => {
    for (const body of [
      "comm.Recv(data, left); comm.Send(data, right)",
      "comm.Ssend(data, right); comm.Recv(data, left)",
      "\nwhile not comm.Iprobe(): pass",
      "\nwhile True: comm.Recv(data, left)",
      "MPI.Request.Waitany([comm.irecv(source=left)])",
      "me and comm.Barrier()",
      "me or comm.Recv(data, 1); comm.Barrier(); me == 1 and comm.Send(data, 0)",
      "comm.Bcast(data, 1) if me else comm.Reduce(MPI.IN_PLACE, data)",
    ]) {
      const kinds = await kindsOf(body);
      assert.ok(kinds.includes("deadlock") || kinds.includes("unmatched"), `${body}: ${kinds}`);
    }
  });
});

test("what works here and may not elsewhere is a warning", async () => {
  const got = "comm.Recv(data.copy(), left)";
  for (const [body, warning] of [
    [`comm.Isend(data, right); ${got}`, /Line 3: nothing waits for this send/],
    [
      `out = data.copy(); sending = comm.Isend(out, right); comm.Recv(out, left); sending.Wait()`,
      /rewritten before/,
    ],
    [
      "comm.Sendrecv(np.ones(1), right, 0, np.zeros(1, int), left)",
      /float64 is received in a buffer of int64/,
    ],
    ["comm.Split_type(MPI.COMM_TYPE_SHARED)", /all the ranks on one machine/],
  ])
    assert.match(await notesOf(`${body}; ${SUM}`), warning);
});

test("a deadlock is explained by the message that nearly matches", async () => {
  for (const [body, warning] of [
    [
      "comm.sendrecv(0, right, 1, None, left, 2)",
      /waits for tag 2, but the message that rank 2 sent on line 3 has tag 1/,
    ],
    ["comm.Dup().send(0, right); comm.recv()", /on another communicator/],
    ["comm.recv() if me else comm.bcast(0)", /rank 0 is in bcast on line 3/],
    ["comm.scatter() if me else comm.bcast(0)", /this scatter does not match the bcast of rank 0/],
  ])
    assert.match(JSON.stringify(await prove(scenario(body))), warning);
});

test("messages cost their padding and headers, and a pickle only its arrays", async () => {
  for (const [sent, bytes] of [
    ["data", 16],
    ["{'index': 3, 'parts': [data[:1], data[2]]}", 8],
    ["data.astype(float)", 32],
    ["np.append(data, np.float32([0, 7]))", 24],
    ["np.arange(3)", 24],
    ["None", 4],
  ]) {
    const body = `comm.sendrecv(${sent}, right); return data + comm.sendrecv(data, right)`;
    assert.deepEqual((await run(scenario(body, { ranks: 2 }))).traffic[0], [0, 1, 2, 16 + bytes], sent);
  }
});
