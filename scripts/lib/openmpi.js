import { installFromDebian } from "./debian.js";
import { onPath } from "./shell.js";

/** Open MPI's compiler and launcher, installed first if they are missing and may be. */
export function ensureOpenMpi() {
  const find = () => ["mpicc", "mpirun"].map((name) => onPath([`${name}.openmpi`, name]));
  if (!find().every(Boolean)) installFromDebian(["openmpi-bin", "libopenmpi-dev", "gcc", "libc6-dev"]);
  const [mpicc, mpirun] = find();
  return mpicc && mpirun ? { mpicc, mpirun } : undefined;
}

/** The launcher's flags for ranks that outnumber the cores, and talk through shared memory and loopback alone. */
export const ON_THIS_MACHINE = [
  ...["--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"],
  ...["--mca", "oob_tcp_if_include", "lo", ...(process.getuid?.() === 0 ? ["--allow-run-as-root"] : [])],
];
