function allreduce(comm) {
  const cycle = [0, 4, 8, 12, 13, 9, 5, 1, 2, 6, 10, 14, 15, 11, 7, 3];
  const rings = comm.split(2).map((half, way) => {
    const order = way ? [...cycle].reverse() : cycle;
    const place = order.indexOf(comm.rank), chunks = half.split(16);
    return { next: order[(place + 1) % 16], previous: order[(place + 15) % 16], at: (i) => chunks[(place + i + 16) % 16] };
  });
  for (let s = 0; s < 15; s++)
    comm.step(...rings.flatMap(({ next, previous, at }) => [comm.send(next, at(-s)), comm.add(previous, at(-s - 1))]));
  for (let s = 0; s < 15; s++)
    comm.step(...rings.flatMap(({ next, previous, at }) => [comm.send(next, at(1 - s)), comm.recv(previous, at(-s))]));
}
