// Reading time and memory for files of 10 MiB, beside the same at 1 MiB.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/lib/shell.js";
import { heading, median, row, target } from "./report.js";

const MIB = 2 ** 20;
const sample = (name) => readFileSync(join(root, "tests/data/files", name), "utf8");
const filled = (bytes, start, part, end = "") => start + part.repeat(bytes / part.length) + end;
const STEP =
  '<step type="cpy" srcbuf="i" srcoff="0" dstbuf="s" dstoff="0" cnt="1" depid="-1" deps="-1" hasdep="0"/>\n';

const FILES = {
  "nccl-tests": (bytes) => filled(bytes, "", sample("nccl.txt")),
  OSU: (bytes) => filled(bytes, "", sample("osu.txt")),
  IMB: (bytes) => filled(bytes, "", sample("imb.txt")),
  "a table": (bytes) => filled(bytes, "bytes,time (us)\n", "4194304,1830.5\n"),
  Slurm: (bytes) => filled(bytes, "", sample("topology.conf")),
  "NCCL XML": (bytes) =>
    filled(
      bytes,
      '<system><pci class="0x03"/>\n',
      '<pci busid="0:1" class="0x060400" link_speed="8 GT/s"/>\n',
      "</system>",
    ),
  "MSCCL XML": (bytes) =>
    filled(
      bytes,
      '<algo ngpus="1" nchunksperloop="1"><gpu id="0" s_chunks="1"><tb id="0">\n',
      STEP,
      "</tb></gpu></algo>",
    ),
};

let instances = 0;

/** In a new instance, since wasm memory never shrinks. */
async function measured(text) {
  const core = await import(`../pkg/tools.js?${instances++}`);
  const { memory } = core.initSync({ module: readFileSync(join(root, "pkg/tools.wasm")) });
  const [before, times] = [memory.buffer.byteLength, []];
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    core.read(text);
    times.push(performance.now() - start);
  }
  return { ms: median(times), bytes: memory.buffer.byteLength - before };
}

heading("Reading 10 MiB, beside 1 MiB");
for (const [name, file] of Object.entries(FILES)) {
  const [small, large] = [await measured(file(MIB)), await measured(file(10 * MIB))];
  const [time, memory] = [large.ms / small.ms, large.bytes / small.bytes];
  const said = `${(large.bytes / MIB).toFixed(0)} MiB: ${time.toFixed(1)}× the time, ${memory.toFixed(1)}× the memory`;
  row(name, `${large.ms.toFixed(0)} ms`, target(said, Math.max(time, memory) <= 15, "about 10×"));
}
