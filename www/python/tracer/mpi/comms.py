"""Communicators, and the making of one from another."""

import sys
from collections.abc import Sequence
from math import prod
from typing import Any, Self, TypeVar

from ..errors import Stop
from ..ranks.failures import text_of
from ..ranks.state import now
from ..ranks.teams import Team, meet_apart, team_of, whole_world
from ..recording import warn
from ..uncovered import lacking
from ..words import msg
from . import basics, real
from .basics import PROC_NULL, UNDEFINED, error, integer, typed
from .buffer_collectives import BufferCollectives, BufferScans
from .grids import Grid
from .groups import Group, group_of
from .messages import Messages, team_in
from .object_collectives import ObjectCollectives, ObjectScans
from .specs import integers

ATTRIBUTES = {
    basics.TAG_UB: basics.LARGEST_TAG,
    basics.HOST: PROC_NULL,
    basics.IO: basics.ANY_SOURCE,
    basics.WTIME_IS_GLOBAL: 0,
}


class Comm(Messages, BufferCollectives, ObjectCollectives):
    __slots__ = ("_mpi_grid", "_mpi_name")
    _mpi_grid: Grid | None
    _mpi_name: str

    def __new__(cls, comm: "Comm | None" = None, *_: object, **__: object) -> Self:
        if comm is None:
            return comm_of(cls, None)
        return comm_of(cls, typed("comm", comm, Comm)._mpi_team, comm._mpi_grid)

    def __bool__(self) -> bool:
        return self._mpi_team is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Comm) and self._mpi_team is other._mpi_team

    def __repr__(self) -> str:
        return f"<mpi4py.MPI.{type(self).__name__} object>"

    def __getattr__(self, name: str) -> Any:
        return lacking(f"mpi4py.MPI.{type(self).__name__}", name, real.COMM)

    def Get_size(self) -> int:
        return len(team_in(self).members)

    def Get_rank(self) -> int:
        return team_in(self).seat

    def Get_group(self) -> Group:
        return group_of(team_in(self).members)

    def Is_inter(self) -> bool:
        return team_in(self).remote is not None

    def Is_intra(self) -> bool:
        return team_in(self).remote is None

    def Get_topology(self) -> int:
        return basics.CART if self._mpi_grid else UNDEFINED

    def Get_name(self) -> str:
        return self._mpi_name

    def Set_name(self, name: str) -> None:
        self._mpi_name = name

    size = property(Get_size)
    rank = property(Get_rank)
    group = property(Get_group)
    is_inter = property(Is_inter)
    is_intra = property(Is_intra)
    topology = property(Get_topology)
    is_topo = property(lambda self: self._mpi_grid is not None)
    name = property(Get_name, Set_name)

    def Get_attr(self, keyval: int) -> int | None:
        return ATTRIBUTES.get(integer(keyval))

    def Set_errhandler(self, errhandler: object) -> None:
        """An error that the program does not catch ends it under either handler."""

    def Compare(self, comm2: "Comm") -> int:
        first, second = team_in(self), team_in(typed("comm2", comm2, Comm))
        return (
            basics.IDENT
            if first is second
            else basics.compare(first.members, second.members, basics.CONGRUENT)
        )

    def Abort(self, errorcode: int = 0) -> None:
        if cause := sys.exception():
            raise Stop("exception", msg("the program calls Abort({0}) after {1}", errorcode, text_of(cause)))
        raise Stop("exception", msg("the program calls Abort({0})", errorcode))

    def Free(self) -> None:
        if team_in(self) is whole_world():
            raise error("ERR_COMM", "COMM_WORLD cannot be freed")
        self._mpi_team = None

    Disconnect = Free

    def free(self) -> None:
        if self._mpi_team is not whole_world():
            self._mpi_team = None

    def Dup(self, info: object = None) -> Self:
        return comm_of(type(self), team_in(self).duplicate("Dup"), self._mpi_grid)

    Clone = Dup

    def Split(self, color: int = 0, key: int = 0) -> "Comm":
        color = integer(color)
        if color < 0 and color != UNDEFINED:
            raise error("ERR_ARG", f"the color is {color}; pass MPI.UNDEFINED to stay out")
        return self._mpi_part(
            team_in(self).split("Split", None if color == UNDEFINED else color, integer(key))
        )

    def Split_type(self, split_type: int, key: int = 0, info: object = None) -> "Comm":
        warn(msg("Split_type finds all the ranks on one machine here; use Split to try several"))
        colour = None if integer(split_type) == UNDEFINED else 0
        return self._mpi_part(team_in(self).split("Split_type", colour, integer(key)))

    def Create(self, group: Group) -> "Comm":
        team, seat = team_in(self), typed("group", group, Group).rank
        if not set(group._members) <= set(team.members):
            raise error("ERR_GROUP", "it has ranks that the communicator has not")
        colour = None if seat == UNDEFINED else 0 if team.remote else group._members[0]
        return self._mpi_part(team.split("Create", colour, seat))

    def Create_group(self, group: Group, tag: int = 0) -> "Comm":
        if typed("group", group, Group).rank == UNDEFINED:
            return self._mpi_part(None)
        key, _ = meet_apart(("Create_group", team_in(self).context, integer(tag)), group._members)
        return self._mpi_part(team_of(key, group._members))

    def _mpi_part(self, team: Team | None) -> "Comm":
        return comm_of(Intracomm if isinstance(self, Cartcomm) else type(self), team)


C = TypeVar("C", bound=Comm)


def comm_of(kind: type[C], team: Team | None, grid: Grid | None = None) -> C:
    comm = object.__new__(kind)
    comm._mpi_team, comm._mpi_grid, comm._mpi_name = team, grid, ""
    return comm


