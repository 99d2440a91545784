// What a program can use, for the reference and for completion.
import { type Msg, msg } from "../core/msg.js";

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
export const MEMBERS: [name: string, signature: string, help: Msg][] = [
  ["rank", "", msg`This rank, from 0.`],
  ["size", "", msg`The number of ranks, P.`],
  ["data", "", msg`The whole vector: the input at the start, the result at the end.`],
  ["split", "(n)", msg`The vector as an array of n chunks. Any chunk or buffer has split too.`],
  ["send", "(peer, chunks)", msg`Sends a chunk, an array of chunks or a whole buffer.`],
  ["recv", "(peer, chunks)", msg`Receives, overwriting the chunks.`],
  ["add", "(peer, chunks)", msg`Receives, and combines: own ⊕ incoming.`],
  ["step", "(...operations)", msg`Makes operations happen together. One called alone is its own step.`],
  ["scratch", "()", msg`A new, empty buffer as long as the vector.`],
  ["copy", "(from, to)", msg`Copies between this rank's own chunks.`],
  ["combine", "(from, to)", msg`Combines this rank's own chunks: to ⊕ from.`],
  ["phase", "(name)", msg`Names the steps that follow.`],
  ["root", "", msg`The root of a rooted collective.`],
];

export const NOTES = [
  msg`allreduce(comm) is called once for each rank. It only records a schedule, so nothing is awaited.`,
  msg`A step's sends carry what the rank held before the step. Messages between two ranks arrive in order.`,
  msg`A last argument takes options: { incomingFirst: true }, { tag: 1 } or { card: 1 }. console.log works.`,
];

/** The calls that most Python programs are made of. */
export const PYTHON: [code: string, help: Msg][] = [
  ["def allreduce(comm, data)", msg`Returns the result, or reduces data in place.`],
  ["comm.rank, comm.size", msg`This rank, from 0, and the number of ranks.`],
  ["comm.Send(a, dest)", msg`Sends an array. comm.Recv(a, source) overwrites one.`],
  ["comm.Sendrecv(…)", msg`Does both in one step: (a, dest, recvbuf=b, source=s).`],
  ["comm.Isend, comm.Irecv", msg`Start a message, and return a request to Wait() for.`],
  ["comm.send, comm.recv", msg`Send any object, and return the one that arrives.`],
  ["np.array_split(data, n)", msg`The vector as n chunks, which write through to it.`],
  ["dist.send, dist.isend, …", msg`If the program imports torch, data is a tensor.`],
];

export const PYTHON_NOTES = [
  msg`data holds symbols, so a program can move, combine and print its elements, but not branch on them.`,
  msg`A third parameter, op, gets the operator. Between two groups, define allreduce_inter(intercomm, localcomm, data).`,
];
