import { installFromDebian } from "./debian.js";
import { attempt, onPath } from "./shell.js";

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

/** Debian's packages serve its own Python, which may not be the first on PATH. */
const findMpi4py = () =>
  ["/usr/bin/python3", "python3"].find((python) =>
    attempt(python, ["-c", "import mpi4py, numpy"], { stdio: "ignore" }),
  );

/** The Debian packages to install, if no Python has mpi4py and NumPy. */
export const mpi4pyPackages = () => (findMpi4py() ? [] : ["python3-mpi4py", "python3-numpy"]);

/** Open MPI's launcher and a Python that has mpi4py, installed first if they are missing and may be. */
export function ensureMpi4py() {
  const mpirun = ensureOpenMpi()?.mpirun;
  installFromDebian(mpi4pyPackages());
  const python = findMpi4py();
  return mpirun && python ? { mpirun, python } : undefined;
}

/** The launcher's flags for ranks that outnumber the cores, and talk through shared memory and loopback alone. */
export const ON_THIS_MACHINE = [
  ...["--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"],
  ...["--mca", "oob_tcp_if_include", "lo", ...(process.getuid?.() === 0 ? ["--allow-run-as-root"] : [])],
];
