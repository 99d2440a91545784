// The gallery's questions. tests/node/questions.test.js holds each answer against the API.

import { msg, type Words } from "../core/msg.js";
import type { Settings } from "../model/settings.js";

export interface Question {
  /** Links name it, so it never changes. */
  name: string;
  title: Words;
  answer: Words;
  /** What it opens in Explore, or in Training. */
  settings: Settings;
  /** The view of that scenario on its card. */
  picture: "stage" | "pattern" | "network" | "overlay" | "timeline" | "chart" | "sum" | "step";
}

export const QUESTIONS: Question[] = [
  {
    name: "ring",
    title: msg`Why does the ring win?`,
    answer: msg`Its messages never share a link. Halving-doubling has fewer steps, but here up to 4 of its messages share one link, so it takes 1.7 times as long. The textbook model ignores links, and misses this.`,
    settings: { topology: "ring", ranks: "8", compare: "halving-doubling", timing: "network" },
    picture: "stage",
  },
  {
    name: "naive",
    title: msg`Why not send it all to one rank?`,
    answer: msg`All 7 vectors queue on that rank’s one link, and so do the 7 results. That takes 8 times as long as the ring.`,
    settings: { algorithm: "naive", ranks: "8", tab: "network", step: "1" },
    picture: "network",
  },
  {
    name: "small",
    title: msg`What is best for a small vector?`,
    answer: msg`Few steps, because starting a small message takes longer than sending it. Recursive doubling needs 3 steps where the ring needs 14, and is 4.5 times as fast.`,
    settings: {
      algorithm: "recursive-doubling",
      ranks: "8",
      bytes: "4KiB",
      tab: "pattern",
      rivals: "ring",
      detail: "off",
    },
    picture: "pattern",
  },
  {
    name: "crossover",
    title: msg`When does the ring overtake a tree?`,
    answer: msg`At 247 KiB on these 8 ranks. Below that, the binomial tree’s 6 steps beat the ring’s 14. Above it, the ring wins because it keeps every link busy.`,
    settings: { ranks: "8", bytes: "256KiB", rivals: "binomial", tab: "cost" },
    picture: "chart",
  },
  {
    name: "slow-link",
    title: msg`What does one slow link cost?`,
    answer: msg`Almost as much as if all were slow, because every step uses it. One link that is 10 times slower makes the whole ring take 9.9 times as long.`,
    settings: { topology: "ring", ranks: "8", slow: "h2>h3:10", tab: "network" },
    picture: "network",
  },
  {
    name: "late",
    title: msg`Who waits for a late rank?`,
    answer: msg`At first only its neighbour, but the delay moves on by one rank in each step. A start that is 2 ms late makes the whole allreduce 2 ms longer.`,
    settings: { topology: "ring", ranks: "8", late: "3:2ms", tab: "pattern", clock: "model" },
    picture: "timeline",
  },
  {
    name: "two-trees",
    title: msg`Why use two trees?`,
    answer: msg`Each carries half of the vector, and the ranks that forward in one are leaves in the other. No rank sends more than 2 vectors’ worth, where a parent in a single tree sends 3.`,
    settings: { algorithm: "double-binary-tree:segments=2", ranks: "8" },
    picture: "stage",
  },
  {
    name: "pipeline",
    title: msg`What does a pipeline gain?`,
    answer: msg`Links work at the same time instead of in turn. Cut into 8 segments, the vector gets along this chain and back 2.4 times as fast as in one piece.`,
    settings: { algorithm: "chain:segments=8", ranks: "4", tab: "pattern" },
    picture: "pattern",
  },
  {
    name: "six-ranks",
    title: msg`Can 6 ranks be slower than 8?`,
    answer: msg`Yes. Halving-doubling needs a power of two, so 2 ranks first hand over their whole vectors and then wait for the result. That takes twice as long as on 8 ranks.`,
    settings: { algorithm: "halving-doubling", ranks: "6", tab: "pattern" },
    picture: "pattern",
  },
  {
    name: "placement",
    title: msg`Does it matter where the ranks sit?`,
    answer: msg`Yes. In order, the ring leaves each node once. Shuffled, up to 4 messages share a node’s link, and the same ring takes 3.9 times as long.`,
    settings: { topology: "cluster:per-node=4", ranks: "16", placement: "shuffled", tab: "network" },
    picture: "network",
  },
  {
    name: "torus",
    title: msg`What is a torus good for?`,
    answer: msg`Short rings, first along the rows and then along the columns. They send as much as one long ring does, but in 12 steps instead of 30.`,
    settings: { algorithm: "torus", topology: "torus", ranks: "16", tab: "network", step: "1" },
    picture: "network",
  },
  {
    name: "floats",
    title: msg`Does the order of adding matter?`,
    answer: msg`With floats, yes. Every element here adds up the same four numbers, whose sum is 2. Each chunk starts at a different rank and rounds differently, so the ring gives 1, 0, 1, 0.`,
    settings: {
      topology: "ring",
      inputs: "1e8 1e8 1e8 1e8; 1 1 1 1; -1e8 -1e8 -1e8 -1e8; 1 1 1 1",
      tab: "floats",
    },
    picture: "sum",
  },
  {
    name: "broken-torus",
    title: msg`What if a cable of the torus breaks?`,
    answer: msg`Algorithms that count on that cable crowd onto the detour, and the best takes 2.3 times the lower bound. Trees that are made for this network spread the load over every link, and come within 5% of it.`,
    settings: {
      algorithm: "synthesized",
      topology: "torus",
      ranks: "16",
      bytes: "1GB",
      cut: "h0>h1",
      tab: "network",
      overlay: "change",
    },
    picture: "overlay",
  },
  {
    name: "training",
    title: msg`Does training wait for the allreduce?`,
    answer: msg`Only for part of it. Gradients are sent while backward still runs, so this step waits for 17% of its time instead of 39%. With 4 times the tokens there is more compute to hide behind, and it waits for 4%.`,
    settings: { view: "training", gpu: "a100", ranks: "16", tokens: "2048" },
    picture: "step",
  },
];

/** The keys that open a question. */
export function opening({ name, settings }: Question): Settings {
  return { ...settings, question: name };
}
