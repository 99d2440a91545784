import numpy as np


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    right, left = (rank + 1) % size, (rank - 1) % size
    chunks = np.array_split(data, size)  # views of data

    # Reduce-scatter: each rank completes one chunk.
    for s in range(size - 1):
        out = chunks[(rank - s) % size]
        mine = chunks[(rank - s - 1) % size]
        got = np.empty_like(mine)
        comm.Sendrecv(out, right, recvbuf=got, source=left)
        mine += got

    # Allgather: the complete chunks go round.
    for s in range(size - 1):
        out = chunks[(rank + 1 - s) % size]
        got = chunks[(rank - s) % size]
        comm.Sendrecv(out, right, recvbuf=got, source=left)
    return data
