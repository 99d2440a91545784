import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.js";

export const CLI = join(root, "dist", "cli.js");

export function allreduce(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", timeout: 60_000, ...options });
}
