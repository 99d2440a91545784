import awkward from "../../course/lessons/awkward.md";
import benchmark from "../../course/lessons/benchmark.md";
import failures from "../../course/lessons/failures.md";
import floats from "../../course/lessons/floats.md";
import latency from "../../course/lessons/latency.md";
import naive from "../../course/lessons/naive.md";
import overlap from "../../course/lessons/overlap.md";
import ring from "../../course/lessons/ring.md";
import sharding from "../../course/lessons/sharding.md";
import sharedLinks from "../../course/lessons/shared-links.md";
import synthesis from "../../course/lessons/synthesis.md";
import trees from "../../course/lessons/trees.md";
import twoGroups from "../../course/lessons/two-groups.md";
import what from "../../course/lessons/what.md";

/** The lessons' files by name, in the order in which they are taught. */
export const LESSONS: Record<string, string> = {
  what: what,
  naive: naive,
  ring: ring,
  latency: latency,
  trees: trees,
  awkward: awkward,
  "two-groups": twoGroups,
  "shared-links": sharedLinks,
  synthesis: synthesis,
  floats: floats,
  failures: failures,
  benchmark: benchmark,
  overlap: overlap,
  sharding: sharding,
};
