// Proving a ring in wasm: memory, and how the cost per message grows with the ranks.
import { readFileSync } from "node:fs";
import { initSync, prove } from "../pkg/tools.js";
import { heading, median, row, target } from "./report.js";

const { memory } = initSync({ module: readFileSync(new URL("../pkg/tools.wasm", import.meta.url)) });

function nanosecondsPerMessage(ranks, rounds) {
  const once = () => {
    const start = performance.now();
    const { correct, messages } = prove({ fields: [["ranks", String(ranks)]] });
    if (!correct || messages !== 2 * ranks * (ranks - 1)) throw new Error("The proof went wrong.");
    return ((performance.now() - start) * 1e6) / messages;
  };
  return median(Array.from({ length: rounds }, once));
}

const [small, large] = [nanosecondsPerMessage(128, 31), nanosecondsPerMessage(1024, 3)];
// Wasm memory never shrinks, so its size is the peak.
const mebibytes = memory.buffer.byteLength / 2 ** 20;
heading(`Proving a ring, wasm in Node ${process.versions.node}`);
row("128 ranks, 32,512 messages", `${small.toFixed(0)} ns`, "a message");
row(
  "1,024 ranks, 2,095,104 messages",
  `${large.toFixed(0)} ns`,
  target(`${(large / small).toFixed(2)}× as much`, large <= 3 * small, "3×"),
);
row(
  "wasm memory",
  `${mebibytes.toFixed(0)} MiB`,
  target(`${(mebibytes / 2.56).toFixed(0)}% of the budget`, mebibytes <= 256, "256 MiB"),
);
