import { installFromDebian } from "./debian.js";
import { onPath } from "./shell.js";

const find = () => ["mpicc", "mpirun"].map((name) => onPath([`${name}.openmpi`, name]));

/** The Debian packages to install, if Open MPI is missing. */
export const openMpiPackages = () =>
  find().every(Boolean) ? [] : ["openmpi-bin", "libopenmpi-dev", "gcc", "libc6-dev"];

/** Open MPI's compiler and launcher, installed first if they are missing and may be. */
export function ensureOpenMpi() {
  installFromDebian(openMpiPackages());
  const [mpicc, mpirun] = find();
  return mpicc && mpirun ? { mpicc, mpirun } : undefined;
}

/** The launcher's flags for ranks that outnumber the cores, and talk through shared memory and loopback alone. */
export const ON_THIS_MACHINE = [
  ...["--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"],
  ...["--mca", "oob_tcp_if_include", "lo", ...(process.getuid?.() === 0 ? ["--allow-run-as-root"] : [])],
];
