// Times a scenario's algorithm on this machine's Workers over a range of sizes, and fits the textbook model to that.

import * as core from "../../pkg/core.js";
import { AllreduceError } from "../core/errors.js";
import { withCore } from "../core/load.js";
import { msg } from "../core/msg.js";
import { type Prepared, withKeys } from "../core/prepared.js";
import type { Engine, Fit } from "../core/types.js";
import type { CallOptions } from "./analyse.js";
import { record } from "./dispatch.js";
import { asksSynthesis, inTools } from "./prepare.js";

/** What was timed, and the α and bandwidth that explain it best. They describe this machine, not a network. */
export interface Measurement extends Fit {
  algorithm: string;
  ranks: number;
  engine: Engine;
  threads: number;
}

const SIZES = [10, 12, 14, 16, 18, 20, 22, 24].map((power) => 2 ** power);
/** Sizes at which the ranks would hold more than this in all are left out. */
const MOST_BYTES = 2 ** 27;
/** Each size takes about four times as long as the last, so the sweep ends after one that takes this long. */
const LONG_MS = 4000;
const LEAST_SIZES = 3;
const MOST_RANKS = 64;
/** The keys that say what runs. The others would change its size, slow it or break it. */
const KEPT = ["collective", "algorithm", "root", "library", "topology", "preset", "engine"];

export async function measure(given: Prepared, { signal, onProgress }: CallOptions): Promise<Measurement> {
  const { ranks } = await withCore(() => core.cost(given, 0));
  if (ranks < 2 || ranks > MOST_RANKS)
    throw AllreduceError.at("limit", "ranks", msg`measuring takes from 2 to ${MOST_RANKS} ranks.`);
  if (asksSynthesis(given))
    throw AllreduceError.at(
      "conflict",
      "algorithm",
      msg`a synthesized schedule is for one size, and measuring sweeps many. Choose another algorithm.`,
    );
  const kept = { ...given, fields: given.fields.filter(([key]) => KEPT.includes(key)) };
  const scenario = withKeys(kept, [
    ["ranks", String(ranks)],
    ["inputs", "random"],
  ]);
  const [sizes, points] = [SIZES.filter((bytes) => bytes * ranks <= MOST_BYTES), [] as number[]];
  let last: Omit<Measurement, keyof Fit> | undefined;
  // The first run also pays for compiling the code that it uses.
  await record(withKeys(scenario, [["count", String(64 * ranks)]]), { signal, isBatched: true });
  for (const size of sizes) {
    onProgress?.(points.length / 2 / sizes.length);
    // An alltoall needs equal blocks.
    const count = ranks * Math.ceil(size / 4 / ranks);
    const start = performance.now();
    const { seconds, engine, threads, runInfo, checks } = await record(
      withKeys(scenario, [["count", String(count)]]),
      {
        signal,
        isBatched: true,
      },
    );
    if (checks.includes("differs"))
      throw new AllreduceError("internal", msg`A run gave a wrong result, so its time means nothing.`);
    points.push(4 * count, seconds);
    last = { algorithm: runInfo.algorithm, ranks, engine, threads };
    // Copies on their way count too.
    const isEnough = 4 * runInfo.dataBytes > 1.01 * MOST_BYTES || performance.now() - start > LONG_MS;
    if (isEnough && points.length >= 2 * LEAST_SIZES) break;
  }
  return { ...(await inTools({ verb: "sweep", scenario, points }, signal)), ...last } as Measurement;
}
