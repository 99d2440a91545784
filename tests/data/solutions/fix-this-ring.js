function allreduce(comm) {
  const { rank, size } = comm;
  const next = (rank + 1) % size, previous = (rank + size - 1) % size;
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
