function allreduce(comm) {
  const { rank } = comm;
  const local = rank % 4, first = rank - local;
  const next = first + ((local + 1) % 4), previous = first + ((local + 3) % 4);
  const chunks = comm.split(4), at = (i) => chunks[(i + 8) % 4];
  for (let s = 0; s < 3; s++) comm.step(comm.send(next, at(local - s)), comm.add(previous, at(local - s - 1)));
  comm.step(comm.send(rank ^ 4, at(local + 1)), comm.add(rank ^ 4, at(local + 1)));
  for (let s = 0; s < 3; s++) comm.step(comm.send(next, at(local + 1 - s)), comm.recv(previous, at(local - s)));
}
