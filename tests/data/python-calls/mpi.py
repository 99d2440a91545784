"""What each of mpi4py's calls does among 5 ranks. Every function passes on real mpi4py too."""
import array
import contextlib
import dataclasses
import operator

import numpy as np
from mpi4py import MPI


@contextlib.contextmanager
def raises(kind, text=""):
    try:
        yield
    except kind as error:
        assert text in str(error), str(error)
    else:
        raise AssertionError(f"no {kind}")


def ints(*values):
    return np.array(values, dtype="i")


def neighbours(comm):
    return comm.rank, (comm.rank + 1) % 5, (comm.rank - 1) % 5


def check_buffer_specs(comm):
    me, right, left = neighbours(comm)
    mine = np.arange(6, dtype="i") + 10 * me
    for spec, wanted in [
        ([mine, MPI.INT], range(6)), ([mine, 2], [0, 1]), ((mine, 3, MPI.INT), [0, 1, 2]),
        ([mine, (2, 3), "i"], [3, 4]), ([mine, 1, 4, MPI.INT], [4]), ([mine, 8, MPI.BYTE], [0, 1]),
        (mine[2], [2]), ([None, MPI.INT], []), (mine.reshape(2, 3).T, range(6)), (array.array("i", [10 * me]), [0]),
    ]:
        got, status = np.full(7, -1, dtype="i"), MPI.Status()
        comm.Sendrecv(spec, right, 3, got, left, MPI.ANY_TAG, status)
        assert got.tolist() == [10 * left + k for k in wanted] + [-1] * (7 - len(wanted)), got
        assert (status.Get_source(), status.Get_tag(), status.Get_count(MPI.INT)) == (left, 3, len(wanted))
        assert status.count == 4 * len(wanted)
    raw = bytearray(3)
    comm.Sendrecv(bytes([me, 7]), right, recvbuf=raw, source=left)
    assert raw == bytes([left, 7, 0])


def check_refusals(comm):
    me, right, left = neighbours(comm)
    a = np.zeros(4, "f")
    with raises((ValueError, BufferError), "not contiguous"): comm.Send(a[::2], right)
    with raises(TypeError, "expecting buffer"): comm.Send(3.0, right)
    with raises(ValueError, "2 to 4 items"): comm.Send([1, 2, 3, 4, 5], right)
    with raises(ValueError, "cannot infer count"): comm.Send([a[:3], MPI.DOUBLE], right)
    with raises(BufferError, "readonly"): comm.Recv(a[0], left)
    with raises(MPI.Exception, "MPI_ERR_RANK"): comm.Send(a, 5)
    with raises(MPI.Exception, "MPI_ERR_RANK"): comm.Send(a, MPI.ANY_SOURCE)
    with raises(MPI.Exception, "MPI_ERR_TAG"): comm.Send(a, right, -3)
    with raises(MPI.Exception, "MPI_ERR_ROOT"): comm.Bcast(a, 5)
    with raises(MPI.Exception, "MPI_ERR_COMM"): MPI.COMM_NULL.Get_rank()
    with raises(MPI.Exception, "MPI_ERR_BUFFER"): comm.Allreduce(a, a)
    with raises(ValueError, "mismatch"): comm.Allreduce(a, a[:2].copy())
    with raises(ValueError, "mismatch"): comm.Allreduce(a, a.astype("d"))
    with raises(TypeError, "incorrect type"): comm.Allreduce(a, a.copy(), np.add)
    with raises(TypeError): comm.Send(a, dst=right)
    with raises(TypeError): MPI.Request.Waitall([None])
    with raises(AttributeError): comm.AllReduce
    with raises(AttributeError): MPI.AVG
    with raises(ValueError, "ambiguous"): MPI.MAX(a, a)
    sending = comm.Isend(a, right)
    with raises(MPI.Exception, "MPI_ERR_TRUNCATE"): comm.Recv(a[:2].copy(), left)
    sending.Wait()


def check_matching(comm):
    me, right, left = neighbours(comm)
    other = comm.Dup()
    sends = [other.isend("other", right, 1), *(comm.isend(k, right, tag) for k, tag in enumerate([1, 2, 1, 2]))]
    assert [comm.recv(source=left, tag=tag) for tag in (2, MPI.ANY_TAG, MPI.ANY_TAG, 2)] == [1, 0, 2, 3]
    assert other.recv() == "other"
    MPI.Request.waitall(sends)
    # The earlier receive gets the earlier message, even from any source.
    first, second = other.irecv(), other.irecv(source=left)
    other.send("a", right)
    other.send("b", right)
    assert (second.wait(), first.wait()) == ("b", "a")


