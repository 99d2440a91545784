function allreduce(comm) {
  const halve = (part, bit) => {
    if (bit >= comm.size) return;
    const partner = comm.rank ^ bit;
    const [kept, given] = comm.rank & bit ? part.split(2).reverse() : part.split(2);
    comm.step(comm.send(partner, given), comm.add(partner, kept));
    halve(kept, 2 * bit);
    comm.step(comm.send(partner, kept), comm.recv(partner, given));
  };
  halve(comm.data, 1);
}
