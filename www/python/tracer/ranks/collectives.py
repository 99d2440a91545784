"""The libraries' collectives, as the plainest standard patterns of messages.

They move items of any kind, which a `Wire` packs and unpacks. Reductions keep the order of the ranks,
and no pattern deadlocks by itself when sends are not buffered.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from ..errors import line
from . import transport
from .state import Message, Payload
from .teams import Team

Fold = Callable[[Any, Any], Any]


class Wire(NamedTuple):
    pack: Callable[[Any], Payload]
    # Also takes the number of the payload's first value.
    unpack: Callable[[Any, int | None], Any]


class Collective:
    """One call of a collective, as a context manager. Roots are seats, and lists have an item for each."""

    def __init__(self, team: Team, name: str, wire: Wire, root: int | None = None) -> None:
        self.team = team
        self.name = name
        self.wire = wire
        self.run = transport.running()
        # The complement keeps these messages from the program's own receives.
        self.context = ~team.context
        self.tag = (team.turn(), name, None if team.remote else root)
        self.has_values = False
        self.is_whole_task = False

    def __enter__(self) -> Self:
        self._name_phase(self.name)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None or issubclass(kind, Exception):
            self._name_phase("")
        if self.has_values:
            key = (self.name, line())
            self.run.collectives[key] = self.is_whole_task or self.run.collectives.get(key, False)

    def _name_phase(self, name: str) -> None:
        if not self.run.is_loading and (self.team.remote or len(self.team.members) > 1):
            self.run.recording.add({"phase": name})

    def _start(self, to: int, item: Any) -> Message:
        payload = self.wire.pack(item)
        self.has_values |= bool(payload.values)
        return transport.start_send(to, self.context, self.tag, payload, "standard")

    def send(self, to: int, item: Any) -> None:
        transport.finish_send(self._start(to, item))

    def receive(self, source: int) -> Any:
        message, first = transport.finish_receive(transport.post(source, self.context, self.tag, (source,)))
        self.has_values |= bool(message.payload.values)
        return self.wire.unpack(message.payload, first)

    def exchange(self, to: int, item: Any, source: int) -> Any:
        sending = self._start(to, item)
        arrived = self.receive(source)
        transport.finish_send(sending)
        return arrived

    def copy(self, item: Any) -> Any:
        return self.wire.unpack(self.wire.pack(item), None)

    def broadcast(self, item: Any, root: int) -> Any:
        """Down a binomial tree."""
        members = self.team.members
        size = len(members)
        place = (self.team.seat - root) % size
        reach = place & -place or 1 << (size - 1).bit_length()
        if place:
            item = self.receive(members[(place - reach + root) % size])
        while reach := reach >> 1:
            if place + reach < size:
                self.send(members[(place + reach + root) % size], item)
        return item

    def reduce(self, item: Any, fold: Fold, root: int) -> Any:
        """Up a binomial tree. The total of a run of seats is at the root if that is in it, else its first."""
        members, seat = self.team.members, self.team.seat
        width = 1
        while width < len(members):
            other = (seat ^ width) & -width
            if other < len(members):
                has_root = other <= root < other + width
                peer = members[root if has_root else other]
                if seat != root and (has_root or other < seat):
                    self.send(peer, item)
                    return None
                theirs = self.receive(peer)
                item = fold(theirs, item) if other < seat else fold(item, theirs)
            width *= 2
        return item

    def allreduce(self, item: Any, fold: Fold) -> Any:
        """Between two groups, each gets the other's total."""
        team = self.team
        self.is_whole_task = len(team.members) + len(team.remote or ()) == len(self.run.world.ranks)
        return self.broadcast(self.swap_totals(self.reduce(item, fold, 0)), 0)

    def swap_totals(self, total: Any) -> Any:
        remote = self.team.remote
        return self.exchange(remote[0], total, remote[0]) if remote and self.team.seat == 0 else total

    def gather(self, item: Any, root: int) -> list[Any] | None:
        members = self.team.members
        if self.team.seat != root:
            self.send(members[root], item)
            return None
        return [self.copy(item) if seat == root else self.receive(rank) for seat, rank in enumerate(members)]

    def scatter(self, items: Sequence[Any], root: int) -> Any:
        members = self.team.members
        if self.team.seat != root:
            return self.receive(members[root])
        for seat, rank in enumerate(members):
            if seat != root:
                self.send(rank, items[seat])
        return self.copy(items[root])

    def allgather(self, item: Any) -> list[Any]:
        """Round a ring."""
        if self.team.remote:
            return self.alltoall([item] * len(self.team.remote))
        members, seat = self.team.members, self.team.seat
        size = len(members)
        items = [self.copy(item)] * size
        for step in range(1, size):
            item = items[seat - step] = self.exchange(members[(seat + 1) % size], item, members[seat - 1])
        return items

    def alltoall(self, items: Sequence[Any]) -> list[Any]:
        """Each rank starts all its sends, nearest seat first, and then receives."""
        peers, seat = self.team.peers, self.team.seat
        size = len(peers)
        steps = range(0 if self.team.remote else 1, size)
        sendings = [self._start(peers[(seat + step) % size], items[(seat + step) % size]) for step in steps]
        arrived = [None if self.team.remote else self.copy(items[seat])] * size
        for step in steps:
            arrived[(seat - step) % size] = self.receive(peers[(seat - step) % size])
        for sending in sendings:
            transport.finish_send(sending)
        return arrived

    def reduce_scatter(self, items: Sequence[Any], fold: Fold) -> Any:
        total, *others = self.alltoall(items)
        for other in others:
            total = fold(total, other)
        return total

    def scan(self, item: Any, fold: Fold, is_inclusive: bool) -> Any:
        """Along a chain. The exclusive scan gives the first seat None."""
        members, seat = self.team.members, self.team.seat
        is_last = seat + 1 == len(members)
        before = self.receive(members[seat - 1]) if seat else None
        if is_last and not is_inclusive:
            return before
        total = fold(self.copy(before), item) if seat else item
        if not is_last:
            self.send(members[seat + 1], total)
        return total if is_inclusive else before