def check_nobody_and_self(comm):
    me, status, got = comm.rank, MPI.Status(), ints(9)
    comm.Sendrecv(ints(1), MPI.PROC_NULL, 0, got, MPI.PROC_NULL, 0, status)
    assert (got[0], status.source, status.count) == (9, MPI.PROC_NULL, 0)
    assert comm.recv(source=MPI.PROC_NULL) is None and comm.irecv(source=MPI.PROC_NULL).wait() is None
    comm.Sendrecv(ints(me), me, recvbuf=got)
    assert got[0] == me and comm.sendrecv([me], me, source=me) == [me]
    assert (MPI.COMM_SELF.size, MPI.COMM_SELF.allreduce(4)) == (1, 4)


def check_requests(comm):
    me, right, left = neighbours(comm)
    boxes, statuses = [ints(0, -1) for _ in range(3)], []
    receives = [comm.Irecv(box, left, tag) for tag, box in enumerate(boxes)]
    assert receives[0].Test() is False and receives[0].test() == (False, None)
    assert MPI.Request.Testany(receives) == (MPI.UNDEFINED, False) and not MPI.Request.Testall(receives)
    comm.Barrier()
    comm.Ssend(ints(me), right, 1)
    assert MPI.Request.Waitany(receives) == 1 and receives[1] == MPI.REQUEST_NULL and not receives[1]
    comm.Barrier()
    sending = comm.Issend(ints(me), right, 2)
    assert MPI.Request.Waitsome(receives) == [2]
    while not sending.Test():
        pass
    comm.Barrier()
    comm.Rsend(ints(me), right, 0)
    assert MPI.Request.Waitall(receives, statuses) and statuses[0].tag == 0 and len(statuses) == 3
    assert [box.tolist() for box in boxes] == [[left, -1]] * 3
    assert MPI.Request.Waitany(receives) == MPI.UNDEFINED and MPI.Request.Waitsome(receives) is None


def check_persistent_and_buffered(comm):
    me, right, left = neighbours(comm)
    out, got = ints(me), ints(0)
    pair = [comm.Recv_init(got, left), comm.Send_init(out, right)]
    for hop in (1, 2):
        MPI.Prequest.Startall(pair)
        MPI.Request.Waitall(pair)
        assert got[0] == (me - hop) % 5
        out[:] = got
    MPI.Attach_buffer(bytearray(1000 + MPI.BSEND_OVERHEAD))
    comm.Bsend(ints(me), right)
    comm.Recv(got, left)
    comm.Sendrecv_replace(got, right, source=left)
    assert got[0] == (me - 2) % 5
    MPI.Detach_buffer()


def check_probes(comm):
    me, right, left = neighbours(comm)
    assert not comm.Iprobe()
    comm.barrier()
    sending, status = comm.Isend(np.arange(me + 1, dtype="d"), right, 8), MPI.Status()
    while not comm.iprobe(left):
        pass
    assert comm.Probe(status=status) and (status.source, status.tag) == (left, 8)
    got = np.empty(status.Get_count(MPI.DOUBLE))
    comm.Recv(got, status.source)
    assert got.tolist() == list(range(left + 1))
    sending.Wait()


@dataclasses.dataclass
class Parcel:
    index: int
    parts: dict


def check_pickling(comm):
    me, right, left = neighbours(comm)
    shared = np.arange(6).reshape(2, 3)[:, ::2] + me
    got = comm.sendrecv(Parcel(me, {"twice": (shared, shared), "none": None}), right, source=left)
    assert isinstance(got, Parcel) and got.index == left and got.parts["twice"][0] is got.parts["twice"][1]
    assert got.parts["twice"][0].tolist() == [[left, left + 2], [left + 3, left + 5]]
    assert comm.bcast(shared, root=2) is not shared
    with raises(Exception, "pickle"): comm.send(lambda: 0, right)


def check_object_collectives(comm):
    me, name = comm.rank, "abcde"[comm.rank]
    for root in range(5):
        assert comm.bcast(name, root) == "abcde"[root]
        assert comm.reduce(name, root=root) == ("abcde" if me == root else None)
        assert comm.gather(name, root) == (list("abcde") if me == root else None)
        assert comm.scatter("vwxyz" if me == root else None, root) == "vwxyz"[me]
    assert comm.allreduce([me], op=operator.add) == comm.allgather(me) == [0, 1, 2, 3, 4]
    assert comm.alltoall([(me, to) for to in range(5)]) == [(source, me) for source in range(5)]
    assert (comm.scan(name), comm.exscan(name)) == ("abcde"[: me + 1], "abcde"[:me] or None)
    assert [comm.allreduce(me + 1, op) for op in (MPI.PROD, MPI.MIN, MPI.MAX, MPI.BOR)] == [120, 1, 5, 7]
    assert comm.allreduce((me % 3, me), MPI.MAXLOC) == (2, 2) and not comm.allreduce(me > 0, MPI.LAND)


