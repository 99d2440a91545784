import numpy as np


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    power = 1 << (size.bit_length() - 1)
    if rank >= power:
        comm.Send(data, dest=rank - power)
        comm.Recv(data, source=rank - power)
        return data
    got = np.empty_like(data)
    if rank + power < size:
        comm.Recv(got, source=rank + power)
        data += got
    bit = 1
    while bit < power:
        peer = rank ^ bit
        comm.Sendrecv(data, peer, recvbuf=got, source=peer)
        data += got
        bit *= 2
    if rank + power < size:
        comm.Send(data, dest=rank + power)
    return data
