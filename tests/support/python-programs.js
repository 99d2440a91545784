// Seeded mpi4py programs, put together from an algorithm, a way to send, a way to combine and a communicator.

/** `give`, `take` and `swap` in several styles. */
const TRANSPORTS = {
  blocking: `
def give(comm, out, to): comm.Send(out, dest=to, tag=3)
def take(comm, into, source): comm.Recv(into, source=source, tag=3)
def swap(comm, out, to, into, source): comm.Sendrecv(out, to, 3, into, source, 3)`,
  sendFirst: `
def give(comm, out, to): comm.Send([out, len(out), MPI._typedict[out.dtype.char]], to)
def take(comm, into, source): comm.Recv([into, into.dtype.char], source)
def swap(comm, out, to, into, source):
    give(comm, out, to)
    take(comm, into, source)`,
  requests: `
def give(comm, out, to): comm.Isend(out, to).Wait()
def take(comm, into, source): comm.Irecv(into, source).wait()
def swap(comm, out, to, into, source):
    MPI.Request.Waitall([comm.Irecv(into, source), comm.Isend(out, to)])`,
  polling: `
def settle(*requests):
    while MPI.Request.Testany(requests) != (MPI.UNDEFINED, True): pass
def give(comm, out, to): settle(comm.Issend(out, to))
def take(comm, into, source): settle(comm.Irecv(into, source))
def swap(comm, out, to, into, source): settle(comm.Irecv(into, source), comm.Isend(out, to))`,
  oversized: `
def give(comm, out, to): comm.Send(out, to)
def take(comm, into, source):
    room, status = np.zeros(len(into) + 3, into.dtype), MPI.Status()
    comm.Recv(room, source, status=status)
    into[:] = room[: status.Get_count() // room.itemsize]
def swap(comm, out, to, into, source):
    sending = comm.Isend(out, to)
    take(comm, into, source)
    sending.Wait()`,
  padded: `
def padded(part): return np.concatenate([part, np.zeros(2, part.dtype)])
def give(comm, out, to): comm.Send(padded(out), to)
def take(comm, into, source):
    room = padded(into)
    comm.Recv(room, source)
    into[:] = room[:-2]
def swap(comm, out, to, into, source):
    room = np.zeros(max(len(out), len(into)), out.dtype)
    room[: len(out)] = out
    room = np.concatenate([room, np.zeros(20 - len(room), out.dtype)])
    comm.Sendrecv_replace(room, to, source=source)
    into[:] = room[: len(into)]`,
  pickled: `
def parcel(out): return {"parts": [(at, out[at : at + 2]) for at in range(0, len(out) + 1, 2)]}
def unpack(parcel, into):
    for at, part in parcel["parts"]:
        into[at : at + len(part)] = part
def give(comm, out, to): comm.send(parcel(out), to)
def take(comm, into, source): unpack(comm.recv(source=source), into)
def swap(comm, out, to, into, source): unpack(comm.sendrecv(parcel(out), to, source=source), into)`,
};

const FOLDS = [
  "mine[:] = UFUNC(mine, got)",
  "UFUNC(got, mine, out=mine)",
  "op.Reduce_local(got, mine)",
  "for at, value in enumerate(got): mine[at] = op(mine[at], value)",
  "np.copyto(mine, UFUNC.reduce(np.stack([mine, got]), axis=0))",
];

/** Bodies of `combine(comm, data, op)` that send their own messages. */
const OWN = {
  ring: `
    parts = np.array_split(data, size)
    for step in range(size - 1):
        mine = parts[(rank - step - 1) % size]
        got = np.zeros_like(mine)
        swap(comm, parts[(rank - step) % size], (rank + 1) % size, got, (rank - 1) % size)
        fold(mine, got, op)
    for step in range(size - 1):
        swap(comm, parts[(rank + 1 - step) % size], (rank + 1) % size, parts[(rank - step) % size], (rank - 1) % size)`,
  doubling: `
    core, got = 1 << size.bit_length() - 1, np.zeros_like(data)
    if rank >= core:
        give(comm, data, rank - core)
        take(comm, data, rank - core)
        return
    if rank + core < size:
        take(comm, got, rank + core)
        fold(data, got, op)
    for step in range(core.bit_length() - 1):
        swap(comm, data, rank ^ 1 << step, got, rank ^ 1 << step)
        fold(data, got, op)
    if rank + core < size:
        give(comm, data, rank + core)`,
  heap: `
    children, got = [child for child in (2 * rank + 1, 2 * rank + 2) if child < size], np.zeros_like(data)
    for child in children:
        take(comm, got, child)
        fold(data, got, op)
    if rank > 0:
        give(comm, data, (rank - 1) // 2)
        take(comm, data, (rank - 1) // 2)
    for child in children:
        give(comm, data, child)`,
  pairwise: `
    own, got = data.copy(), np.zeros_like(data)
    for step in range(size - 1):
        swap(comm, own, (rank + 1 + step) % size, got, (rank - 1 - step) % size)
        fold(data, got, op)`,
  hub: `
    got = np.zeros_like(data)
    if rank > 0:
        give(comm, data, 0)
        take(comm, data, 0)
        return
    for step in range(size - 1):
        take(comm, got, MPI.ANY_SOURCE)
        fold(data, got, op)
    for step in range(size - 1):
        give(comm, data, step + 1)`,
};

