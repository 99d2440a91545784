import torch
import torch.distributed as dist


def shift(out, got):
    rank, size = dist.get_rank(), dist.get_world_size()
    sending = dist.isend(out, (rank + 1) % size)
    dist.recv(got, (rank - 1) % size)
    sending.wait()


def allreduce(comm, data):
    rank, size = dist.get_rank(), dist.get_world_size()
    chunks = torch.tensor_split(data, size)  # views

    # Reduce-scatter: each rank completes one chunk.
    for s in range(size - 1):
        mine = chunks[(rank - s - 1) % size]
        got = torch.empty_like(mine)
        shift(chunks[(rank - s) % size], got)
        mine.add_(got)

    # Allgather: the complete chunks go round.
    for s in range(size - 1):
        out = chunks[(rank + 1 - s) % size]
        shift(out, chunks[(rank - s) % size])
    return data
