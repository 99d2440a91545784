// Python's linters, pinned, in a virtual environment in .cache/.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installFromDebian } from "./debian.js";
import { must, onPath, printed, root, Stop } from "./shell.js";

/** mypy reads NumPy's types. */
const PINNED = ["ruff==0.17.8", "mypy==2.5.0", "numpy==2.4.6"];

const folder = join(root, ".cache", "venv");
const python = join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
const stamp = join(folder, "pinned.txt");

const isCurrent = () =>
  existsSync(python) && existsSync(stamp) && readFileSync(stamp, "utf8") === `${PINNED}`;

const CAN_MAKE_ONE = "import ensurepip, sys, venv; print(sys.version_info >= (3, 11))";
const findPython = () =>
  [onPath(["python3"]), onPath(["python"]), "/usr/bin/python3"].find(
    (path) => path && printed(path, ["-c", CAN_MAKE_ONE]) === "True",
  );

/** The Debian packages to install, if no Python here can make the environment. */
export const venvPackages = () => (isCurrent() || findPython() ? [] : ["python3", "python3-venv"]);

/** The environment's interpreter, with the linters installed first if they are missing. */
export function ensureVenv() {
  if (isCurrent()) return python;
  installFromDebian(venvPackages());
  const base = findPython();
  if (!base) throw new Stop("Linting needs Python 3.11 or later, with venv. Install it and try again.");
  must(base, ["-m", "venv", "--clear", folder]);
  must(python, ["-m", "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:", ...PINNED]);
  writeFileSync(stamp, `${PINNED}`);
  return python;
}
