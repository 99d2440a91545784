import numpy as np


def halve(comm, part, bit):
    if bit >= comm.size:
        return
    peer = comm.rank ^ bit
    low, high = np.array_split(part, 2)
    kept, given = (high, low) if comm.rank & bit else (low, high)
    got = np.empty_like(kept)
    comm.Sendrecv(given, peer, recvbuf=got, source=peer)
    kept += got
    halve(comm, kept, 2 * bit)
    comm.Sendrecv(kept, peer, recvbuf=given, source=peer)


def allreduce(comm, data):
    halve(comm, data, 1)
    return data
