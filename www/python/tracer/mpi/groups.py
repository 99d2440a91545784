"""Groups: lists of ranks, without a context to talk in."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..ranks.state import now
from .basics import IDENT, PROC_NULL, UNDEFINED, compare, error, integer, typed


class Group:
    __slots__ = ("_members",)

    def __init__(self, group: "Group | None" = None) -> None:
        self._members: tuple[int, ...] = group._members if group is not None else ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Group) and self._members == other._members

    def _seat(self, rank: int) -> int:
        return self._members.index(rank) if rank in self._members else UNDEFINED

    def _at(self, seats: Iterable[Any]) -> list[int]:
        listed = [integer(seat) for seat in seats]
        if not all(0 <= seat < len(self._members) for seat in listed):
            raise error("ERR_RANK", f"the group's ranks are 0 to {len(self._members) - 1}")
        return [self._members[seat] for seat in listed]

    def Get_size(self) -> int:
        return len(self._members)

    def Get_rank(self) -> int:
        return self._seat(now.run.rank.number)

    size = property(Get_size)
    rank = property(Get_rank)

    def Dup(self) -> "Group":
        return Group(self)

    def Free(self) -> None:
        """A group holds nothing that needs freeing."""

    free = Free

    def Incl(self, ranks: Sequence[int]) -> "Group":
        members = self._at(ranks)
        if len(set(members)) < len(members):
            raise error("ERR_RANK", "a rank is listed twice")
        return group_of(members)

    def Excl(self, ranks: Sequence[int]) -> "Group":
        return self.Difference(self.Incl(ranks))

    def Range_incl(self, ranks: Sequence[tuple[int, int, int]]) -> "Group":
        spans = (range(first, last + (1 if step > 0 else -1), step) for first, last, step in ranks)
        return self.Incl([seat for span in spans for seat in span])

    def Range_excl(self, ranks: Sequence[tuple[int, int, int]]) -> "Group":
        return self.Difference(self.Range_incl(ranks))

    # mpi4py 3 calls these on the class, and mpi4py 4 on a group too.
    def Union(self, group2: "Group") -> "Group":
        return group_of(dict.fromkeys(self._members + typed("group2", group2, Group)._members))

    def Intersection(self, group2: "Group") -> "Group":
        return self.Difference(self.Difference(group2))

    Intersect = Intersection

    def Difference(self, group2: "Group") -> "Group":
        others = typed("group2", group2, Group)._members
        return group_of(rank for rank in self._members if rank not in others)

    def Compare(self, group2: "Group") -> int:
        return compare(self._members, typed("group2", group2, Group)._members, IDENT)

    def Translate_ranks(self, ranks: Sequence[int] | None = None, group: "Group | None" = None) -> list[int]:
        other = group or group_of(range(len(now.run.world.ranks)))
        seats = range(len(self._members)) if ranks is None else ranks
        return [PROC_NULL if seat == PROC_NULL else other._seat(self._at([seat])[0]) for seat in seats]


def group_of(members: Iterable[int]) -> Group:
    group = Group()
    group._members = tuple(members)
    return group
