import assert from "node:assert/strict";
import { test } from "node:test";
import { cost, exportAs } from "../../dist/api.js";

test("the stage at a step is an SVG that stands alone", async () => {
  const picture = await exportAs("svg", { topology: "ring", step: 2 });
  assert.match(picture, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  assert.match(picture, />3303<.*Reduce-scatter: /s);
  assert.doesNotMatch(picture, /var\(|undefined|NaN|\[object/);
  assert.match(await exportAs("svg", { view: "cost", ranks: 8 }), /passes Binomial tree at 247 KiB/);
});

test("a user's text stays text", async () => {
  const picture = await exportAs("svg", { ids: ["<a>", "&b"] });
  assert.match(picture, /id &lt;a&gt;/);
  assert.match(picture, /id &amp;b/);
});

test("the CSV holds what cost gives", async () => {
  const [heading, ...rows] = (await exportAs("csv", { axis: "ranks", rivals: "tree:arity=3" }))
    .trimEnd()
    .split("\n");
  assert.equal(heading, "ranks,ring (s),tree:arity=3 (s),lower bound (s)");
  const [ring, tree] = await Promise.all([cost({ ranks: 9 }), cost({ ranks: 9, algorithm: "tree:arity=3" })]);
  assert.ok(rows.includes(`9,${ring.seconds},${tree.seconds},${ring.lowerBound}`));
});

test("what cannot be exported is refused with the reason", async () => {
  await assert.rejects(exportAs("pdf"), { code: "invalid-value", message: /svg, csv/ });
  await assert.rejects(exportAs("svg", { ranks: 33 }), { code: "limit" });
  await assert.rejects(exportAs("svg", { step: -1 }), { code: "invalid-value", key: "step" });
});
