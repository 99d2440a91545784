"""The collectives that have a root, within one group or between two, for buffers and objects alike."""

from collections.abc import Sequence
from typing import Any

from ..ranks.collectives import Collective, Fold, Wire
from .basics import PROC_NULL, ROOT, error, integer
from .messages import Handle, team_in


class Rooted(Collective):
    """Between groups the root passes `ROOT`, the rest of its group `PROC_NULL`, and the others its seat."""

    def __init__(self, comm: Handle, name: str, wire: Wire, root: Any) -> None:
        team = team_in(comm)
        self.root = root = integer(root)
        if not 0 <= root < len(team.peers) and not (team.remote and root in (ROOT, PROC_NULL)):
            raise error("ERR_ROOT", f"it is {root}, and the ranks are 0 to {len(team.peers) - 1}")
        super().__init__(team, name, wire, root)
        self.is_root = root == (ROOT if team.remote else team.seat)
        # Whether this rank has an item of its own to give or to get.
        self.is_leaf = root >= 0

    def from_root(self, item: Any) -> Any:
        remote = self.team.remote
        if not remote:
            return self.broadcast(item, self.root)
        if self.is_root:
            self.send(remote[0], item)
        if not self.is_leaf:
            return None
        return self.broadcast(None if self.team.seat else self.receive(remote[self.root]), 0)

    def total_at_root(self, item: Any, fold: Fold) -> Any:
        remote = self.team.remote
        if not remote:
            return self.reduce(item, fold, self.root)
        if self.is_leaf:
            total = self.reduce(item, fold, 0)
            if self.team.seat == 0:
                self.send(remote[self.root], total)
        return self.receive(remote[0]) if self.is_root else None

    def all_at_root(self, item: Any) -> list[Any] | None:
        remote = self.team.remote
        if not remote:
            return self.gather(item, self.root)
        if self.is_leaf:
            self.send(remote[self.root], item)
        return [self.receive(rank) for rank in remote] if self.is_root else None

    def each_from_root(self, items: Sequence[Any]) -> Any:
        remote = self.team.remote
        if not remote:
            return self.scatter(items, self.root)
        if self.is_root:
            for rank, item in zip(remote, items, strict=True):
                self.send(rank, item)
        return self.receive(remote[self.root]) if self.is_leaf else None
