function allreduce(comm) {
  const { rank, size, data } = comm;
  const power = 2 ** Math.floor(Math.log2(size));
  if (rank >= power) {
    comm.send(rank - power, data);
    comm.recv(rank - power, data);
    return;
  }
  if (rank + power < size) comm.add(rank + power, data);
  for (let bit = 1; bit < power; bit *= 2) comm.step(comm.send(rank ^ bit, data), comm.add(rank ^ bit, data));
  if (rank + power < size) comm.send(rank + power, data);
}
