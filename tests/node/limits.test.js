import assert from "node:assert/strict";
import { test } from "node:test";
import { cost, curves, run } from "../../dist/api.js";
import { allreduce } from "../support/command.js";
import { SOAK_ONLY } from "../support/soak.js";
import { source } from "../support/source.js";

const { tokensOf } = await source("www/prose/tokens.ts");
const { toJsonPieces } = await source("www/cli/json.ts");

const depthOf = ({ tokens, items }) => 1 + Math.max(0, ...(tokens ?? items ?? []).map(depthOf));

test("Markdown with too many marks or levels stays text, and what is around it does not", () => {
  const crowded = "_a*".repeat(15_000);
  const [before, , paragraph] = tokensOf(`*one*\n\n${crowded}`);
  assert.equal(before.tokens[0].type, "em");
  assert.deepEqual(paragraph.tokens, [{ type: "text", raw: crowded, text: crowded }]);
  for (const mark of [">", "- ", "> 1. "]) {
    const tokens = tokensOf(`${mark.repeat(9000)}end`);
    assert.ok(depthOf({ tokens }) < 32, mark);
    assert.equal(tokens[0].raw.at(-1), "d");
  }
  assert.equal(depthOf(tokensOf("> > > *deep*")[0]), 6);
});

test("deep YAML and a long roster are refused by their limits", () => {
  const names = Array.from({ length: 10_001 }, (_, at) => `Student ${at}`).join("\n");
  for (const [args, input, said] of [
    [["lesson", "-"], `---\nversion: 1\ntitle:\n${"- ".repeat(20_000)}\n---\n`, /32 levels/],
    [["key", "--roster", "-"], names, /10,000 names/],
  ]) {
    const { status, stderr } = allreduce(args, { input });
    assert.equal(status, 2);
    assert.match(stderr, said);
  }
});

test("JSON comes in short pieces, and loses no value of a long row", () => {
  const row = Float32Array.from({ length: 50_000 }, (_, at) => at / 4);
  row.set([Number.NaN, -0, -Infinity], 20_000);
  const pieces = [...toJsonPieces({ outputs: [row, row, [], [null, { big: 2n ** 60n }]] })];
  assert.ok(pieces.every(({ length }) => length < 100_000));
  const expected = Array.from(row, (value) => (Number.isFinite(value) ? value : String(value)));
  assert.deepEqual(JSON.parse(pieces.join("")), {
    outputs: [expected, expected, [], [null, { big: String(2n ** 60n) }]],
  });
});

test("a run with too many messages for Workers is refused before any starts", async () => {
  await assert.rejects(run({ ranks: 64, repeat: 1000 }), {
    code: "limit",
    key: "engine",
    message: /single-thread/,
  });
});

test("a curve of long schedules has fewer points, but keeps its ends and its own", SOAK_ONLY, async () => {
  const scenario = { algorithm: "double-binary-tree", ranks: 2000 };
  const [tree, ring] = (await curves(scenario, "ring")).bySize.series;
  const ends = ({ points }) => [points[0][0], points.at(-1)[0]];
  assert.ok(tree.points.length < ring.points.length);
  assert.deepEqual([ends(tree), tree.current], [ends(ring), (await cost(scenario)).seconds]);
});
