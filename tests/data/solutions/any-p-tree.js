function allreduce(comm) {
  const { rank, size, data } = comm;
  let bit = 1;
  for (; bit < size && !(rank & bit); bit *= 2) if (rank + bit < size) comm.add(rank + bit, data);
  if (rank > 0) {
    comm.send(rank - bit, data);
    comm.recv(rank - bit, data);
  }
  for (bit >>= 1; bit >= 1; bit >>= 1) if (rank + bit < size) comm.send(rank + bit, data);
}