/** Those that leave the messages to the library. */
const LIBRARY = {
  reduce: `
    total = np.zeros_like(data)
    comm.Reduce(data, total, op, size // 2)
    comm.Bcast(total, size // 2)
    data[:] = total`,
  scatter: `
    counts = [len(part) for part in np.array_split(data, size)]
    mine = np.zeros(counts[rank], data.dtype)
    comm.Reduce_scatter(data, mine, counts, op)
    comm.Allgatherv(mine, [data, counts])`,
  transpose: `
    counts = [len(part) for part in np.array_split(data, size)]
    table = np.zeros((size, counts[rank]), data.dtype)
    comm.Alltoallv([data, counts], [table, [counts[rank]] * size])
    data[:] = np.concatenate(comm.allgather(UFUNC.reduce(table, axis=0)))`,
  scan: `
    comm.Scan(MPI.IN_PLACE, data, op)
    data[:] = comm.bcast(data, size - 1)`,
  gather: `
    rows = comm.gather(data, size - 1)
    data[:] = comm.scatter(rows and [UFUNC.reduce(rows)] * size, size - 1)`,
  objects: `
    data[:] = comm.allreduce(data, UFUNC)`,
};

const COMMUNICATORS = [
  "combine(comm, data, op)",
  "combine(comm.Dup(), data, op)",
  "combine(comm.Split(0, -comm.rank), data, op)",
  "combine(comm.Create(comm.group.Incl([*range(1, comm.size), 0])), data, op)",
  `grid = comm.Create_cart(MPI.Compute_dims(comm.size, 2))
    combine(grid.Sub([True, False]), data, op)
    comm.Barrier()
    combine(grid.Sub([False, True]), data, op)`,
  `local = comm.Split(comm.rank % 2)
    combine(local.Create_intercomm(0, comm, 1 - comm.rank % 2).Merge(comm.rank % 2 == 0), data, op)`,
];

/** Slips that students make. */
const SLIPS = [
  ["range(size - 1)", "range(size - 2)"],
  ["range(size - 1)", "range(size)"],
  ["(rank + 1) % size", "rank + 1"],
  ["(rank - 1) % size", "(rank + 1) % size"],
  ["(rank - step - 1)", "(rank - step)"],
  ["(rank + 1 - step)", "(rank - step)"],
  ["fold(data, got, op)", "data[:] = got"],
  ["fold(data, got, op)", "fold(data[1:], got[1:], op)"],
  ["fold(data, got, op)", "fold(data, got, op); fold(data, got, op)"],
  ["data.copy()", "data"],
  ["rank + core < size", "rank + core <= size"],
  ["rank > 0", "rank > 1"],
  ["(rank - 1) // 2", "rank // 2"],
  ["np.zeros_like(data)", "np.zeros_like(data[1:])"],
];

const UFUNCS = { sum: "add", min: "minimum", max: "maximum" };

/** Scenarios with a `python` each. `isOwn` says that the program sends all its messages itself. */
export function generated(seed, number, mostRanks) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices) => choices[below(choices.length)];
  return Array.from({ length: number }, (_, turn) => {
    const isOwn = turn % 4 > 0;
    const hasSlip = turn % 4 > 1;
    let body = pick(Object.values(isOwn ? OWN : LIBRARY));
    if (hasSlip) body = body.replace(...pick(SLIPS.filter(([right]) => body.includes(right))));
    // A minimum hides a contribution that is lost or doubled, and a race gives a slip several outcomes.
    const op = hasSlip ? "sum" : pick(Object.keys(UFUNCS));
    if (hasSlip) body = body.replace("MPI.ANY_SOURCE", "step + 1");
    const python = `import numpy as np
from mpi4py import MPI
UFUNC = np.${UFUNCS[op]}
${pick(Object.values(TRANSPORTS))}

def fold(mine, got, op):
    ${pick(FOLDS)}

def combine(comm, data, op):
    rank, size = comm.Get_rank(), comm.Get_size()${body}

def allreduce(comm, data, op):
    ${pick(COMMUNICATORS)}
`;
    const [ranks, count] = [2 + below(mostRanks - 1), 2 + below(15)];
    const inputs = Array.from({ length: ranks }, () =>
      Array.from({ length: count }, () => 1 + below(10_000)),
    );
    const dtype = pick(["f32", "f64", "i32", "i64"]);
    return { isOwn, scenario: { python, ranks, inputs, op, dtype, ...(below(3) === 0 && { buffered: 0 }) } };
  });
}
