"""The upper-case collectives, which move buffers."""

from collections.abc import Callable, Sequence
from typing import Any

from ..ranks.buffers import ELEMENTS, Buffer, Items
from ..ranks.collectives import Collective
from ..ranks.withheld import Withheld, will_write
from .basics import IN_PLACE, error, typed
from .messages import Handle, team_in, truncated
from .ops import SUM, Op
from .requests import Request, request_for
from .rooted import Rooted
from .specs import integers, operand, spec_of, whole


def _store(buffer: Buffer, items: Items) -> None:
    if items.nbytes > buffer.nbytes:
        raise truncated(items.nbytes, buffer.nbytes)
    will_write(buffer.flat)
    buffer.write(items)


def _store_each(buffers: Sequence[Buffer], items: Sequence[Items] | None) -> None:
    for buffer, each in zip(buffers, items or (), strict=True):
        _store(buffer, each)


def _parts(call: Collective, given: Any, is_written: bool) -> list[Buffer]:
    """A part for each rank. The calls whose names end in v take counts and displacements."""
    is_vector = call.name.endswith("v")
    spec, number = spec_of(given, is_written, is_vector), len(call.team.peers)
    return spec.pieces(number) if is_vector else spec.blocks(number)


def _is_in_place(call: Collective, given: Any) -> bool:
    return (given is IN_PLACE or given is None) and not call.team.remote


def _operands(call: Collective, sendbuf: Any, recvbuf: Any) -> tuple[Items, Buffer]:
    target = operand(recvbuf, True).whole()
    if _is_in_place(call, sendbuf):
        return target.read(), target
    source = operand(sendbuf, False).whole()
    if len(source) != len(target):
        raise ValueError(f"mismatch in send count {len(source)} and receive count {len(target)}")
    if source.dtype != target.dtype:
        raise ValueError("mismatch in send and receive MPI datatypes")
    # Open MPI lets these through for a single element, and in a scan.
    if (
        len(source) > (call.name == "Allreduce")
        and call.name in ("Reduce", "Allreduce")
        and source.is_at(target)
    ):
        kind = "ERR_ARG" if call.name == "Reduce" else "ERR_BUFFER"
        raise error(kind, "the two buffers are the same; pass MPI.IN_PLACE as the first")
    return source.read(), target


def _gather(comm: Handle, name: str, sendbuf: Any, recvbuf: Any, root: int) -> None:
    with Rooted(comm, name, ELEMENTS, root) as call:
        parts = _parts(call, recvbuf, True) if call.is_root else []
        mine = None
        if call.is_leaf:
            is_in_place = call.is_root and _is_in_place(call, sendbuf)
            mine = (parts[call.root] if is_in_place else whole(sendbuf, False)).read()
        _store_each(parts, call.all_at_root(mine))


def _scatter(comm: Handle, name: str, sendbuf: Any, recvbuf: Any, root: int) -> None:
    with Rooted(comm, name, ELEMENTS, root) as call:
        parts = _parts(call, sendbuf, False) if call.is_root else []
        has_target = call.is_leaf and not (call.is_root and _is_in_place(call, recvbuf))
        target = whole(recvbuf, True) if has_target else None
        mine = call.each_from_root([part.read() for part in parts])
        if target is not None:
            _store(target, mine)


def _allgather(comm: Handle, name: str, sendbuf: Any, recvbuf: Any) -> None:
    with Collective(team_in(comm), name, ELEMENTS) as call:
        parts = _parts(call, recvbuf, True)
        mine = parts[call.team.seat] if _is_in_place(call, sendbuf) else whole(sendbuf, False)
        _store_each(parts, call.allgather(mine.read()))


def _alltoall(comm: Handle, name: str, sendbuf: Any, recvbuf: Any) -> None:
    with Collective(team_in(comm), name, ELEMENTS) as call:
        targets = _parts(call, recvbuf, True)
        sources = targets if _is_in_place(call, sendbuf) else _parts(call, sendbuf, False)
        _store_each(targets, call.alltoall([source.read() for source in sources]))


def _reduce_scatter(call: Collective, sendbuf: Any, recvbuf: Any, counts: list[int] | None, op: Op) -> None:
    team, fold = call.team, typed("op", op, Op)._fold
    size, is_in_place = len(team.members), _is_in_place(call, sendbuf)
    receiving = operand(recvbuf, True)
    sending = receiving if is_in_place else operand(sendbuf, False)
    target = receiving.whole()
    if counts is None:
        parts = sending.blocks(size)
    elif sum(counts) == len(sending.whole()):
        parts = sending._replace(counts=counts, displacements=None).pieces(size)
    else:
        raise ValueError(f"mismatch in send count {len(sending.whole())} and sum(counts) {sum(counts)}")
    if not is_in_place and len(target) != len(parts[team.seat]):
        raise ValueError(f"mismatch in receive count {len(target)} and its share {len(parts[team.seat])}")
    if sending.buffer.dtype != target.dtype:
        raise ValueError("mismatch in send and receive MPI datatypes")
    if team.remote:
        total = call.swap_totals(call.reduce(sending.whole().read(), fold, 0))
        _store(target, call.scatter(total.split([len(part) for part in parts]) if total else (), 0))
    else:
        _store(target, call.reduce_scatter([part.read() for part in parts], fold))


