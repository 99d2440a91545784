import assert from "node:assert/strict";
import { test } from "node:test";
import { catalogue, cost, network, prove, rounding, run } from "../../dist/api.js";

const { algorithms, topologies } = await catalogue();

test("the default run is a ring on four Workers", async () => {
  const outcome = await run();
  assert.deepEqual(outcome.outputs, Array(4).fill([1111, 2222, 3333, 4444]));
  assert.deepEqual(outcome.traffic, [
    [0, 1, 6, 24],
    [1, 2, 6, 24],
    [2, 3, 6, 24],
    [3, 0, 6, 24],
  ]);
  assert.deepEqual(outcome.sent[0], { messages: 6, bytes: 24 });
  assert.deepEqual(
    [outcome.algorithm, outcome.engine, outcome.threads, outcome.agree],
    ["ring", "workers", 4, true],
  );
});

test("Workers and one thread give the same bits and traffic", async () => {
  const scenarios = [
    { ranks: 5, count: 3 },
    { ranks: 6, count: 20_001, repeat: 3, op: "mean" },
    { ranks: 3, shape: [2, 7, 3], op: "concat" },
  ];
  for (const { name, collectives } of algorithms) {
    const collective = collectives.includes("allreduce") ? "allreduce" : collectives[0];
    for (const scenario of scenarios) {
      const on = (engine) => run({ algorithm: name, collective, inputs: "random", engine, ...scenario });
      const [workers, single] = await Promise.all([on("workers"), on("single-thread")]);
      assert.deepEqual([workers.engine, single.engine], ["workers", "single-thread"]);
      assert.deepEqual(
        [workers.outputs, workers.traffic, workers.agree],
        [single.outputs, single.traffic, single.agree],
        name,
      );
    }
  }
});

test("beyond 64 ranks, ranks share Workers", async () => {
  const inputs = Array.from({ length: 70 }, (_, rank) => [rank]);
  const { outputs, threads } = await run({ algorithm: "halving-doubling", inputs });
  assert.deepEqual([outputs, threads], [Array(70).fill([2415]), 64]);
});

test("values cross exactly", async () => {
  const first = async (scenario) => (await run({ engine: "single-thread", ...scenario })).outputs[0];
  assert.deepEqual(await first({ inputs: [[0.1, -0, Number.NaN, -Infinity]] }), [
    Math.fround(0.1),
    -0,
    Number.NaN,
    -Infinity,
  ]);
  assert.deepEqual(await first({ dtype: "f64", inputs: [new Float64Array([0.1]), [0.2]] }), [0.1 + 0.2]);
  assert.deepEqual(
    await first({
      dtype: "i64",
      inputs: [
        [2n ** 60n, 1],
        ["1", 2],
      ],
    }),
    ["1152921504606846977", 3],
  );
  assert.deepEqual(await first({ inputs: [[], []] }), []);
});

test("a tensor keeps its shape, and a fallback is named", async () => {
  const { algorithm, shape, notes } = await run({ shape: "2x3" });
  assert.deepEqual([algorithm, shape], ["tree", [2, 3]]);
  assert.match(notes[0], /binary tree/);
});

test("large results are typed arrays", async () => {
  const { outputs, checks } = await run({ ranks: 2, count: 3e6, dtype: "i32", inputs: "digits" });
  assert.ok(outputs[1] instanceof Int32Array);
  assert.deepEqual([outputs[1].at(-1), checks], [33e6, ["equal", "equal"]]);
});

test("a cancelled run rejects, and the next is unharmed", async () => {
  const cancelled = run({ ranks: 8, count: 1e6, repeat: 1000 }, { signal: AbortSignal.timeout(500) });
  const next = run({ inputs: [[1], [2]] });
  await assert.rejects(cancelled, { code: "cancelled" });
  assert.deepEqual((await next).outputs, [[3], [3]]);
});

test("bad input rejects with a code, the key and the cause", async () => {
  await assert.rejects(run({ ranks: 0 }), {
    name: "AllreduceError",
    code: "invalid-value",
    key: "ranks",
    message: /at least 1/,
  });
  await assert.rejects(cost({ size: 1 }), { code: "unknown-key" });
  await assert.rejects(cost({ ranks: {} }), { code: "invalid-value", key: "ranks" });
  await assert.rejects(cost("ring"), { code: "invalid-value" });
  await assert.rejects(run({ ranks: 2000 }), { code: "limit", message: /1,024/ });
  await assert.rejects(run({ inputs: [[1, 2], [3]] }), {
    code: "incoherent-tensor",
    message: /rank 1 \(row 2\) has 1 value/,
  });
});

