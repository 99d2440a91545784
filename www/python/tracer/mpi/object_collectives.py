"""The lower-case collectives, which move Python objects."""

from collections.abc import Iterable
from typing import Any

from ..ranks.collectives import Collective, Fold
from ..ranks.pickling import OBJECTS
from .messages import Handle, team_in
from .ops import SUM
from .rooted import Rooted


def _one_each(call: Collective, items: Iterable[Any] | None) -> list[Any]:
    size = len(call.team.peers)
    listed = [None] * size if items is None else list(items)
    if len(listed) != size:
        raise ValueError(f"expecting {size} items, got {len(listed)}")
    return listed


class ObjectCollectives(Handle):
    __slots__ = ()

    def bcast(self, obj: Any = None, root: int = 0) -> Any:
        with Rooted(self, "bcast", OBJECTS, root) as call:
            return call.from_root(call.copy(obj) if call.is_root else None)

    def gather(self, sendobj: Any, root: int = 0) -> list[Any] | None:
        with Rooted(self, "gather", OBJECTS, root) as call:
            return call.all_at_root(sendobj)

    def scatter(self, sendobj: Iterable[Any] | None = None, root: int = 0) -> Any:
        with Rooted(self, "scatter", OBJECTS, root) as call:
            return call.each_from_root(_one_each(call, sendobj) if call.is_root else ())

    def reduce(self, sendobj: Any, op: Fold = SUM, root: int = 0) -> Any:
        with Rooted(self, "reduce", OBJECTS, root) as call:
            return call.total_at_root(call.copy(sendobj), op)

    def allreduce(self, sendobj: Any, op: Fold = SUM) -> Any:
        with Collective(team_in(self), "allreduce", OBJECTS) as call:
            return call.allreduce(call.copy(sendobj), op)

    def allgather(self, sendobj: Any) -> list[Any]:
        with Collective(team_in(self), "allgather", OBJECTS) as call:
            return call.allgather(sendobj)

    def alltoall(self, sendobj: Iterable[Any]) -> list[Any]:
        with Collective(team_in(self), "alltoall", OBJECTS) as call:
            return call.alltoall(_one_each(call, sendobj))


class ObjectScans(Handle):
    __slots__ = ()

    def scan(self, sendobj: Any, op: Fold = SUM) -> Any:
        with Collective(team_in(self), "scan", OBJECTS) as call:
            return call.scan(call.copy(sendobj), op, is_inclusive=True)

    def exscan(self, sendobj: Any, op: Fold = SUM) -> Any:
        with Collective(team_in(self), "exscan", OBJECTS) as call:
            return call.scan(call.copy(sendobj), op, is_inclusive=False)
