// SimGrid's SMPI as a baseline, set to the nearest it has to our network model.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installFromDebian } from "../scripts/lib/debian.js";
import { onPath, root } from "../scripts/lib/shell.js";

export const MOST_SECONDS = 60;

const folder = join(root, ".cache", "smpi");

const SETTINGS = [
  "network/model:CM02",
  "network/crosstraffic:0",
  "network/TCP-gamma:1e30",
  "smpi/simulate-computation:no",
  "smpi/privatization:no",
  "smpi/send-is-detached-thresh:0",
  "surf/precision:1e-15",
];

/** Installs SimGrid if it can, and builds the program. False where there is none. */
export function prepareSmpi() {
  if (!onPath(["smpicc"])) installFromDebian(["libsimgrid-dev"]);
  if (!onPath(["smpicc"])) return false;
  mkdirSync(folder, { recursive: true });
  execFileSync("smpicc", ["-O2", join(root, "benches/smpi.c"), "-o", "allreduce"], { cwd: folder });
  return true;
}

function platform(topology, ranks) {
  const shape = {
    switch: "",
    torus: `topology="TORUS" topo_parameters="${Math.sqrt(ranks)},${Math.sqrt(ranks)}"`,
    "leaf-spine": `topology="FAT_TREE" topo_parameters="2;16,${ranks / 16};1,4;1,1"`,
  }[topology];
  return `<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd"><platform version="4.1">
    <cluster id="all" prefix="h" suffix="" radical="0-${ranks - 1}" speed="1Gf" bw="12.5GBps" lat="1us" sharing_policy="SPLITDUPLEX" ${shape}/>
  </platform>`;
}

/** The CPU seconds that SMPI takes, and whether it ended within them. `hosts` has each rank's host. */
export function timeSmpi(algorithm, topology, hosts) {
  writeFileSync(join(folder, "platform.xml"), platform(topology, hosts.length));
  writeFileSync(join(folder, "hosts"), `${hosts.join("\n")}\n`);
  const options = [
    "-np",
    hosts.length,
    "-platform",
    "platform.xml",
    "-hostfile",
    "hosts",
    ...SETTINGS.map((each) => `--cfg=${each}`),
  ];
  const script = `ulimit -t ${MOST_SECONDS}; smpirun "$@" 2>&1; times`;
  const { stdout } = spawnSync(
    "bash",
    ["-c", script, "bash", ...options.map(String), "./allreduce", algorithm],
    { cwd: folder, encoding: "utf8" },
  );
  const children = stdout.trimEnd().split("\n").at(-1);
  const seconds = [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, rest]) => sum + 60 * minutes + Number(rest),
    0,
  );
  const hasEnded = /^simulated /m.test(stdout);
  if (!hasEnded && seconds < 0.9 * MOST_SECONDS) throw new Error(`SMPI failed:\n${stdout}`);
  return { seconds, hasEnded };
}
