# Two groups, each of which gets the other group's sum.


def allreduce_inter(intercomm, localcomm, data):
    rank, size = localcomm.Get_rank(), localcomm.Get_size()

    # A binomial reduce to this group's leader, its rank 0.
    bit = 1
    while bit < size:
        if rank & bit:
            localcomm.send(data, dest=rank - bit)
            break
        if rank + bit < size:
            data = data + localcomm.recv(source=rank + bit)
        bit *= 2

    # The leaders swap their sums.
    if rank == 0:
        data = intercomm.sendrecv(data, dest=0, source=0)

    # Each leader tells its own group.
    return localcomm.bcast(data, root=0)
