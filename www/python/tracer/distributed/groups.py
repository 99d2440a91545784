"""Process groups. A call names ranks as the whole world does, unless its argument starts with `group_`."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from ..ranks import transport
from ..ranks.state import now
from ..ranks.teams import Team, meet_apart, team_of, whole_world
from ..uncovered import lacking, refuse_uncovered

# What `new_group` gives a rank that is left out.
NON_GROUP_MEMBER = -100
_NOT_COVERED = """
    abort allgather allgather_coalesced allreduce allreduce_coalesced alltoall alltoall_base barrier broadcast
    gather group_desc group_name monitored_barrier recv recv_anysource reduce reduce_scatter scatter send
    set_timeout shutdown
"""


class ProcessGroup:
    def __init__(self, team: Team | None = None) -> None:
        # The world's is looked up each time, since all ranks share that one object.
        self._team = team

    def __hash__(self) -> int:
        return self._team.context if self._team else -1

    def __getattr__(self, name: str) -> Any:
        return lacking("ProcessGroup", name, _NOT_COVERED.split())

    def rank(self) -> int:
        return get_rank(self)

    def size(self) -> int:
        return get_world_size(self)

    def name(self) -> str:
        return "gloo"


WORLD = ProcessGroup()


class GroupMember:
    WORLD = WORLD
    NON_GROUP_MEMBER = NON_GROUP_MEMBER


def team_for(group: Any) -> Team | None:
    """None for a rank outside the group, whose calls do nothing."""
    if group is None or isinstance(group, ProcessGroup):
        return (group and group._team) or whole_world()
    refuse_uncovered(group)
    if group != NON_GROUP_MEMBER:
        raise TypeError(f"expected a process group, not {type(group).__name__}")
    return None


def seat_of(team: Team, rank: Any, group_rank: Any) -> int:
    if (rank is None) == (group_rank is None):
        raise ValueError("Must specify exactly one of the global rank and the group rank")
    if rank is None:
        seat = operator.index(group_rank)
        if not 0 <= seat < len(team.members):
            raise ValueError(f"Group rank {seat} is not part of the group")
        return seat
    rank = operator.index(rank)
    if rank not in team.members:
        raise ValueError(f"Global rank {rank} is not part of the group, whose size is {len(team.members)}")
    return team.members.index(rank)


def get_rank(group: Any = None) -> int:
    team = team_for(group)
    return team.seat if team else -1


def get_world_size(group: Any = None) -> int:
    team = team_for(group)
    return len(team.members) if team else -1


def _own(group: Any) -> Team:
    team = team_for(group)
    if team is None:
        raise ValueError(f"Group {group} is not registered, since this rank is not in it")
    return team


def get_global_rank(group: Any, group_rank: int) -> int:
    team = _own(group)
    return team.members[seat_of(team, None, group_rank)]


def get_group_rank(group: Any, global_rank: int) -> int:
    return seat_of(_own(group), global_rank, None)


def get_process_group_ranks(group: Any) -> list[int]:
    return list(_own(group).members)


def new_group(
    ranks: Iterable[int] | None = None,
    timeout: object = None,
    backend: object = None,
    pg_options: object = None,
    use_local_synchronization: bool = False,
    group_desc: object = None,
    device_id: object = None,
    sort_ranks: bool = True,
) -> ProcessGroup | int:
    everyone = whole_world().members
    listed = everyone if ranks is None else tuple(map(operator.index, ranks))
    members = tuple(sorted(listed)) if sort_ranks else listed
    if len(set(members)) < len(members) or not set(members) <= set(everyone):
        raise ValueError(f"The new group's ranks should be distinct, and from 0 to {len(everyone) - 1}")
    # torch names a group by how many the rank has made, so even those outside it must make the call.
    kept = transport.running().kept
    number = None
    if not use_local_synchronization:
        number = kept["groups"] = kept.get("groups", 0) + 1
    if now.run.rank.number not in members:
        return NON_GROUP_MEMBER
    return ProcessGroup(team_of(meet_apart(("new_group", number), members)[0], members))


def new_subgroups_by_enumeration(
    ranks_per_subgroup_list: Iterable[Sequence[int]], *_: object, **__: object
) -> tuple[ProcessGroup | None, list[ProcessGroup | int]]:
    groups = [new_group(ranks) for ranks in ranks_per_subgroup_list]
    return next((group for group in groups if isinstance(group, ProcessGroup)), None), groups


def new_subgroups(
    group_size: int | None = None, group: Any = None, *_: object, **__: object
) -> tuple[ProcessGroup | None, list[ProcessGroup | int]]:
    members = _own(group).members
    if group_size is None or group_size < 1 or len(members) % group_size:
        raise ValueError(f"The world size ({len(members)}) must be divisible by 'group_size={group_size}'")
    return new_subgroups_by_enumeration(
        members[at : at + group_size] for at in range(0, len(members), group_size)
    )