class Intracomm(Comm, BufferScans, ObjectScans):
    __slots__ = ()

    def Create_cart(self, dims: Sequence[int], periods: Any = None, reorder: bool = False) -> "Cartcomm":
        team = team_in(self)
        lengths = tuple(integer(length) for length in dims)
        wraps = (
            integers(periods, len(lengths)) if hasattr(periods, "__len__") else [bool(periods)] * len(lengths)
        )
        if min(lengths, default=1) < 1 or prod(lengths) > len(team.members):
            raise error("ERR_ARG", f"a grid of {list(lengths)} does not fit {len(team.members)} ranks")
        inside = team.split("Create_cart", 0 if team.seat < prod(lengths) else None, 0)
        return comm_of(Cartcomm, inside, Grid(lengths, tuple(int(bool(wrap)) for wrap in wraps)))

    def Create_intercomm(
        self, local_leader: int, peer_comm: "Intracomm", remote_leader: int, tag: int = 0
    ) -> "Intercomm":
        team, tag = team_in(self), integer(tag)
        leader = group_of(team.members)._at([local_leader])[0]
        other = None
        if leader == now.run.rank.number:
            other = group_of(team_in(typed("peer_comm", peer_comm, Comm)).peers)._at([remote_leader])[0]
            if other in team.members:
                raise error("ERR_ARG", "the remote leader is in the local group")
        # Each group learns the other's leader, then the leaders swap their groups, and then all learn those.
        other = team.meet("Create_intercomm", (other,))[1][leader][0]
        leaders = (min(leader, other), max(leader, other))
        found = None
        if leader == now.run.rank.number:
            key, groups = meet_apart(
                ("Create_intercomm", team_in(peer_comm).context, tag), leaders, team.members
            )
            found = (key, groups[other])
        key, remote = team.meet("Create_intercomm", (found,))[1][leader][0]
        return comm_of(Intercomm, team_of(key, team.members, remote))


class Topocomm(Intracomm):
    __slots__ = ()


def _grid(comm: Comm) -> Grid:
    team_in(comm)
    if comm._mpi_grid is None:
        raise error("ERR_TOPOLOGY")
    return comm._mpi_grid


class Cartcomm(Topocomm):
    __slots__ = ()

    def Get_dim(self) -> int:
        return len(_grid(self).dims)

    def Get_topo(self) -> tuple[list[int], list[int], list[int]]:
        grid = _grid(self)
        return list(grid.dims), list(grid.periods), grid.coords(team_in(self).seat)

    dim = ndim = property(Get_dim)
    topo = property(Get_topo)
    dims = property(lambda self: self.topo[0])
    periods = property(lambda self: self.topo[1])
    coords = property(lambda self: self.topo[2])

    def Get_coords(self, rank: int) -> list[int]:
        return _grid(self).coords(integer(rank))

    def Get_cart_rank(self, coords: Sequence[int]) -> int:
        seat = _grid(self).seat(integers(coords, self.ndim))
        if seat is None:
            raise error("ERR_ARG", "the coordinates are outside the grid")
        return seat

    def Shift(self, direction: int, disp: int) -> tuple[int, int]:
        grid, direction = _grid(self), integer(direction)
        if not 0 <= direction < len(grid.dims):
            raise error("ERR_DIMS")

        def neighbour(by: int) -> int:
            seat = grid.seat([at + by * (axis == direction) for axis, at in enumerate(self.coords)])
            return PROC_NULL if seat is None else seat

        return neighbour(-integer(disp)), neighbour(integer(disp))

    def Sub(self, remain_dims: Sequence[bool]) -> "Cartcomm":
        grid, keeps = _grid(self), integers(remain_dims, self.ndim)
        corner = grid.seat([0 if keep else at for keep, at in zip(keeps, self.coords, strict=True)])
        kept = Grid(*(tuple(each for keep, each in zip(keeps, part, strict=True) if keep) for part in grid))
        return comm_of(Cartcomm, team_in(self).split("Sub", corner, 0), kept)


class Intercomm(Comm):
    __slots__ = ()

    def Get_remote_size(self) -> int:
        return len(team_in(self).peers)

    def Get_remote_group(self) -> Group:
        return group_of(team_in(self).peers)

    remote_size = property(Get_remote_size)
    remote_group = property(Get_remote_group)

    def Merge(self, high: bool = False) -> Intracomm:
        team = team_in(self)
        key, highs = team.meet("Merge", bool(high))
        first, second = sorted((team.members, team.peers), key=lambda side: (highs[side[0]], side[0]))
        return comm_of(Intracomm, team_of(key, first + second))


def _predefined(name: str, team: Team) -> Intracomm:
    kept = now.run.kept
    if name not in kept:
        kept[name] = comm_of(Intracomm, team)
        kept[name].Set_name(name)
    comm: Intracomm = kept[name]
    return comm


def comm_world() -> Intracomm:
    return _predefined("MPI_COMM_WORLD", whole_world())


def comm_self() -> Intracomm:
    return _predefined("MPI_COMM_SELF", team_of("self", (now.run.rank.number,)))


def two_groups(first_size: int) -> tuple[Intercomm, Intracomm]:
    """What `allreduce_inter` is called with."""
    everyone = whole_world().members
    mine, others = everyone[:first_size], everyone[first_size:]
    if now.run.rank.number >= first_size:
        mine, others = others, mine
    return comm_of(Intercomm, team_of("inter", mine, others)), comm_of(Intracomm, team_of("local", mine))