/** Evaluates a factor of a closed form as a reader would. */
function evaluate(text, symbols) {
  const code = text
    .replaceAll("−", "-")
    .replace(/([\w)⌉])(?=[A-Za-z(⌈])/g, (match, _, at, whole) =>
      /^(lo|og)/.test(whole.slice(at)) ? match : `${match}*`,
    )
    .replace(/log₂(\w)/g, "Math.log2($1)")
    .replaceAll("⌈", "Math.ceil(")
    .replaceAll("⌉", ")");
  return new Function(...Object.keys(symbols), `return ${code}`)(...Object.values(symbols));
}

test("the formulas on screen say what is computed", async () => {
  const optioned = [
    "ring:segment=1MiB,channels=3",
    "swing:form=latency",
    "recursive-multiplying:radix=3",
    "parameter-server:servers=4",
  ];
  const variants = [
    ...algorithms.flatMap(({ name, collectives }) =>
      collectives.map((collective) => ({ algorithm: name, collective })),
    ),
    ...optioned.map((algorithm) => ({ algorithm })),
    { algorithm: "halving-doubling", library: "openmpi" },
  ];
  for (const variant of variants) {
    for (const scenario of [2, 3, 6, 8, 13].flatMap((ranks) => [{ ranks }, { ranks, root: 1 }])) {
      const { formula } = await cost({ ...variant, ...scenario });
      const symbols = {
        P: scenario.ranks,
        ...Object.fromEntries(formula.symbols.map(({ letter, value }) => [letter, value])),
      };
      for (const { text, factor } of [formula.startup, formula.transfer, formula.combine]) {
        assert.ok(
          Math.abs(evaluate(text, symbols) - factor) < 1e-9,
          `${JSON.stringify(variant)} on ${scenario.ranks}: ${text} is not ${factor}`,
        );
      }
    }
  }
});

test("the catalogue lists options, and a tree's cables give parents and children", async () => {
  for (const list of [algorithms, topologies])
    assert.equal(list.find(({ name }) => name === "tree").options[0].name, "arity");
  const { vertices, cables } = await network({ topology: "tree", ids: [40, 7, 12, 9] });
  assert.deepEqual(
    cables.map((ends) => ends.map((vertex) => vertices[vertex].id).join(">")),
    ["7>9", "7>12", "9>40"],
  );
});

test("16-bit floats cross as their exact values", async () => {
  const first = async (dtype, row) => (await run({ dtype, inputs: [row] })).outputs[0];
  const specials = [-0, Number.NaN, -Infinity];
  assert.deepEqual(await first("f16", [0.1, 2 ** -24, -65504, ...specials]), [
    0.0999755859375,
    2 ** -24,
    -65504,
    ...specials,
  ]);
  assert.deepEqual(await first("bf16", [263, ...specials]), [264, ...specials]);
});

test("other collectives and unbuffered sends run on Workers", async () => {
  const inputs = [
    [1, 2],
    [3, 4],
  ];
  const expected = {
    reduce: [[4, 6], []],
    "reduce-scatter": [[4], [6]],
    allgather: [
      [1, 4],
      [1, 4],
    ],
    alltoall: [
      [1, 3],
      [2, 4],
    ],
  };
  for (const [collective, outputs] of Object.entries(expected)) {
    const outcome = await run({ collective, inputs, buffered: 0 });
    assert.deepEqual([outcome.outputs, outcome.engine, outcome.agree], [outputs, "workers", true]);
  }
});

test("a schedule that cannot end is refused before any Worker waits for it", async () => {
  const scenario = { flaw: "send-first", buffered: "2KiB" };
  await assert.rejects(run(scenario), { code: "deadlock", message: /0 → 1 → 2 → 3 → 0/ });
  await assert.rejects(run({ flaw: "lose" }), { code: "unmatched" });
  const { correct, problems } = await prove(scenario);
  assert.deepEqual([correct, problems[0].kind, problems[0].rank], [false, "deadlock", 0]);
  assert.deepEqual((await run({ flaw: "double" })).checks, Array(4).fill("differs"));
});

test("prove and rounding give plain data", async () => {
  const { correct, ordered, sameBits, problems } = await prove({ ranks: 300 });
  assert.deepEqual([correct, ordered, sameBits, problems], [true, false, true, []]);
  const { exact, summations } = await rounding({ inputs: "1e8;1;-1e8;1", algorithm: "binomial" });
  assert.deepEqual([exact, summations[0].results, summations[0].error], [2, ["0"], -2]);
  await assert.rejects(rounding({}, 4), { code: "invalid-value", key: "element" });
});

test("an input that its type rounds is named", async () => {
  const notesOf = async (inputs, dtype) =>
    (await run({ inputs, dtype, engine: "single-thread" })).notes.join();
  assert.match(await notesOf("2049;2", "f16"), /"2049" does not fit f16, so it is rounded to 2048\./);
  assert.match(await notesOf("0;16777217", "f32"), /rounded to 16777216\./);
  assert.equal(await notesOf("0.1 1e8 inf;2.50 -0 nan", "f32"), "");
});
