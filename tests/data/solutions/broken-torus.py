import numpy as np
from mpi4py import MPI

CYCLE = [0, 4, 8, 12, 13, 9, 5, 1, 2, 6, 10, 14, 15, 11, 7, 3]


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    chunks = np.array_split(data, 2 * size)
    rings = [(CYCLE, chunks[:size]), (CYCLE[::-1], chunks[size:])]
    for s in range(2 * (size - 1)):
        requests, arrivals = [], []
        for order, own in rings:
            place = order.index(rank)
            mine = own[(place - s - 1) % size]
            got = np.empty_like(mine)
            requests.append(comm.Isend(own[(place - s) % size], order[(place + 1) % size]))
            requests.append(comm.Irecv(got, order[place - 1]))
            arrivals.append((mine, got))
        MPI.Request.Waitall(requests)
        for mine, got in arrivals:
            if s < size - 1:
                mine += got
            else:
                mine[:] = got
    return data
