def allreduce(comm, data, op):
    rank, size = comm.Get_rank(), comm.Get_size()
    bit = 1
    while bit < size:
        peer = rank ^ bit
        got = comm.sendrecv(data, dest=peer, source=peer)
        data = op(data, got) if rank < peer else op(got, data)
        bit *= 2
    return data
