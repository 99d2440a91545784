// The network simulator in wasm, beside SimGrid's SMPI on the same messages.
import { readFileSync } from "node:fs";
import { heading, median, row, target } from "./report.js";
import { MOST_SECONDS, prepareSmpi, timeSmpi } from "./smpi.js";

// A copy of its own, so that its memory is only what these cases need.
const { initSync, network, simulate } = await import("../pkg/core.js?simulate");
const exported = initSync({ module: readFileSync(new URL("../pkg/core.wasm", import.meta.url)) });
// The build shortens the exports' names.
const memory = Object.values(exported).find((each) => each instanceof WebAssembly.Memory);

const TOPOLOGIES = { switch: "switch", torus: "torus", "leaf-spine": "leaf-spine:hosts=16,spines=4" };
const SUITES = [
  {
    placement: "linear",
    mean: 120,
    each: 50,
    runs: [
      ["ring", 256],
      ["halving-doubling", 4096],
    ],
  },
  {
    placement: "shuffled",
    mean: 25,
    each: 10,
    runs: [
      ["ring", 256],
      ["halving-doubling", 1024],
    ],
  },
];

/** Calls are timed in batches, since the shortest are below a tick of the process's clock. */
function cpuSeconds(next) {
  const batch = () => {
    const [before, start] = [process.cpuUsage(), performance.now()];
    let calls = 0;
    for (; performance.now() - start < 100; calls++) simulate({ fields: next() }, () => true);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6 / calls;
  };
  return median(Array.from({ length: 10 }, batch).slice(5));
}

let networks = 0;
/** The same network but for the last digits of its bandwidth, so that nothing that was kept is of any use. */
const unseen = (fields) =>
  fields.map(([key, value]) => [key, key === "bandwidth" ? `${12.5e9 + ++networks}B/s` : value]);
const geometricMean = (ratios) => ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);

const hasSmpi = !process.env.WITHOUT_SMPI && prepareSmpi();
for (const { placement, mean, each, runs } of SUITES) {
  heading(
    `Simulating 64 KiB with ${placement} placement, wasm in Node ${process.versions.node}; CPU time of a second call`,
  );
  const [ratios, firstRatios] = [[], []];
  for (const [algorithm, ranks] of runs) {
    for (const [name, topology] of Object.entries(TOPOLOGIES)) {
      const scenario = {
        algorithm,
        ranks,
        topology,
        placement,
        bytes: "64KiB",
        bandwidth: "12.5GB/s",
        latency: "1us",
        alpha: 0,
      };
      const fields = Object.entries(scenario).map(([key, value]) => [key, String(value)]);
      const [ours, first] = [cpuSeconds(() => fields), cpuSeconds(() => unseen(fields))];
      let remark = "SMPI is not installed";
      if (hasSmpi) {
        const seated = network({ fields }, 1, 0).vertices.filter(({ participant }) => participant !== null);
        const hosts = seated
          .sort((one, other) => one.participant - other.participant)
          .map((vertex) => vertex.name);
        const { seconds, hasEnded } = timeSmpi(algorithm, name, hosts);
        ratios.push(seconds / ours);
        firstRatios.push(seconds / first);
        remark = hasEnded ? `SMPI ${seconds.toFixed(2)} s: ` : `SMPI over ${MOST_SECONDS} s: at least `;
        remark += target(`${(seconds / ours).toFixed(0)}× its speed`, seconds >= each * ours, `${each}×`);
      }
      row(
        `${algorithm} of ${ranks}, ${name}`,
        `${(ours * 1000).toFixed(1)} ms`,
        `${(first * 1000).toFixed(1)} ms on a new network; ${remark}`,
      );
    }
  }
  if (!hasSmpi) continue;
  const overall = geometricMean(ratios);
  row("geometric mean", `${overall.toFixed(0)}×`, target("of SMPI's speed", overall >= mean, `${mean}×`));
  row(
    "the same on a new network",
    `${geometricMean(firstRatios).toFixed(0)}×`,
    `at worst ${Math.min(...firstRatios).toFixed(0)}×`,
  );
}
const mebibytes = memory.buffer.byteLength / 2 ** 20;
row(
  "wasm memory, at most",
  `${mebibytes.toFixed(0)} MiB`,
  target(`${(mebibytes / 0.64).toFixed(0)}% of the budget`, mebibytes < 64, "64 MiB"),
);
