import numpy as np


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    got = np.empty_like(data)
    bit = 1
    while bit < size:
        peer = rank ^ bit
        comm.Sendrecv(data, peer, recvbuf=got, source=peer)
        data += got
        bit *= 2
    return data
