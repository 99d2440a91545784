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
    mean: 75,
    each: 25,
    runs: [
      ["ring", 256],
      ["ring", 1024],
      ["halving-doubling", 1024],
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

function cpuSeconds(fields) {
  const once = () => {
    const before = process.cpuUsage();
    simulate({ fields }, () => true);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  };
  for (const start = performance.now(); performance.now() - start < 500; ) once();
  return median(Array.from({ length: 5 }, once));
}

const hasSmpi = !process.env.WITHOUT_SMPI && prepareSmpi();
for (const { placement, mean, each, runs } of SUITES) {
  heading(
    `Simulating 64 KiB with ${placement} placement, wasm in Node ${process.versions.node}; CPU time, warm`,
  );
  const ratios = [];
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
      const ours = cpuSeconds(fields);
      let remark = "SMPI is not installed";
      if (hasSmpi) {
        const seated = network({ fields }, 1, 0).vertices.filter(({ participant }) => participant !== null);
        const hosts = seated
          .sort((one, other) => one.participant - other.participant)
          .map((vertex) => vertex.name);
        const { seconds, hasEnded } = timeSmpi(algorithm, name, hosts);
        ratios.push(seconds / ours);
        remark = hasEnded ? `SMPI ${seconds.toFixed(2)} s: ` : `SMPI over ${MOST_SECONDS} s: at least `;
        remark += target(`${(seconds / ours).toFixed(0)}× its speed`, seconds >= each * ours, `${each}×`);
      }
      row(`${algorithm} of ${ranks}, ${name}`, `${(ours * 1000).toFixed(1)} ms`, remark);
    }
  }
  const overall = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  if (hasSmpi)
    row("geometric mean", `${overall.toFixed(0)}×`, target("of SMPI's speed", overall >= mean, `${mean}×`));
}
const mebibytes = memory.buffer.byteLength / 2 ** 20;
row(
  "wasm memory, at most",
  `${mebibytes.toFixed(0)} MiB`,
  target(`${(mebibytes / 0.64).toFixed(0)}% of the budget`, mebibytes < 64, "64 MiB"),
);