def _scan(comm: Handle, name: str, sendbuf: Any, recvbuf: Any, op: Op) -> None:
    with Collective(team_in(comm), name, ELEMENTS) as call:
        mine, target = _operands(call, sendbuf, recvbuf)
        total = call.scan(mine, typed("op", op, Op)._fold, is_inclusive=name == "Scan")
        if total is not None:
            _store(target, total)


def _immediate(blocking: Any) -> Callable[..., Request]:
    def start(*args: Any, **keywords: Any) -> Request:
        return request_for(Withheld(f"I{blocking.__name__.lower()}", lambda: blocking(*args, **keywords)))

    return start


class BufferCollectives(Handle):
    __slots__ = ()

    def Barrier(self) -> None:
        team_in(self).meet("Barrier")

    barrier = Barrier

    def Bcast(self, buf: Any, root: int = 0) -> None:
        with Rooted(self, "Bcast", ELEMENTS, root) as call:
            if call.is_root:
                call.from_root(whole(buf, False).read())
            elif call.is_leaf:
                _store(whole(buf, True), call.from_root(None))

    def Reduce(self, sendbuf: Any, recvbuf: Any, op: Op = SUM, root: int = 0) -> None:
        fold = typed("op", op, Op)._fold
        with Rooted(self, "Reduce", ELEMENTS, root) as call:
            if call.is_root and call.is_leaf:
                mine, target = _operands(call, sendbuf, recvbuf)
                _store(target, call.total_at_root(mine, fold))
            elif call.is_root:
                _store(operand(recvbuf, True).whole(), call.total_at_root(None, fold))
            elif sendbuf is IN_PLACE and call.is_leaf:
                raise error("ERR_ARG", "only the root may pass MPI.IN_PLACE")
            elif call.is_leaf:
                call.total_at_root(operand(sendbuf, False).whole().read(), fold)

    def Allreduce(self, sendbuf: Any, recvbuf: Any, op: Op = SUM) -> None:
        fold = typed("op", op, Op)._fold
        with Collective(team_in(self), "Allreduce", ELEMENTS) as call:
            mine, target = _operands(call, sendbuf, recvbuf)
            _store(target, call.allreduce(mine, fold))

    def Gather(self, sendbuf: Any, recvbuf: Any, root: int = 0) -> None:
        _gather(self, "Gather", sendbuf, recvbuf, root)

    def Gatherv(self, sendbuf: Any, recvbuf: Any, root: int = 0) -> None:
        _gather(self, "Gatherv", sendbuf, recvbuf, root)

    def Scatter(self, sendbuf: Any, recvbuf: Any, root: int = 0) -> None:
        _scatter(self, "Scatter", sendbuf, recvbuf, root)

    def Scatterv(self, sendbuf: Any, recvbuf: Any, root: int = 0) -> None:
        _scatter(self, "Scatterv", sendbuf, recvbuf, root)

    def Allgather(self, sendbuf: Any, recvbuf: Any) -> None:
        _allgather(self, "Allgather", sendbuf, recvbuf)

    def Allgatherv(self, sendbuf: Any, recvbuf: Any) -> None:
        _allgather(self, "Allgatherv", sendbuf, recvbuf)

    def Alltoall(self, sendbuf: Any, recvbuf: Any) -> None:
        _alltoall(self, "Alltoall", sendbuf, recvbuf)

    def Alltoallv(self, sendbuf: Any, recvbuf: Any) -> None:
        _alltoall(self, "Alltoallv", sendbuf, recvbuf)

    def Reduce_scatter_block(self, sendbuf: Any, recvbuf: Any, op: Op = SUM) -> None:
        with Collective(team_in(self), "Reduce_scatter_block", ELEMENTS) as call:
            _reduce_scatter(call, sendbuf, recvbuf, None, op)

    def Reduce_scatter(
        self, sendbuf: Any, recvbuf: Any, recvcounts: Sequence[int] | None = None, op: Op = SUM
    ) -> None:
        team = team_in(self)
        if recvcounts is not None:
            counts = integers(recvcounts, len(team.members))
        elif sendbuf is IN_PLACE or sendbuf is None:
            raise ValueError("receive counts are needed with MPI.IN_PLACE")
        else:
            lengths = team.meet("Reduce_scatter", len(operand(recvbuf, True).whole()))[1]
            counts = [lengths[rank] for rank in team.members]
        with Collective(team, "Reduce_scatter", ELEMENTS) as call:
            _reduce_scatter(call, sendbuf, recvbuf, counts, op)

    Ibarrier, Ibcast, Ireduce, Iallreduce = map(_immediate, (Barrier, Bcast, Reduce, Allreduce))
    Igather, Igatherv, Iscatter, Iscatterv = map(_immediate, (Gather, Gatherv, Scatter, Scatterv))
    Iallgather, Iallgatherv, Ialltoall, Ialltoallv = map(
        _immediate, (Allgather, Allgatherv, Alltoall, Alltoallv)
    )
    Ireduce_scatter, Ireduce_scatter_block = map(_immediate, (Reduce_scatter, Reduce_scatter_block))


class BufferScans(Handle):
    __slots__ = ()

    def Scan(self, sendbuf: Any, recvbuf: Any, op: Op = SUM) -> None:
        _scan(self, "Scan", sendbuf, recvbuf, op)

    def Exscan(self, sendbuf: Any, recvbuf: Any, op: Op = SUM) -> None:
        _scan(self, "Exscan", sendbuf, recvbuf, op)

    Iscan, Iexscan = map(_immediate, (Scan, Exscan))
