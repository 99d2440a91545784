function allreduce(comm) {
  const { rank, size, data } = comm;
  for (let bit = 1; bit < size; bit *= 2) {
    const partner = rank ^ bit;
    comm.step(comm.send(partner, data), comm.add(partner, data));
  }
}
