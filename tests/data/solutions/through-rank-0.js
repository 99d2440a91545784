function allreduce(comm) {
  const { rank, size, data } = comm;
  if (rank === 0) {
    for (let peer = 1; peer < size; peer++) comm.add(peer, data);
    for (let peer = 1; peer < size; peer++) comm.send(peer, data);
  } else {
    comm.send(0, data);
    comm.recv(0, data);
  }
}