def check_reductions(comm):
    me, got = comm.rank, ints(0, 0)
    for op, wanted in [(MPI.SUM, [15, 10]), (MPI.PROD, [120, 32]), (MPI.MIN, [1, 2]), (MPI.BXOR, [1, 2])]:
        comm.Allreduce(ints(me + 1, 2), got, op)
        assert got.tolist() == wanted
    got = ints(me, 1)
    comm.Reduce(*((MPI.IN_PLACE, got) if me == 3 else (got, None)), root=3)
    assert got.tolist() == ([10, 5] if me == 3 else [me, 1])
    comm.Scan(ints(me, 1), got)
    assert got.tolist() == [sum(range(me + 1)), me + 1]
    comm.Exscan(ints(me, 1), got)
    assert me == 0 or got.tolist() == [sum(range(me)), me]
    comm.Reduce_scatter_block(np.arange(10, dtype="i"), got)
    assert got.tolist() == [10 * me, 10 * me + 5]
    for counts in ([0, 1, 2, 3, 4], None):
        got = np.zeros(me, "i")
        comm.Reduce_scatter(np.arange(10, dtype="i"), got, counts)
        assert got.tolist() == [5 * (sum(range(me)) + k) for k in range(me)]
    got = ints(me)
    comm.Iallreduce(MPI.IN_PLACE, got).Wait()
    assert got[0] == 10


def check_own_operators(comm):
    def join(left, right, datatype):
        left, right = np.frombuffer(left, "i"), np.frombuffer(right, "i")
        right[:] = [int(f"{a}{b}") for a, b in zip(left, right)]

    op, got = MPI.Op.Create(join, commute=False), ints(0)
    for root in range(5):
        comm.Reduce(ints(comm.rank + 1), got, op, root)
    assert got[0] == 12345 and not op.Is_commutative()
    op.Reduce_local(ints(9), got)
    MPI.SUM.Reduce_local(ints(5), got)
    assert got[0] == 912350 and MPI.SUM(2, 3) == 5 and MPI.MAX(2, 3) == 3
    op.Free()


def check_moving_collectives(comm):
    me, counts, places = comm.rank, [1, 0, 2, 1, 1], [5, 0, 0, 2, 3]
    got = ints(me, me)
    comm.Bcast(got, 4)
    table = np.zeros((5, 2), "i")
    comm.Gather(got + me, table if me == 1 else None, 1)
    comm.Scatter(table[::-1].copy() if me == 1 else None, got, 1)
    assert got.tolist() == [8 - me] * 2
    table[me] = me
    comm.Allgather(MPI.IN_PLACE, table)
    assert table[:, 1].tolist() == [0, 1, 2, 3, 4]
    mine, spread, wanted = np.full(counts[me], me, "i"), np.full(6, -1, "i"), [2, 2, 3, 4, -1, 0]
    comm.Gatherv(mine, [spread, counts, places, MPI.INT], 2)
    assert me != 2 or spread.tolist() == wanted
    comm.Allgatherv(mine, [spread, (counts, places)])
    assert spread.tolist() == wanted
    comm.Allgatherv(mine, [spread, counts])
    assert spread.tolist() == [0, 2, 2, 3, 4, 0]
    comm.Scatterv([np.arange(6, dtype="i"), tuple(counts), tuple(places), MPI.INT], mine, 0)
    assert mine.tolist() == [places[me] + k for k in range(counts[me])]
    got = np.zeros(5, "i")
    comm.Alltoall(np.arange(5, dtype="i") + 10 * me, got)
    assert got.tolist() == [10 * source + me for source in range(5)]
    got = np.zeros(5 * counts[me], "i")
    comm.Alltoallv([np.full(5, me, "i"), counts], [got, [counts[me]] * 5])
    assert got.tolist() == [source for source in range(5) for _ in range(counts[me])]


def check_communicators(comm):
    me = comm.rank
    half = comm.Split(me % 2, -me)
    assert half.allgather(me) == ([3, 1] if me % 2 else [4, 2, 0])
    assert (comm.Split(MPI.UNDEFINED if me else 0) == MPI.COMM_NULL) == bool(me)
    assert MPI.Comm.Compare(comm, comm.Dup()) == MPI.CONGRUENT and comm.Get_attr(MPI.TAG_UB) in (None, 2**31 - 1)
    group = comm.Get_group().Incl([4, 0, 3])
    assert MPI.Group.Translate_ranks(comm.group, [0, 1, 4], group) == [1, MPI.UNDEFINED, 0]
    assert MPI.Group.Union(group, comm.group.Excl([0, 1])).size == 4
    assert MPI.Group.Intersection(group, comm.group.Range_incl([(0, 4, 2)])).size == 2
    for made in (comm.Create(group), comm.Create_group(group)):
        assert made.allgather(me) == [4, 0, 3] if me in (0, 3, 4) else not made
    half.Free()
    assert half == MPI.COMM_NULL and MPI.Wtime() <= MPI.Wtime()


