import numpy as np


def allreduce(comm, data):
    rank, size = comm.Get_rank(), comm.Get_size()
    if rank == 0:
        got = np.empty_like(data)
        for peer in range(1, size):
            comm.Recv(got, source=peer)
            data += got
        for peer in range(1, size):
            comm.Send(data, dest=peer)
    else:
        comm.Send(data, dest=0)
        comm.Recv(data, source=0)
    return data
