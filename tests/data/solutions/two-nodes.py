import numpy as np


def allreduce(comm, data):
    rank = comm.Get_rank()
    local, first = rank % 4, rank - rank % 4
    right, left = first + (local + 1) % 4, first + (local - 1) % 4
    chunks = np.array_split(data, 4)

    def add(out, dest, mine, source):
        got = np.empty_like(mine)
        comm.Sendrecv(out, dest, recvbuf=got, source=source)
        mine += got

    for s in range(3):
        add(chunks[(local - s) % 4], right, chunks[(local - s - 1) % 4], left)
    complete = chunks[(local + 1) % 4]
    add(complete, rank ^ 4, complete, rank ^ 4)
    for s in range(3):
        comm.Sendrecv(chunks[(local + 1 - s) % 4], right, recvbuf=chunks[(local - s) % 4], source=left)
    return data
