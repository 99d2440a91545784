// CPU time and peak memory of a command, beside the same with a tenth of the job.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/lib/shell.js";
import { heading, row, target } from "./report.js";

const folder = mkdtempSync(join(tmpdir(), "allreduce-scaling-"));
const listOf = (count, item) => Array.from({ length: count }, (_, index) => item(index));

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

const flows = (count) =>
  JSON.stringify({
    links: [{ bandwidth: 1e9 }],
    routes: [{ src: 0, dst: 1, links: [0] }],
    messages: listOf(count, (id) => ({ id, src: 0, dst: 1, bytes: 1000 + 7 * id })),
  });
const lesson = (body) => file("lesson.md", `---\nversion: 1\ntitle: Long\n---\n${body}\n`);
const lines = (count, line) => listOf(count, line).join("\n");
const times = (count) =>
  `bytes,time (us)\n${lines(count, (at) => `${8000 * (at + 1)},${20 + at + (at % 13) / 10}`)}`;

/** Each has a size, the size of ten times that job, and the command. Where messages grow as P², ranks grow √10 times. */
const CASES = {
  "A picture: segments of a tree": [
    [32, 320],
    (bytes) => `export svg --ranks 12 --algorithm double-binary-tree:segment=8B --bytes ${bytes}`,
  ],
  "cost: ranks of a ring": [[1295, 4096], (ranks) => `cost --ranks ${ranks}`],
  "cost: the same, all followed": [[324, 1024], (ranks) => `cost --ranks ${ranks}`],
  "cost: ranks of two-shot": [[316, 1000], (ranks) => `cost --algorithm two-shot --ranks ${ranks}`],
  "cost: segments of a chain": [[3e4, 3e5], (count) => `cost --algorithm chain:segments=${count}`],
  "Curves: ranks of a tree": [
    [100, 1000],
    (ranks) => `export csv --algorithm double-binary-tree --ranks ${ranks}`,
  ],
  "run --json: elements": [[2e6, 2e7], (count) => `run --ranks 4 --count ${count} --json`],
  "run: ranks in one thread": [[316, 1000], (ranks) => `run --ranks ${ranks} --engine single-thread`],
  "run: values in a file": [
    [1e5, 1e6],
    (count) =>
      `run --inputs ${file(
        "rows.txt",
        lines(4, (rank) => listOf(count, (at) => (at + rank) % 999).join(" ")),
      )}`,
  ],
  "prove: ranks of one-shot": [[316, 1000], (ranks) => `prove --algorithm one-shot --ranks ${ranks}`],
  "prove: ranks of a ring": [[324, 1024], (ranks) => `prove --ranks ${ranks}`],
  "prove: segments of a tree": [
    [2e4, 2e5],
    (count) => `prove --algorithm double-binary-tree:segments=${count}`,
  ],
  "simulate: ranks of a ring": [[648, 2048], (ranks) => `simulate --ranks ${ranks}`],
  "simulate: ranks of direct, on a torus": [
    [81, 256],
    (ranks) => `simulate --algorithm direct --topology torus --placement shuffled --ranks ${ranks}`,
  ],
  "simulate-flows: messages on one link": [
    [2e3, 2e4],
    (count) => `simulate-flows ${file("case.json", flows(count))}`,
  ],
  "synthesize: ranks of a torus": [
    [64, 196],
    (ranks) => `synthesize --topology torus --bytes 1GB --ranks ${ranks}`,
  ],
  "train: tensors": [
    [1600, 16000],
    (count) => `train --ranks 64 --model ${file("model.txt", `${count} x 10M`)}`,
  ],
  "export json: ranks of a ring": [[100, 316], (ranks) => `export json --ranks ${ranks}`],
  "diagnose: rows of a log": [[1e3, 1e4], (count) => `diagnose --ranks 8 ${file("log.csv", times(count))}`],
  "key: names": [
    [300, 3000],
    (count) =>
      `key --roster ${file(
        "class.txt",
        lines(count, (at) => `Student ${at}`),
      )}`,
  ],
  "lesson: marks of emphasis": [[1500, 15000], (count) => `lesson ${lesson("_a*".repeat(count))}`],
  "lesson: depth of a quotation": [[4000, 40000], (count) => `lesson ${lesson(">".repeat(count))}`],
};

const REPORT = `import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

function measured(command) {
  const node = [process.execPath, "--import", `data:text/javascript,${encodeURIComponent(REPORT)}`];
  // A process starts with its parent's peak memory, and a shell's is small.
  const { status, output } = spawnSync(
    "sh",
    ["-c", '"$@"; exit $?', "sh", ...node, join(root, "dist/cli.js"), ...command.split(" ")],
    { cwd: folder, stdio: ["ignore", "ignore", "pipe", "pipe"], encoding: "utf8" },
  );
  if (status !== 0) throw new Error(`allreduce ${command} failed: ${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024 };
}

/** Differences below these are noise. */
const LEAST = { seconds: 0.1, mebibytes: 10 };

heading("Ten times the job: CPU time and peak memory, each beyond that of starting the command");
try {
  const start = measured("cost");
  row("Starting", `${start.seconds.toFixed(2)} s`, `${start.mebibytes.toFixed(0)} MiB`);
  for (const [name, [sizes, command]] of Object.entries(CASES)) {
    const [small, large] = sizes.map((size) => measured(command(size)));
    const [time, memory] = Object.entries(LEAST).map(
      ([what, least]) =>
        Math.max(large[what] - start[what], least) / Math.max(small[what] - start[what], least),
    );
    const said = `${large.mebibytes.toFixed(0)} MiB at ${sizes[1].toLocaleString("en")}: ${time.toFixed(1)}× the time, ${memory.toFixed(1)}× the memory`;
    row(
      name,
      `${large.seconds.toFixed(2)} s`,
      target(said, Math.max(time, memory) <= 15, "about 10× or less"),
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
