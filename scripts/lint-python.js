// Runs Ruff and mypy. With `--fix`, Ruff first formats and corrects what it can.
import { attempt, main, Stop } from "./lib/shell.js";
import { ensureVenv } from "./lib/venv.js";

const isFixing = process.argv.includes("--fix");

await main(async () => {
  const python = ensureVenv();
  const failed = [
    ["ruff", "format", ...(isFixing ? [] : ["--check"])],
    ["ruff", "check", ...(isFixing ? ["--fix"] : [])],
    ["mypy"],
  ].filter((args) => !attempt(python, ["-m", ...args]));
  if (failed.length > 0) throw new Stop(`These failed: ${failed.map((args) => args.join(" ")).join("; ")}.`);
});
