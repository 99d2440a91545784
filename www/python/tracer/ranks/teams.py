"""Communicators, as lists of the world's ranks, and the making of new ones."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from . import transport
from .state import now


@dataclass(slots=True, eq=False)
class Team:
    """One rank's view of a communicator. Ranks within a team are called seats here."""

    # Messages match only within a context. Both sides of an intercommunicator share one.
    context: int
    members: tuple[int, ...]
    seat: int
    # The other side of an intercommunicator.
    remote: tuple[int, ...] | None = None

    @property
    def peers(self) -> tuple[int, ...]:
        return self.remote or self.members

    def turn(self) -> int:
        """Numbers the team's collectives, which all its members must call in one order."""
        turns = transport.running().turns
        turn = turns[self.context] = turns.get(self.context, -1) + 1
        return turn

    def meet(self, name: str, brought: object = None) -> tuple[Hashable, dict[int, Any]]:
        """A barrier. Gives a key that only this one has, and what each of the world's ranks has brought."""
        key = (self.context, self.turn(), name)
        everyone = sorted(self.members + self.remote) if self.remote else self.members
        return key, transport.meet(key, everyone, brought)

    def split(self, name: str, colour: int | None, order: int) -> "Team | None":
        key, brought = self.meet(name, (colour, order))

        def alike(ranks: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted((r for r in ranks if brought[r][0] == colour), key=lambda r: brought[r][1]))

        remote = alike(self.remote) if self.remote else None
        return None if colour is None or remote == () else team_of(key, alike(self.members), remote)

    def duplicate(self, name: str) -> "Team":
        return team_of(self.meet(name)[0], self.members, self.remote)


def team_of(origin: Hashable, members: tuple[int, ...], remote: tuple[int, ...] | None = None) -> Team:
    """The running rank's view of the team that `origin` made of these ranks."""
    run = now.run
    contexts = run.world.contexts
    key = (origin, frozenset((members, remote)))
    return Team(contexts.setdefault(key, len(contexts)), members, members.index(run.rank.number), remote)


def whole_world() -> Team:
    run = now.run
    if "world" not in run.kept:
        run.kept["world"] = team_of("world", tuple(range(len(run.world.ranks))))
    team: Team = run.kept["world"]
    return team


def meet_apart(
    origin: Hashable, members: tuple[int, ...], brought: object = None
) -> tuple[Hashable, dict[int, Any]]:
    """As `Team.meet`, among ranks that are no team yet."""
    run = transport.running()
    everyone = tuple(sorted(members))
    turns = run.kept.setdefault("meetings", {})
    turn = turns[origin, everyone] = turns.get((origin, everyone), -1) + 1
    key = (origin, everyone, turn)
    return key, transport.meet(key, everyone, brought)
