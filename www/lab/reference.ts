// What a program can use, for the reference and for completion.

export const RING = `function allreduce(comm) {
  const { rank, size } = comm;
  const next = (rank + 1) % size;
  const previous = (rank + size - 1) % size;
  const chunks = comm.split(size);
  const at = (i) => chunks[((i % size) + size) % size];

  comm.phase("reduce-scatter");
  for (let s = 0; s < size - 1; s++)
    comm.step(comm.send(next, at(rank - s)),
              comm.add(previous, at(rank - s - 1)));

  comm.phase("allgather");
  for (let s = 0; s < size - 1; s++)
    comm.step(comm.send(next, at(rank + 1 - s)),
              comm.recv(previous, at(rank - s)));
}
`;

/** The members of `comm`: the name, any arguments, and what it is. */
export const MEMBERS: [name: string, signature: string, help: string][] = [
  ["rank", "", "This rank, from 0."],
  ["size", "", "The number of ranks, P."],
  ["data", "", "The whole vector: the input at the start, the result at the end."],
  ["split", "(n)", "The vector as an array of n chunks. Any chunk or buffer has split too."],
  ["send", "(peer, chunks)", "Sends a chunk, an array of chunks or a whole buffer."],
  ["recv", "(peer, chunks)", "Receives, overwriting the chunks."],
  ["add", "(peer, chunks)", "Receives, and combines: own ⊕ incoming."],
  ["step", "(...operations)", "Makes operations happen together. One called alone is its own step."],
  ["scratch", "()", "A new, empty buffer as long as the vector."],
  ["copy", "(from, to)", "Copies between this rank's own chunks."],
  ["combine", "(from, to)", "Combines this rank's own chunks: to ⊕ from."],
  ["phase", "(name)", "Names the steps that follow."],
  ["root", "", "The root of a rooted collective."],
];

export const NOTES = [
  "allreduce(comm) is called once for each rank. It only records a schedule, so nothing is awaited.",
  "A step's sends carry what the rank held before the step. Messages between two ranks arrive in order.",
  "A last argument takes options: { incomingFirst: true }, { tag: 1 } or { card: 1 }. console.log works.",
];
