"""How far the ranks would have come if barriers and unbuffered sends had held them up."""

from collections import defaultdict

from .state import Run, World


class Progress:
    """Follows the ranks' events, and marks the sends and receives that it passes as started."""

    def __init__(self, world: World, waiting_modes: tuple[str, ...]) -> None:
        self.world = world
        self.waiting_modes = waiting_modes
        self.passed = [0] * len(world.ranks)
        self.sends = [0] * len(world.ranks)
        self.posts = [0] * len(world.ranks)
        self.arrived: defaultdict[int, set[int]] = defaultdict(set)

    def advance(self) -> None:
        runs = [rank.run for rank in self.world.ranks if rank.run]
        while sum(self._advance(run) for run in runs):
            runs.reverse()

    def is_at_end(self) -> bool:
        return all(rank.run and self.passed[rank.number] == len(rank.run.events) for rank in self.world.ranks)

    def _advance(self, run: Run) -> bool:
        me, events = run.rank.number, run.events
        first = self.passed[me]
        for at in range(first, len(events)):
            ((kind, detail),) = events[at].items()
            if kind == "send":
                run.numbered_sends[self.sends[me]].is_started = True
                self.sends[me] += 1
            elif kind == "post":
                run.numbered_receives[self.posts[me]].is_started = True
                self.posts[me] += 1
            elif kind == "sent":
                sent = run.numbered_sends[detail]
                if sent.mode in self.waiting_modes and not (sent.receive and sent.receive.is_started):
                    break
            elif kind == "received":
                message = run.numbered_receives[detail].message
                if not (message and (message.is_started or message.number is None)):
                    break
            elif kind == "barrier":
                self.arrived[detail[0]].add(me)
                if len(self.arrived[detail[0]]) < len(detail[1]):
                    break
            self.passed[me] = at + 1
        return self.passed[me] > first
