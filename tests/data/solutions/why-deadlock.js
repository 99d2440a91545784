function allreduce(comm) {
  const { rank, size, data } = comm;
  const next = (rank + 1) % size, previous = (rank + size - 1) % size;
  let passing = data;
  for (let s = 0; s < size - 1; s++) {
    const arrived = comm.scratch();
    comm.step(comm.send(next, passing), comm.recv(previous, arrived));
    comm.combine(arrived, data);
    passing = arrived;
  }
}