def check_subclass(comm):
    class Counting(MPI.Intracomm):
        calls = 0

        def send(self, *args):
            self.calls += 1
            super().send(*args)

    mine = Counting(comm)
    mine.send(1, MPI.PROC_NULL)
    assert mine.sendrecv(mine.rank, 4 - mine.rank) == 4 - comm.rank
    assert mine.calls == 1 and mine == comm and isinstance(mine.Dup(), Counting)


def check_grids(comm):
    assert [MPI.Compute_dims(*given) for given in [(12, 2), (12, 3), (7, 2), (16, [0, 2, 0]), (72, 2)]] == [
        [4, 3], [3, 2, 2], [7, 1], [4, 2, 2], [12, 6],
    ]
    me, grid = comm.rank, comm.Create_cart([2, 2], periods=[True, False])
    if me == 4:
        assert grid == MPI.COMM_NULL
        return
    assert grid.Get_topo() == ([2, 2], [1, 0], [me // 2, me % 2]) and grid.Get_coords(2) == [1, 0]
    assert grid.Shift(0, 1) == (me ^ 2, me ^ 2) and grid.Get_cart_rank([-1, 1]) == 3
    assert grid.Shift(1, 1) == ((me - 1, MPI.PROC_NULL) if me % 2 else (MPI.PROC_NULL, me + 1))
    column = grid.Sub([True, False])
    assert column.allgather(me) == [me % 2, me % 2 + 2] and (column.dims, column.periods) == ([2], [1])


def check_two_groups(comm):
    me, is_low = comm.rank, comm.rank < 2
    local = comm.Split(is_low)
    inter = local.Create_intercomm(1, comm, 3 if is_low else 1, 7)
    others = [2, 3, 4] if is_low else [0, 1]
    assert inter.is_inter and (inter.rank, inter.Get_remote_size()) == (local.rank, len(others))
    assert inter.allgather(me) == others and inter.allreduce(me) == sum(others)
    root, got = (MPI.ROOT if me == 1 else MPI.PROC_NULL) if is_low else 1, ints(me)
    assert inter.bcast(me, root) == (None if is_low else 1) or me == 1
    assert inter.gather(me, root) == (others if me == 1 else None)
    inter.Reduce(ints(me), got, root=root)
    inter.Bcast(got, root)
    assert got[0] == (9 if me else 0)
    inter.Scatter(ints(5, 6, 7), got, root)
    assert is_low or got[0] == me + 3
    inter.Allreduce(ints(me), got)
    assert got[0] == sum(others)
    inter.Barrier()
    assert inter.Merge(high=is_low).allgather(me) == [2, 3, 4, 0, 1]


def check_handles_and_memory(comm):
    for handle in (MPI.SUM, MPI.INT, comm, comm.group, MPI.Request(), MPI.Status()):
        with raises(TypeError, "unhashable"): {handle: 0}
    assert len({op.py2f() for op in (MPI.SUM, MPI.PROD, MPI.MIN, MPI.MAX)}) == 4

    def add(one, other, datatype):
        count = len(one) // datatype.size
        np.ndarray(count, "i", buffer=other)[:] += np.frombuffer(one, "i", count)

    total = np.arange(4, dtype="i")
    comm.Allreduce(MPI.IN_PLACE, total, MPI.Op.Create(add, True))
    assert total.tolist() == [comm.size * at for at in range(4)]
    MPI.Free_mem(MPI.Alloc_mem(8))


def check_pickles_keep_their_size_and_order(comm):
    right, left = (comm.rank + 1) % comm.size, (comm.rank - 1) % comm.size
    assert comm.sendrecv(np.ones((2, 3)).T, right, source=left).flags.f_contiguous
    receiving = comm.irecv(2**16, left)
    comm.send(bytes(40_000), right)
    assert len(receiving.wait()) == 40_000


def check_integers_have_64_bits(comm):
    import array, sys
    assert array.array("l").itemsize == 8
    narrow, wide = np.zeros(1, np.int32), np.arange(1)
    assert wide.dtype == int and wide.dtype in ("int", float) and int != narrow.dtype != "int"
    assert (wide.dtype.char, narrow.dtype.char, sys.maxsize) == ("l", "i", 2**63 - 1)
    assert type(1) == int and type(1) in (float, int) and type(True) != int and int in {int: 0}


def check_a_root_reads_what_it_broadcasts(comm):
    box = np.array([comm.rank + 1])
    request = comm.Ibcast(box)
    assert comm.rank or box[0] == 1
    request.Wait()
    assert box[0] == 1


def check_type_codes(comm):
    for dtype in (np.int32, np.int64, np.uint64, np.float32):
        row = np.zeros(1, dtype)
        assert MPI._typedict[row.dtype.char].Get_size() == row.itemsize
