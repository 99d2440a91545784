// Each answer of the gallery says what the API finds for its scenario.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cost, curves, rounding, run, simulate, synthesize, trainingStep } from "../../dist/api.js";
import { imported } from "../../scripts/lib/text.js";

const { QUESTIONS } = await imported("www/questions/questions.ts");
const { scenarioOf } = await imported("www/model/settings.ts");
const { formatterOf } = await imported("www/text/translator.ts");
const english = formatterOf({ format: "allreduce-text", version: 2, text: {} }, "en", "en.json");

const seconds = async (scenario) => (await simulate(scenario)).seconds;
/** How many times as long the one takes as the other, to two digits. */
const ratio = async (one, other) => Number(((await seconds(one)) / (await seconds(other))).toPrecision(2));
const steps = async (scenario) => (await cost(scenario)).steps;
const sharing = async (scenario) =>
  Number(/up to (\d+) messages share/.exec((await simulate(scenario)).bottleneck)?.[1] ?? 1);
const vectorsSent = async (scenario) => {
  const { volume, bytes } = await cost(scenario);
  return volume.busiest / bytes;
};
const traffic = async (scenario) => (await run({ ...scenario, engine: "single-thread" })).traffic;

/** The phrases that each answer must have. */
const CLAIMS = {
  async ring(ring, { compare }) {
    const other = { ...ring, algorithm: compare };
    assert.equal(await sharing(ring), 1);
    assert.ok((await steps(other)) < (await steps(ring)));
    return [`up to ${await sharing(other)} of`, `${await ratio(other, ring)} times as long`];
  },
  async naive(naive) {
    return [
      `All ${await sharing(naive)} vectors`,
      `${Math.round(await ratio(naive, { ...naive, algorithm: "ring" }))} times as long`,
    ];
  },
  async small(doubling) {
    const [ring, { formula }] = [{ ...doubling, algorithm: "ring" }, await cost(doubling)];
    assert.ok(formula.startup.seconds > formula.transfer.seconds);
    return [
      `${await steps(doubling)} steps where the ring needs ${await steps(ring)}`,
      `${await ratio(ring, doubling)} times as fast`,
    ];
  },
  async crossover(ring, { rivals }) {
    const [{ at, faster }, ...others] = (await curves(ring, rivals)).bySize.crossovers;
    assert.deepEqual([faster, others], [0, []]);
    return [
      `At ${Math.round(at / 1024)} KiB on these ${ring.ranks} ranks`,
      `${await steps({ ...ring, algorithm: rivals })} steps beat the ring’s ${await steps(ring)}`,
    ];
  },
  async "slow-link"({ slow, ...ring }) {
    return [`${slow.split(":")[1]} times slower`, `${await ratio({ ...ring, slow }, ring)} times as long`];
  },
  async late({ late, ...ring }) {
    const lost = (await seconds({ ...ring, late })) - (await seconds(ring));
    return [
      `${Number.parseFloat(late.split(":")[1])} ms late`,
      `${Number((lost * 1000).toFixed(3))} ms longer`,
    ];
  },
  async "two-trees"(trees) {
    return [
      `more than ${await vectorsSent(trees)} vectors`,
      `sends ${await vectorsSent({ ...trees, algorithm: "tree" })}.`,
    ];
  },
  async pipeline(chain) {
    return [
      `${chain.algorithm.split("=")[1]} segments`,
      `${await ratio({ ...chain, algorithm: "chain:segments=1" }, chain)} times as fast`,
    ];
  },
  async "six-ranks"(six) {
    const messages = await traffic(six);
    const folded = [0, 1, 2, 3, 4, 5].filter(
      (rank) => messages.filter(([from]) => from === rank).length === 1,
    );
    assert.equal(Math.round(await ratio(six, { ...six, ranks: 8 })), 2);
    return [`so ${folded.length} ranks`, "twice as long as on 8"];
  },
  async placement(shuffled) {
    const ordered = { ...shuffled, placement: "linear" };
    assert.equal(await sharing(ordered), 1);
    return [`up to ${await sharing(shuffled)} messages`, `${await ratio(shuffled, ordered)} times as long`];
  },
  async torus(torus) {
    const ring = { ...torus, algorithm: "ring" };
    assert.equal(await vectorsSent(torus), await vectorsSent(ring));
    return [`${await steps(torus)} steps instead of ${await steps(ring)}`];
  },
  async "broken-torus"(torus) {
    const { catalogue, full, lowerBound } = await synthesize(torus);
    assert.ok(full.seconds < 1.05 * lowerBound);
    // Each of the 31 cables has two links.
    assert.equal(full.loads.busy.filter((share) => share > 0).length, 62);
    return [`${(catalogue.seconds / lowerBound).toFixed(1)} times the lower bound`, "within 5%"];
  },
  async training(job) {
    const waiting = async (changes) => {
      const { exposed, seconds } = await trainingStep({ ...job, ...changes });
      return `${Math.round((100 * exposed) / seconds)}%`;
    };
    return [
      `${await waiting()} of its time instead of ${await waiting({ parallel: "ddp:overlap=off" })}`,
      `waits for ${await waiting({ tokens: 4 * job.tokens })}.`,
    ];
  },
  async floats(ring) {
    const [{ exact }, { outputs }] = [await rounding(ring), await run({ ...ring, engine: "single-thread" })];
    return [`sum is ${exact}.`, `gives ${outputs[0].join(", ")}.`];
  },
};

for (const { name, answer, settings } of QUESTIONS)
  test(`the answer to the question "${name}" is true`, async () => {
    for (const phrase of await CLAIMS[name](Object.fromEntries(scenarioOf(settings)), settings))
      assert.ok(english(answer).includes(phrase), `"${phrase}" is not in: ${english(answer)}`);
  });
