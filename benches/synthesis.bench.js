// Synthesis in wasm, beside simulating and proving its result. It calls the modules directly, since `prepare` keeps its results.
import { readFileSync } from "node:fs";
import { heading, median, row, target } from "./report.js";

async function copyOf(name) {
  const module = await import(`../pkg/${name}.js?synthesis`);
  module.initSync({ module: readFileSync(new URL(`../pkg/${name}.wasm`, import.meta.url)) });
  return module;
}

const [{ simulate }, { prove, withSynthesis }] = [await copyOf("core"), await copyOf("tools")];

const ROUNDS = 3;
const HARDWARE = { bytes: "1GB", bandwidth: "25GB/s", alpha: "1us" };
const SIZES = [
  { ranks: 64, mostSeconds: 1 },
  { ranks: 256, mostSeconds: 5 },
];
const NETWORKS = {
  "torus, three cables cut": { topology: "torus", cut: "h0>h1,h26>h27,h44>h45" },
  mesh: { topology: "mesh" },
  // A ring avoids any one slow link here, and would be timed in place of the trees.
  "leaf-spine, two slow links": {
    topology: "leaf-spine:hosts=8,spines=2",
    slow: "leaf0>spine0:5,leaf1>spine1:5",
  },
  "cluster, a slow NIC": { topology: "cluster:per-node=8,nics=4", slow: "node1>sw@2:10,sw>node1@2:10" },
  "rail, a NIC cut": { topology: "rail:per-node=8", cut: "h3>rail3" },
};

const goOn = () => true;

function timed(work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1e6, result];
}

function round(scenario) {
  const keys = { ...HARDWARE, ...scenario, algorithm: "synthesized" };
  const fields = Object.entries(keys).map(([key, value]) => [key, String(value)]);
  const [making, made] = timed(() => withSynthesis({ fields }, keys.algorithm, goOn));
  const [simulating, simulation] = timed(() => simulate(made, goOn));
  const [proving, { correct }] = timed(() => prove(made));
  if (!correct) throw new Error(`The schedule for ${JSON.stringify(scenario)} is wrong.`);
  return { making, simulating, proving, simulation };
}

// The engine optimises the modules meanwhile, which would count as CPU time.
for (const network of Object.values(NETWORKS)) round({ ...network, ranks: SIZES[0].ranks });

for (const { ranks, mostSeconds } of SIZES) {
  heading(`Synthesizing 1 GB for ${ranks} ranks, wasm in Node ${process.versions.node}; CPU time, warm`);
  for (const [name, network] of Object.entries(NETWORKS)) {
    const rounds = Array.from({ length: ROUNDS }, () => round({ ...network, ranks }));
    const [making, simulating, proving] = ["making", "simulating", "proving"].map((part) =>
      median(rounds.map((each) => each[part])),
    );
    const { algorithm, messages, seconds, lowerBound } = rounds[0].simulation;
    const result = `${algorithm}, ${messages.toLocaleString("en")} messages, ${(seconds / lowerBound).toFixed(2)}× the bound`;
    const beside = (time) => `${(time / making).toFixed(2)}× the synthesis`;
    row(name, `${making.toFixed(2)} s`, target(result, making <= mostSeconds, `${mostSeconds} s`));
    row("  simulating it", `${simulating.toFixed(2)} s`, beside(simulating));
    row("  proving it", `${proving.toFixed(2)} s`, target(beside(proving), proving <= making, "1×"));
  }
}
