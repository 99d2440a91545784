import numpy as np


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    got = np.empty_like(data)
    bit = 1
    while bit < size and not rank & bit:
        if rank + bit < size:
            comm.Recv(got, source=rank + bit)
            data += got
        bit *= 2
    if rank > 0:
        comm.Send(data, dest=rank - bit)
        comm.Recv(data, source=rank - bit)
    while bit > 1:
        bit //= 2
        if rank + bit < size:
            comm.Send(data, dest=rank + bit)
    return data
