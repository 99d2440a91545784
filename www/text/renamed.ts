/**
 * The keys of version 1 translation files whose templates read differently today. If holes have moved,
 * `holes` has what stands for each old one: `["", "{0}"]` drops `{0}` and turns `{1}` into `{0}`.
 */
export const RENAMED: [old: string, template: string, holes?: string[]][] = [
  ["marks n messages that slow each other.{0}", "marks n messages that slow each other.", [""]],
  ["Desk", "Editor"],
  ["Not correct. {0}", "Not correct.", [""]],
  ["among those still in", " among those still in"],
  ["in each node,", "in each node, "],
  ["among the ranks with the same shard,", "among the ranks with the same shard, "],
  ["among the leaders,", "among the leaders, "],
  ["segment {0} of", "segment {0} of "],
  ["on every ring,", "on every ring, "],
  ["for the first slice", " for the first slice"],
  ["along {0}{1},", "along {0}{1}, "],
  ["to rank {0}", " to rank {0}"],
  ["is the bottleneck:", " is the bottleneck: "],
  ["up to {0} messages share it, and", "up to {0} messages share it, and "],
  ["on rank {0}", " on rank {0}"],
  ["to {0}", " to {0}"],
  ["There is {0}>{1}.", " There is {0}>{1}."],
  ["rank {0} on", "rank {0} on "],
  ["the largest power of two within P", "the largest power of two within {0}"],
  ["the exponent of the largest power of k within P", "the exponent of the largest power of k within {0}"],
  ["the set bits in the distances 1 to P−1", "the set bits in the distances 1 to {0}−1"],
];
