import numpy as np


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    right, left = (rank + 1) % size, (rank - 1) % size
    out = data.copy()
    for _ in range(size - 1):
        got = np.empty_like(data)
        comm.Sendrecv(out, right, recvbuf=got, source=left)
        data += got
        out = got
    return data
